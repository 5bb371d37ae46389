"""The text of a stream so far, its splitter, and the followers that read what the splitter has settled.

The text lies in a private str with room to grow, so that the scanners and the prefilter read it as they read a whole
reply. A lone closer turns answer into thought; the followers of tags and JSON then start again on the answer that is
left. That rereading is capped at a multiple of the text's length.
"""

cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy, memset

from .._scan.delimiters cimport DelimiterTable
from .._scan.splitter cimport PIECE_ANSWER, PIECE_BEFORE_EXTRA_CLOSER, PIECE_THOUGHT, Piece, Splitter, new_splitter
from .._scan.tag_stack cimport TagStack, new_tag_stack
from .._scan.text cimport (
    FREE_REREADING, REREADS, PyUnicode_New, Span, char_t, checked_length, data_of, length_of, substring, trimmed,
    widest_of, width_of,
)
from .events cimport worth_retrying
from .growing_value cimport GrowingValue
from .json_follower cimport JsonFollower
from .tag_follower cimport TagFollower
from .text_follower cimport TextFollower

from ..errors import LimitError


cdef inline void widen(char_t* to, object source, Py_ssize_t count) noexcept:
    cdef Py_ssize_t index
    cdef const void* narrow = data_of(source)
    if width_of(source) == 1:
        for index in range(count):
            to[index] = (<const uint8_t*>narrow)[index]
    else:
        for index in range(count):
            to[index] = <char_t>(<const uint16_t*>narrow)[index]


cdef inline void copy_into(object target, Py_ssize_t at, object source, Py_ssize_t count) noexcept:
    cdef int width = width_of(target)
    if width == width_of(source):
        memcpy(<char*>data_of(target) + at * width, data_of(source), count * width)
    elif width == 2:
        widen(<uint16_t*>data_of(target) + at, source, count)
    else:
        widen(<uint32_t*>data_of(target) + at, source, count)


cdef class Driver:
    cdef object text
    cdef Py_ssize_t n
    cdef bint is_busy
    cdef bint is_finished
    cdef Splitter splitter
    cdef Py_ssize_t last_split
    cdef Py_ssize_t pieces_sent
    cdef Py_ssize_t blank_to
    cdef list answer_pieces
    cdef Span open_answer
    cdef Py_ssize_t reread
    cdef TextFollower text_follower
    cdef tuple names
    cdef list tag_followers
    cdef TagStack stack
    cdef Py_ssize_t last_tag_scan
    cdef object gives_way
    cdef bint wants_list
    cdef JsonFollower json_follower
    cdef Py_ssize_t json_pieces
    cdef GrowingValue last_shown
    cdef Py_ssize_t revision
    cdef object final_value

    def __init__(self, DelimiterTable table not None, bint starts_in_thought, tuple names not None, gives_way,
                 bint wants_list):
        self.enter()
        self.text, self.n, self.is_finished = "", 0, False
        self.pieces_sent = self.blank_to = self.last_split = 0
        self.splitter, self.text_follower = new_splitter(table, starts_in_thought), TextFollower()
        self.names, self.gives_way, self.wants_list = names, gives_way, wants_list
        self.answer_pieces, self.open_answer = [], Span(0, 0)
        try:
            self.restart_followers([])
        finally:
            self.is_busy = False

    @cython.final
    cdef inline int enter(self) except -1:
        cdef bint was_busy
        with cython.critical_section(self):
            was_busy = self.is_busy
            self.is_busy = True
        if was_busy:
            raise RuntimeError("a Stream cannot be used by two threads at once")
        return 0

    @cython.final
    cdef int append(self, object chunk) except -1:
        cdef Py_ssize_t count = checked_length(chunk), n = self.n + count
        cdef uint32_t widest = max(widest_of(chunk), widest_of(self.text))
        if n >= length_of(self.text) or widest > widest_of(self.text):
            larger = PyUnicode_New(2 * n + 256, widest)
            memset(data_of(larger), 0, length_of(larger) * width_of(larger))
            copy_into(larger, 0, self.text, self.n)
            self.text = larger
        copy_into(self.text, self.n, chunk, count)
        self.n = n
        return 0

    cdef int restart_followers(self, list events) except -1:
        cdef Span piece
        self.json_follower, self.json_pieces = JsonFollower(self.gives_way, self.wants_list), 0
        self.tag_followers = [TagFollower(name) for name in self.names]
        self.stack = new_tag_stack()
        self.stack.notes_namesakes, self.stack.text, self.last_tag_scan = True, self.text, 0
        for piece in self.answer_pieces:
            self.reread += piece.end - piece.start + 16
            self.follow_tags(events, piece, True)
        if self.reread > REREADS * self.n + FREE_REREADING:
            raise LimitError("the stream holds too many closing delimiters that nothing opened")
        return 0

    @cython.final
    cdef int follow_tags(self, list events, Span piece, bint is_complete) except -1:
        cdef TagFollower follower
        if not self.names or not (is_complete or worth_retrying(self.stack.position, &self.last_tag_scan, piece.end)):
            return 0
        self.stack.hide(piece.start)
        self.stack.advance(self.text, piece.end, is_complete)
        for follower in self.tag_followers:
            follower.follow(events, self.stack, piece.end, False)
        return 0

    cdef bint has_text_after(self, Py_ssize_t index) noexcept:
        if index + 1 < self.splitter.count or self.is_finished:
            return True
        cdef Span fresh = trimmed(self.text, max(self.blank_to, self.splitter.piece_start), self.splitter.settled)
        self.blank_to = fresh.start
        return fresh.start < fresh.end

    cdef bint send_piece(self, list events, Py_ssize_t index) except -1:
        """False if it is not yet known whether the piece stays answer."""
        cdef Piece piece = self.splitter.pieces[index]
        cdef Span span = Span(piece.start, piece.end)
        if piece.kind != PIECE_THOUGHT:
            if not self.answer_pieces or self.answer_pieces[len(self.answer_pieces) - 1]["start"] != span.start:
                self.text_follower.send_answer(events, self.text, span, True)
                self.follow_tags(events, span, True)
                self.answer_pieces.append(span)
            if piece.kind == PIECE_ANSWER:
                return True
            if piece.kind == PIECE_BEFORE_EXTRA_CLOSER and not self.has_text_after(index):
                return False
            self.text_follower.take_back_answer(events, self.text)
            self.answer_pieces.pop()
            self.restart_followers(events)
        self.text_follower.send_thought(events, self.text, span)
        return True

    @cython.final
    cdef list advance(self):
        cdef list events = []
        cdef Splitter splitter = self.splitter
        cdef Py_ssize_t waits_at = splitter.run.read_to if splitter.open else splitter.position
        if not (self.is_finished or worth_retrying(min(waits_at, splitter.position), &self.last_split, self.n)):
            return events
        splitter.advance(self.text, self.n, self.is_finished)
        self.open_answer = Span(0, 0)
        while self.pieces_sent < splitter.count:
            if not self.send_piece(events, self.pieces_sent):
                return events
            self.pieces_sent += 1
        cdef Span piece = Span(splitter.piece_start, max(splitter.settled, splitter.piece_start))
        if self.is_finished:
            self.end_tags(events)
        elif splitter.open:
            self.text_follower.send_thought(events, self.text, piece)
        else:
            self.text_follower.send_answer(events, self.text, piece, False)
            if self.text_follower.answer.visible.end:
                self.open_answer = piece
                self.follow_tags(events, piece, False)
        return events

    cdef int end_tags(self, list events) except -1:
        cdef TagFollower follower
        for follower in self.tag_followers:
            follower.follow(events, self.stack, self.stack.position, True)
        return 0

    @cython.final
    cdef list take(self, object chunk, bint is_last):
        self.enter()
        try:
            if self.splitter is None:
                raise ValueError("the stream was not set up")
            if self.is_finished:
                if is_last:
                    return []
                raise ValueError("the stream is closed")
            self.append(chunk)
            self.is_finished = is_last
            return self.advance()
        finally:
            self.is_busy = False

    def feed(self, chunk, /):
        """Take the next chunk of the reply, and return the events that it settles."""
        return self.take(chunk, False)

    def _end(self):
        return self.take("", True)

    def _text(self):
        return substring(self.text, 0, self.n) if self.n else ""

    @cython.final
    cdef object read_json(self, bint as_snapshot):
        cdef GrowingValue shown
        self.enter()
        try:
            if self.json_follower is not None and self.final_value is not None:
                self.show_final()
            elif self.json_follower is not None:
                while self.json_pieces < len(self.answer_pieces):
                    self.json_follower.follow(self.text, self.answer_pieces[self.json_pieces], True)
                    self.json_pieces += 1
                if self.open_answer.end:
                    self.json_follower.follow(self.text, self.open_answer, False)
                self.show(self.json_follower.shown)
            shown = self.last_shown
            return None if shown is None else shown.snapshot() if as_snapshot else shown.root
        finally:
            self.is_busy = False

    @cython.final
    cdef inline void show(self, GrowingValue value) noexcept:
        if value is not self.last_shown:
            if self.last_shown is not None:
                self.revision += self.last_shown.overwrites + (self.last_shown.root is not None)
            self.last_shown = value

    cdef int show_final(self) except -1:
        cdef GrowingValue final = GrowingValue()
        final.root, self.json_follower = self.final_value(), None
        if self.last_shown is None or not self.last_shown.grow_into(final.root):
            self.show(final)
        return 0

    def _settle_json(self, final_value):
        """From now on `json` is what this function returns. It is called only if `json` is read."""
        self.final_value = final_value

    @property
    def json(self):
        """The answer's value so far, or None. It grows in place."""
        return self.read_json(False)

    @property
    def json_revision(self):
        """How often a value that `json` showed has been replaced or withdrawn."""
        self.read_json(False)
        return self.revision + (0 if self.last_shown is None else self.last_shown.overwrites)

    def snapshot(self):
        """`json` as it is now; later chunks do not change it."""
        return self.read_json(True)
