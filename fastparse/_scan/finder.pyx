"""Finds the JSON candidates of a reply's answer: valid, repairable, cut off or broken.

A bracket is first walked as strict JSON, and goes to the repairer only if that fails. Nothing inside a candidate is
a candidate, so a broken value is skipped to its balancing bracket. A bracket that turns out to be prose hides nothing:
the search goes on just after it. That reads text again, so the total is capped at a multiple of the reply's length.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from libc.stdint cimport uint8_t, uint16_t, uint32_t

from .balancer cimport BALANCE_BROKEN, BALANCE_TOO_DEEP, BALANCE_VALID, Contents, Walk, walk
from .candidate cimport MARKED, PROSE, Setting, decode, match_of, too_deep
from .delimiters cimport DelimiterTable
from .lookahead cimport TAIL_MORE_MEMBERS, TAIL_PROSE, tail_of
from .mending cimport (
    FAULT_NO_OPENER, FAULT_STRING_END, FIX_BRACKET, FIX_UNLISTED, LOOKAHEAD, STAGE_CUT_OFF, STAGE_FAILED,
    STAGE_TOO_DEEP, STAGE_WHOLE, Progress, fail,
)
from .prefilter cimport locate_bracket, starts_structure
from .quoting cimport is_quoted, restart_fences, restart_quotes
from .repairer cimport mend, start_mending
from .setting cimport first_opener, json_fence_end, next_opener, setting_of
from .sieve cimport sift
from .splitter cimport PIECE_ANSWER, Splitter, only_answer, split_if_needed
from .text cimport (
    FREE_REREADING, REREADS, Span, after_word, checked_length, choose_vector_level, data_of, find_either, is_alnum,
    peek, prefetch_start, skip_blanks, skip_space, skip_space_back, starts_line, width_of,
)

from ..errors import LimitError
from .places import place

choose_vector_level()

cdef enum:
    CACHED_BYTES = 1 << 14  # in a longer text it pays to look for brackets and delimiters in one pass


cdef Py_ssize_t broken_end(Finder self, const char_t* s, Py_ssize_t start, Py_ssize_t n) noexcept:
    """Where a value that cannot be read most likely ends: at its balancing bracket, a fence or the end.

    One that started in a sentence ends with its paragraph at the latest.
    """
    cdef Py_ssize_t following, at = self.mender.now.at, depth = self.mender.now.depth
    cdef bint in_string = False, in_sentence = not starts_line(s, self.scene.piece.start, start)
    while at < n:
        if s[at] == c'\n':
            in_string, following = False, skip_blanks(s, at + 1, n)
            if after_word(s, following, n, b"```") or (in_sentence and peek(s, following, n) == c'\n'):
                break
        elif s[at] == c'"':
            in_string = not in_string and s[at - 1] != c'\\' and peek(s, at + 1, n) not in (c'}', c']', c',')
        elif in_string:
            at += s[at] == c'\\' and peek(s, at + 1, n) != c'\n'
        elif s[at] in (c'{', c'['):
            depth += 1
        elif s[at] in (c'}', c']'):
            depth -= 1
            if depth <= 0 and tail_of(&self.mender, s, at + 1, n) == TAIL_PROSE:
                return at + 1
        at += 1
    return skip_space_back(s, start + 1, at)


cdef bint ends_again(const char_t* s, uint32_t closer, Py_ssize_t end, Py_ssize_t n) noexcept:
    """Whether a value's closer soon starts a line again, after a quote and with no line to open it."""
    cdef Py_ssize_t at = end, stop = min(n, end + 4 * LOOKAHEAD)
    cdef bint after_quote = False
    while (at := find_either(s, at, stop, c'\n', c'"') + 1) < stop:
        if s[at - 1] == c'"':
            after_quote = True
        elif s[at] == closer and after_quote:
            return True
        elif s[at] in (c'{', c'['):
            break
    return False


cdef inline bint is_orphan(Finder self, const char_t* s, Span span, Py_ssize_t n) noexcept:
    """After `"key":` and before more of its object, or after a comma and before the end of its array.

    Or an array between a word and a closing brace: a member that has lost its colon.
    """
    cdef Py_ssize_t colon = skip_space_back(s, self.scene.floor, span.start) - 1
    if colon >= self.scene.floor and s[span.start] == c'[' and (is_alnum(s[colon]) or s[colon] == c'"'):
        return peek(s, skip_blanks(s, span.end, n), n) == c'}' and not starts_line(s, colon, span.start)
    if colon >= self.scene.floor and s[colon] == c',':
        return s[span.start] == c'{' and peek(s, skip_space(s, span.end, n), n) == c']'
    if colon <= self.scene.floor or s[colon] != c':' or s[colon - 1] != c'"':
        return False
    for index in range(self.mender.now.edit_count):
        if self.mender.edits[index].kind == FIX_BRACKET:  # the repairer took the rest of that object for this one's
            return True
    cdef Py_ssize_t after = skip_space(s, span.end, n)
    return peek(s, after, n) == c'}' or after_word(s, after, n, b"```") or (
        tail_of(&self.mender, s, span.end, n) == TAIL_MORE_MEMBERS)


cdef inline bint take_as_valid(Finder self, const char_t* s, Py_ssize_t start, Walk found, Py_ssize_t n) noexcept:
    if found.balance != BALANCE_VALID:
        return False
    if found.end < n and tail_of(&self.mender, s, found.end, n) != TAIL_PROSE and s[start] == c'{':
        return False
    if found.has_latex and self.repair:
        return False
    self.mender.now.at, self.mender.now.stage, self.mender.now.contents = found.end, STAGE_WHOLE, found.contents
    return True


cdef int pass_prose(Finder self, const char_t* s, Span span) except -1:
    cdef Progress* read = &self.mender.now
    if read.contents.has_member or (read.stage == STAGE_WHOLE and (read.has_bare_key or not read.has_bare_value)):
        self.position = span.end
        return 0
    self.position = span.start + 1
    self.reread += span.end - span.start
    if self.reread > REREADS * self.scene.piece.end + FREE_REREADING:
        raise LimitError(f"too many brackets that open no JSON before {place(self.text, span.start)}")
    return 0


cdef Candidate read_candidate(Finder self, const char_t* s, Py_ssize_t start):
    """The candidate that opens here, or None if it is prose. `position` moves on either way."""
    cdef Py_ssize_t n = self.scene.piece.end
    cdef Progress* read = &self.mender.now
    cdef Walk found = self.first_walk if self.first_walk.end and start == self.first_start else walk(s, start, n)
    self.first_walk.end = 0
    cdef bint in_backticks = False
    if found.balance == BALANCE_TOO_DEEP:
        too_deep(self.text, found.end)
    start_mending(&self.mender, start)
    if not take_as_valid(self, s, start, found, n):
        in_backticks = is_quoted(&self.quotes, s, start, start + 1, n) and self.quotes.mark == c'`' and (
            self.quotes.latest.start > skip_space(s, self.scene.piece.start, start))
        mend(&self.mender, s, self.quotes.latest.end if in_backticks else n, True)
        if read.stage == STAGE_TOO_DEEP:
            too_deep(self.text, read.at)
        if read.stage == STAGE_WHOLE and read.has_doubtful_end and ends_again(s, s[start] + 2, read.at, n):
            fail(&self.mender, FAULT_STRING_END, read.at - 1)  # a string may have held what was taken for the end
        if in_backticks and read.stage != STAGE_WHOLE:  # a fragment that the reply only talks about
            self.position = self.quotes.latest.end
            return None
    cdef Span span = Span(start, read.at)
    if read.stage == STAGE_FAILED:
        span.end = broken_end(self, s, start, n) if read.contents.has_member else max(read.at, start + 1)
    cdef Setting setting = setting_of(&self.scene, s, span, read)
    if setting == PROSE:
        pass_prose(self, s, span)
        return None
    if read.stage == STAGE_FAILED and not read.contents.has_member:
        span.end = broken_end(self, s, start, n)
    elif read.stage == STAGE_WHOLE and is_orphan(self, s, span, n):
        fail(&self.mender, FAULT_NO_OPENER, start)
        if skip_space(s, self.scene.floor, start) + 1 == skip_space_back(s, 0, start):
            setting = MARKED  # only a comma parts it from the last candidate, which is therefore not whole either
    cdef Candidate candidate = Candidate.__new__(Candidate)
    candidate.reply, candidate.start, candidate.end, candidate.setting = self.text, span.start, span.end, setting
    candidate.stage, candidate.fault, candidate.fault_offset = read.stage, read.fault, read.at
    if read.edit_count:
        candidate.edits, candidate.edit_count = self.mender.edits, read.edit_count
        self.mender.edits, self.mender.capacity = NULL, 0
    self.position = self.scene.floor = self.scene.fences.read_to = span.end
    restart_quotes(&self.quotes, max(span.end, self.quotes.latest.end))
    return candidate


cdef Py_ssize_t next_candidate(Finder self, const char_t* s) except -1:
    cdef Py_ssize_t n = self.scene.piece.end, at = next_opener(&self.scene, s, self.position)
    if at == n or starts_structure(s, self.scene.floor, at):
        return at
    at = locate_bracket(self.text, at, n)
    return n - 1 if at == n and s[n - 1] in (c'{', c'[') else at


cdef void enter_piece(Finder self, Py_ssize_t start, Py_ssize_t end) noexcept:
    self.scene.piece = Span(start, end)
    self.position = self.scene.floor = start
    restart_fences(&self.scene.fences, start)
    restart_quotes(&self.quotes, start)


cdef inline int find_rest(Finder self, list found, const char_t* s) except -1:
    cdef Py_ssize_t at = next_candidate(self, s)
    while at < self.scene.piece.end:
        candidate = read_candidate(self, s, at)
        if candidate is not None:
            found.append(candidate)
        at = next_candidate(self, s)
    return 0


cdef inline Py_ssize_t first_bracket(const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept:
    """The bracket that a text starts with, fenced or not; `n` if it starts with anything else."""
    at = skip_space(s, at, n)
    if after_word(s, at, n, b"```"):
        at = skip_space(s, after_word(s, at + 3, n, b"json") or at + 3, n)
    return at if at < n and s[at] in (c'{', c'[') else n


cdef inline bint ends_reply(const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept:
    at = skip_space(s, at, n)
    return skip_space(s, after_word(s, at, n, b"```") or at, n) == n


cdef bint is_valid_so_far(Candidate candidate) noexcept:
    for index in range(candidate.edit_count):
        if candidate.edits[index].kind != FIX_UNLISTED:
            return False
    return candidate.stage == STAGE_CUT_OFF


cdef list find_all(Finder self, const char_t* s, Py_ssize_t n, DelimiterTable table, bint starts_in_thought,
                   Splitter reply):
    cdef list found = []
    cdef Candidate first = None
    cdef Py_ssize_t at
    enter_piece(self, 0, n)
    # Delimiters inside a value are text, so a reply that is one value needs no splitting.
    at = n if starts_in_thought else first_bracket(s, 0, n)
    if at < n and next_opener(&self.scene, s, at) == at:
        try:
            first = read_candidate(self, s, at)
        except LimitError:
            first = None  # it may lie in the thoughts
    if first is not None and (first.stage == STAGE_WHOLE or is_valid_so_far(first)) and ends_reply(s, first.end, n):
        found.append(first)
        return found
    if reply is None:
        reply = split_if_needed(self.text, s, table, starts_in_thought, self.quiet_to)
    if reply is None or (first is not None and reply.count == 1 and reply.pieces[0].kind == PIECE_ANSWER
                         and reply.pieces[0].end == n):
        if first is not None:
            found.append(first)
        self.position = max(self.position, self.earliest)
        find_rest(self, found, s)
        return found
    for index in range(reply.count):
        if reply.pieces[index].kind == PIECE_ANSWER:
            enter_piece(self, reply.pieces[index].start, reply.pieces[index].end)
            self.position = min(max(self.position, self.earliest), reply.pieces[index].end)
            find_rest(self, found, s)
    return found


@cython.final
@cython.no_gc
@cython.freelist(1)  # too large for the small-object allocator
cdef class Finder:
    def __dealloc__(self):
        PyMem_Free(self.mender.edits)


cdef Finder new_finder(bint wants_list, bint repair):
    cdef Finder finder = Finder.__new__(Finder)
    finder.scene.wants_list, finder.repair = wants_list, repair
    return finder


cdef list candidates_of(object text, DelimiterTable table, bint starts_in_thought, bint wants_list, bint repair,
                        Splitter reply):
    """Every candidate outside the thoughts. `reply` is the text already split, or None."""
    cdef Py_ssize_t n = checked_length(text)
    cdef Finder finder = new_finder(wants_list, repair)
    finder.text = text
    if width_of(text) == 1:
        return find_all(finder, <const uint8_t*>data_of(text), n, table, starts_in_thought, reply)
    if width_of(text) == 2:
        return find_all(finder, <const uint16_t*>data_of(text), n, table, starts_in_thought, reply)
    return find_all(finder, <const uint32_t*>data_of(text), n, table, starts_in_thought, reply)


cdef inline bint is_all_there_is(Walk walked, const char_t* s, Py_ssize_t n, bint repair) noexcept:
    return walked.balance == BALANCE_VALID and not (walked.has_latex and repair) and ends_reply(s, walked.end, n)


cdef inline object as_asked(object text, Span span, bint as_match):
    return match_of(text, span) if as_match else decode(text, span.start, text, span.start)


cdef object read_sole(object text, const char_t* s, Py_ssize_t n, DelimiterTable table, bint repair, bint as_match):
    """Most answers end with a valid value that nothing but prose and a fence comes before. They need no finder."""
    prefetch_start(s, n)
    cdef Py_ssize_t first, start = first_bracket(s, 0, n), quiet_to = 0, earliest = 0
    cdef Splitter reply = None
    cdef Span answer = Span(0, n)
    cdef Walk walked = Walk(BALANCE_BROKEN, 0, Contents(False, False, False), False)
    if start < n:
        walked = walk(s, start, n)
        if is_all_there_is(walked, s, n, repair):
            return as_asked(text, Span(start, walked.end), as_match)
    else:
        if n * <Py_ssize_t>sizeof(char_t) > CACHED_BYTES:
            quiet_to = sift(s, 0, n, &table.sieve_with_brackets)
        first = skip_space(s, 0, n)
        if quiet_to > first or peek(s, first, n) != c'<':  # else it is mostly thoughts, which splitting skips sooner
            earliest = first_opener(s, quiet_to, n)
        if earliest == n:
            return ()
        reply, quiet_to = split_if_needed(text, s, table, False, quiet_to), n
        if reply is not None:
            answer = only_answer(reply)
        start = earliest if earliest > answer.start else first_opener(s, answer.start, answer.end)
        if start < answer.end and (
                json_fence_end(s, answer.start, start) or start == first_bracket(s, answer.start, answer.end)):
            walked = walk(s, start, answer.end)
            if is_all_there_is(walked, s, answer.end, repair) and walked.contents.has_member and (
                    starts_structure(s, answer.start, start) or locate_bracket(text, start, answer.end) == start):
                return as_asked(text, Span(start, walked.end), as_match)
    cdef Finder finder = new_finder(False, repair)
    finder.text, finder.first_walk, finder.first_start = text, walked, start
    finder.quiet_to, finder.earliest = quiet_to, earliest
    cdef list found = find_all(finder, s, n, table, False, reply)
    cdef Candidate only = <Candidate>found[0] if len(found) == 1 else None
    if only is None or only.stage != STAGE_WHOLE or (only.edit_count and not repair):
        return tuple(found)
    return only.match() if as_match else only.value()


cdef object sole_answer(object text, DelimiterTable table, bint repair, bint as_match):
    """The value or match of the only candidate if that can be read; otherwise the candidates, as a tuple.

    For the built-in delimiters only, since `first_opener` knows how they end.
    """
    cdef Py_ssize_t n = checked_length(text)
    if width_of(text) == 1:
        return read_sole(text, <const uint8_t*>data_of(text), n, table, repair, as_match)
    if width_of(text) == 2:
        return read_sole(text, <const uint16_t*>data_of(text), n, table, repair, as_match)
    return read_sole(text, <const uint32_t*>data_of(text), n, table, repair, as_match)
