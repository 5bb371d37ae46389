"""Reads a line of JSON Lines by its plan, without decoding it. `_outlines` explains plans.

A line's layout is its bytes with a gap for each value that its outline leaves out. Most lines have the layout of the
one before, so they are only compared with it, and the syntax of their gaps is checked.

On anything else, valid or not, the reader gives up, and the line goes to the decoder. So it changes no row, with one
exception: bytes that are not UTF-8 may go unnoticed in a value that is not read. Whether it gives up depends on the
line alone, never on those before. At most three passes over a line.
"""

cimport cython
from libc.stdint cimport uint8_t
from libc.string cimport memcmp

from fastparse._scan.balancer cimport digits_end
from fastparse._scan.text cimport is_digit, peek
from fastparse.batch._outlines cimport (
    ROLE_COMPARED, ROLE_FOLLOWED, ROLE_NOTICED, ROLE_UNKNOWN, Role, can_fill, is_too_large, may_be_a_response,
)
from fastparse.batch._values cimport DEEPEST, GIVE_UP, after, skip_space

cdef enum:
    LONGEST_LAYOUT = 1 << 16

cdef enum Content:
    GAP_ANY
    GAP_OBJECT  # that is not empty
    GAP_STRING
    GAP_NUMBER
    NO_GAP
    UNDECODABLE

cdef struct Gap:
    int offset  # in the fixed bytes
    Role role
    Content content


cdef inline bint is_unread_object(const uint8_t* s, Py_ssize_t at, Py_ssize_t end, Role role) noexcept:
    return role == ROLE_NOTICED and s[at] == c'{' and after(s, at + 1, end, c'}') < 0


cdef inline int gap_for(LineReader self, const uint8_t* s, Py_ssize_t start, Py_ssize_t end, Role role) except -1:
    """For the value just passed over."""
    cdef bint is_zero = True
    if role == ROLE_UNKNOWN:
        return GAP_ANY
    if s[start] == c'"':
        if role == ROLE_COMPARED:
            if (text := self.values.decoded()) is None:
                return UNDECODABLE
            if self.outliner.is_word(text):
                return NO_GAP
        return GAP_STRING if end - start > 2 else NO_GAP
    if is_unread_object(s, start, end, role):
        return GAP_OBJECT
    for at in range(start, end):
        if not (is_digit(s[at]) or s[at] in (c'-', c'.')):  # an exponent may make it zero
            return NO_GAP
        is_zero &= s[at] <= c'0'
    return NO_GAP if is_zero or role == ROLE_COMPARED else GAP_NUMBER


cdef object filling_at(LineReader self, const uint8_t* s, Py_ssize_t start, Py_ssize_t end):
    """The string or number just passed over; None if it cannot be decoded."""
    if s[start] == c'"':
        return self.values.decoded()
    return int(s[start:end]) if digits_end(s, start + 1, end) == end else float(s[start:end])


cdef bint fits(LineReader self, const uint8_t* s, Py_ssize_t at, Py_ssize_t end) except -1:
    """Whether the line has the layout, and what the plan needs."""
    cdef const Gap* gap
    cdef Py_ssize_t index, start, number = 0, done = 0
    for index in range(self.gaps.size // <Py_ssize_t>sizeof(Gap)):
        gap = <const Gap*>self.gaps.data + index
        start = at + gap.offset - done
        if start >= end or memcmp(s + at, self.fixed.data + done, start - at):
            return False
        at, done = self.values.value(s, start, end, 0), gap.offset
        if at < 0 or <Content>gap_for(self, s, start, at, gap.role) != gap.content:
            return False
        if gap.content in (GAP_ANY, GAP_OBJECT):
            continue
        if s[start] == c'"' and may_be_a_response(self.outliner, <uint8_t*>self.values.unescaped, self.values.size):
            return False
        if self.planned is not None and self.planned.plan.wanted >> number & 1:
            self.planned.fillings[number] = None  # so that the new text gets its memory
            self.planned.fillings[number] = filling = filling_at(self, s, start, at)
            if filling is None or not can_fill(self.planned.plan, number, filling):
                return False
        number += 1
    self.line_end = at + self.fixed.size - done
    return self.line_end <= end and not memcmp(s + at, self.fixed.data + done, self.line_end - at) and (
        peek(s, self.line_end, end) == c'\n')


cdef bint add_fixed(LineReader self, const uint8_t* s, Py_ssize_t end) except -1:
    if self.fixed.size + end - self.traced_to > LONGEST_LAYOUT:
        return False
    self.fixed.raw(<const char*>s + self.traced_to, end - self.traced_to)
    return True


cdef Py_ssize_t trace_leaf(LineReader self, const uint8_t* s, Py_ssize_t start, Py_ssize_t end, Role role) except -2:
    if (end := self.values.value(s, start, end, 0)) < 0:
        return GIVE_UP
    cdef Gap gap = Gap(0, role, <Content>gap_for(self, s, start, end, role))
    if gap.content == UNDECODABLE:
        return GIVE_UP
    if gap.content == NO_GAP:
        self.outliner.outline.raw(<const char*>s + start, end - start)
        return end
    if gap.content == GAP_OBJECT:
        self.outliner.add_unknown()
    elif gap.content != GAP_ANY:
        self.outliner.add_hole(gap.content == GAP_STRING, None)
    if not add_fixed(self, s, start):
        return GIVE_UP
    gap.offset, self.traced_to = <int>self.fixed.size, end
    self.gaps.raw(<const char*>&gap, sizeof(Gap))
    return end


cdef Py_ssize_t trace(LineReader self, const uint8_t* s, Py_ssize_t at, Py_ssize_t end, Role role, int depth) except -2:
    """Add the value at `at` to the layout and the outline, and return where it ends."""
    cdef Buffer outline = self.outliner.outline
    cdef Py_ssize_t key, closed
    cdef bint has_unknown_keys = False
    if not 0 <= at < end or depth > DEEPEST or is_too_large(self.outliner, 0):
        return GIVE_UP
    if role == ROLE_UNKNOWN or s[at] not in (c'{', c'[') or is_unread_object(s, at, end, role):
        return trace_leaf(self, s, at, end, role)
    cdef char closer = s[at] + 2
    outline.raw(<const char*>s + at, 1)
    closed, at = after(s, at + 1, end, closer), skip_space(s, at + 1, end)
    while closed < 0:
        if closer == c'}':
            key, at = at, after(s, self.values.string(s, at, end), end, c':')
            if at < 0 or (self.values.high_bits and self.values.decoded() is None):
                return GIVE_UP
            role = self.outliner.role_of(self.values.unescaped, self.values.size)
            if role != ROLE_UNKNOWN:
                outline.raw(<const char*>s + key, at - key)
        at = trace(self, s, at, end, role, depth + 1)
        has_unknown_keys |= role == ROLE_UNKNOWN
        if role != ROLE_UNKNOWN:
            outline.raw(",", 1)
        if (closed := after(s, at, end, closer)) < 0 and (at := after(s, at, end, c',')) < 0:
            return GIVE_UP
    self.outliner.close(closer, has_unknown_keys)
    return closed


@cython.final
cdef class LineReader:
    def __init__(self, Outliner outliner not None):
        self.outliner, self.values, self.fixed, self.gaps = outliner, ValueReader(), Buffer(), Buffer()

    cdef PlannedRecord read(self, const uint8_t* s, Py_ssize_t start, Py_ssize_t end):
        """The record on the line that starts here, which then ends at `line_end`. The next call may change it."""
        self.values.reserve(end - start)
        if self.has_layout and fits(self, s, start, end):
            return self.planned
        self.has_layout, self.fixed.size, self.gaps.size, self.traced_to = False, 0, 0, start
        self.outliner.start()
        cdef Py_ssize_t at = skip_space(s, start, end)
        if peek(s, at, end) != c'{' or (at := trace(self, s, at, end, ROLE_FOLLOWED, 0)) < 0:
            return None
        at = skip_space(s, at, end)
        if peek(s, at, end) != c'\n' or not add_fixed(self, s, at):
            return None
        self.planned = self.outliner.finish()
        self.has_layout = True
        return self.planned if self.planned is not None and fits(self, s, start, end) else None
