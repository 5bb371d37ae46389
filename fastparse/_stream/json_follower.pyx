"""Follows the JSON candidates of a growing answer, and keeps the best so far as a value that grows in place.

The repairer reads each candidate once as it arrives; when it ends, the finder judges it as in a whole reply.
A later candidate takes over if it has a better setting, or if the one that is shown gives way to it.
"""

cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t

from .._scan.candidate cimport IN_CODE, PROSE, Candidate, too_deep
from .._scan.finder cimport enter_piece, new_finder, next_candidate, read_candidate
from .._scan.lookahead cimport RIGHT_DOUBLE, plain
from .._scan.mending cimport (
    STAGE_CUT_OFF, STAGE_FAILED, STAGE_IN_STRING, STAGE_TOO_DEEP, STAGE_WHOLE, Mender, Progress, edited,
)
from .._scan.repairer cimport mend, start_mending
from .._scan.setting cimport setting_of
from .._scan.slicing cimport narrowed, slice_of
from .._scan.text cimport NOWHERE, Span, char_t, choose_vector_level, data_of, is_space, width_of
from .events cimport worth_retrying

choose_vector_level()

cdef enum:
    OPENER_LOOKAHEAD = 8


cdef bint takes_over(JsonFollower self, int setting) except -1:
    if self.shown is None or setting > self.shown_setting:
        return setting != PROSE
    return setting > IN_CODE and self.gives_way(
        self.shown.root, setting == self.shown_setting, self.finder.text, self.previous_end, self.start)


cdef int show(JsonFollower self, int setting) except -1:
    self.shown_before, self.setting_before = self.shown, self.shown_setting
    self.shown, self.shown_setting, self.is_shown = GrowingValue(), setting, True
    self.built_to = self.read_to = self.firm_to = self.start
    self.built_edits = 0
    return 0


cdef inline bint could_follow_string(uint32_t ch) noexcept:
    """What the repairer takes out of a string again if its closing quote proves to be missing."""
    return is_space(ch) or plain(ch) in (c',', c':', c'}', c']', RIGHT_DOUBLE)


cdef int build(JsonFollower self, const char_t* s) except -1:
    cdef Mender* m = &self.finder.mender
    cdef Py_ssize_t end = m.now.at, edits = m.now.edit_count
    if m.now.stage == STAGE_IN_STRING:
        self.read_to = max(self.read_to, m.now.string.inside)
        while end > self.read_to and could_follow_string(s[end - 1]):
            end -= 1
        if end > self.read_to or end == m.now.string.inside:
            self.firm_to = end
        end = self.firm_to = max(self.firm_to, m.now.string.inside)
        edits = self.built_edits
        while edits < m.now.edit_count and m.edits[edits].at < end:
            edits += 1
    self.read_to = m.now.at
    if edits > self.built_edits:
        self.shown.read(narrowed(
            edited(self.finder.text, self.built_to, end, m.edits + self.built_edits, edits - self.built_edits)))
    elif end > self.built_to:
        self.shown.read(slice_of(self.finder.text, Span(self.built_to, end)))
    self.built_to, self.built_edits = end, edits
    return 0


cdef int judge_so_far(JsonFollower self, const char_t* s) except -1:
    """Judged again only when it shows a new sign of being JSON."""
    cdef Progress read = self.finder.mender.now
    cdef int signs = read.contents.has_member + 2 * read.contents.has_value + 4 * read.contents.has_words
    if signs == self.signs:
        return 0
    self.signs = signs
    read.stage = STAGE_CUT_OFF
    cdef int setting = setting_of(&self.finder.scene, s, Span(self.start, read.at), &read)
    return show(self, setting) if takes_over(self, setting) else 0


cdef int conclude(JsonFollower self, const char_t* s) except -1:
    if self.is_shown and self.finder.mender.now.stage == STAGE_WHOLE:
        build(self, s)
    cdef Candidate candidate = read_candidate(self.finder, s, self.start)
    if candidate is None:
        if self.is_shown:
            self.shown, self.shown_setting = self.shown_before, self.setting_before
    else:
        if not self.is_shown and takes_over(self, candidate.setting):
            show(self, candidate.setting)
            if candidate.stage != STAGE_FAILED:
                self.shown.root = candidate.value()
        if self.is_shown:
            self.shown_setting = candidate.setting
            if candidate.stage == STAGE_FAILED:
                self.shown = GrowingValue()
        self.previous_end = candidate.end
    self.start, self.shown_before = NOWHERE, None
    return 0


cdef int follow(JsonFollower self, const char_t* s, Py_ssize_t n, bint is_complete) except -1:
    cdef Mender* m = &self.finder.mender
    cdef Py_ssize_t at
    while True:
        if self.start == NOWHERE:
            at = next_candidate(self.finder, s)
            if at >= n:
                self.finder.position = max(self.finder.position, n - OPENER_LOOKAHEAD)
                return 0
            self.start, self.is_shown, self.signs = at, False, 0
            start_mending(m, at)
        if m.now.stage < STAGE_WHOLE and (is_complete or worth_retrying(m.now.at, &self.last_try, n)):
            mend(m, s, n, is_complete)
        if m.now.stage == STAGE_TOO_DEEP:
            too_deep(self.finder.text, m.now.at)
        if m.now.stage < STAGE_WHOLE:
            if not self.is_shown:
                judge_so_far(self, s)
            return build(self, s) if self.is_shown else 0
        if m.now.stage == STAGE_FAILED and m.now.contents.has_member and not is_complete:
            # Where a broken value ends shows only later, and nothing inside it may be taken for the answer.
            if self.is_shown and self.shown.root is not None:
                self.shown = GrowingValue()
            return 0
        conclude(self, s)


@cython.final
cdef class JsonFollower:
    def __cinit__(self, gives_way, bint wants_list):
        self.finder, self.gives_way, self.start = new_finder(wants_list, True), gives_way, NOWHERE
        self.finder.scene.piece.start = NOWHERE

    cdef int follow(self, object text, Span piece, bint is_complete) except -1:
        if piece.start != self.finder.scene.piece.start:
            enter_piece(self.finder, piece.start, piece.end)
            self.start = NOWHERE
        self.finder.text, self.finder.scene.piece.end = text, piece.end
        if width_of(text) == 1:
            return follow(self, <const uint8_t*>data_of(text), piece.end, is_complete)
        if width_of(text) == 2:
            return follow(self, <const uint16_t*>data_of(text), piece.end, is_complete)
        return follow(self, <const uint32_t*>data_of(text), piece.end, is_complete)
