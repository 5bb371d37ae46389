"""The short cut for JSON Lines: the records of a log repeat a few outlines, so each outline is studied only once.

An outline is a record's line with a hole in place of each value that cannot change where its replies are. `plans` says
which those are, and which holes hold the id and the texts. A line that fits the last outline is read by comparing what
lies between the holes. Its syntax is checked, but no other value is built.

On anything else, valid or not, the reader gives up, and the line goes to the decoder and the table of shapes. So it
changes no row, with one exception: bytes that are not UTF-8 go unnoticed in a hole that is not read. Whether it gives
up depends on the line alone, never on those before. At most three passes over a line.
"""

cimport cython
from libc.stdint cimport uint8_t
from libc.string cimport memcmp, memcpy

from fastparse._scan.balancer cimport digits_end, spells
from fastparse._scan.sieve cimport GROUPS, add_word, sift
from fastparse._scan.text cimport choose_vector_level, find, is_digit, peek
from fastparse.batch._values cimport DEEPEST, GIVE_UP, ValueReader, after, skip_space

choose_vector_level()

cdef enum:
    MOST_OUTLINES = 512

cdef enum:  # what a key is to the table of shapes
    ROLE_UNKNOWN
    ROLE_FOLLOWED
    ROLE_COMPARED

cdef enum:  # the byte that marks a hole: JSON allows none of them
    NO_HOLE
    HOLE_FOR_STRING  # one that is not empty
    HOLE_FOR_NUMBER  # one that is not zero
    HOLE_FOR_ANYTHING

STRING_MARK, OTHER_MARKS = bytes([HOLE_FOR_STRING]), bytes([HOLE_FOR_NUMBER, HOLE_FOR_ANYTHING])


cdef inline uint8_t hole_for(const uint8_t* s, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
    """For a valid value under a key that is followed."""
    cdef bint is_zero = True
    if s[start] == c'"':
        return HOLE_FOR_STRING if end - start > 2 else NO_HOLE
    for at in range(start, end):
        if not (is_digit(s[at]) or s[at] in (c'-', c'.')):  # an exponent may make it zero
            return NO_HOLE
        is_zero &= s[at] <= c'0'
    return NO_HOLE if is_zero else HOLE_FOR_NUMBER


@cython.final
cdef class Hole:
    """In a plan, the value of a hole; perhaps without the white space around it."""

    def __init__(self, Py_ssize_t number, bint is_stripped=False):
        self.number, self.is_stripped = number, is_stripped


@cython.final
cdef class Outline:
    pass


cdef Outline new_outline(bytes text, object plan):
    cdef Outline outline = Outline.__new__(Outline)
    cdef const uint8_t* s = text
    cdef Hole hole
    cdef Py_ssize_t offset
    outline.text = text
    for offset in range(len(text)):
        if s[offset] <= HOLE_FOR_ANYTHING:
            outline.openings[outline.hole_count].offset = <int>offset
            outline.hole_count += 1
    if plan is not None:
        outline.id, outline.kept, outline.replies = plan
        for hole in plan.holes():
            outline.openings[hole.number].is_wanted = True
            outline.openings[hole.number].is_stripped |= hole.is_stripped
    return outline


cdef dict roles_of(keys, compared_keys):
    return {key.encode("utf-8", "surrogatepass"): ROLE_COMPARED if key in compared_keys else ROLE_FOLLOWED
            for key in keys}


@cython.final
cdef class OutlineReader:
    """Only a value under one of `keys` (in the record itself, of `top_keys`) can matter, and under one of
    `compared_keys` all of it does. A text that is an object and quotes one of `telling_words` is not read.
    """

    def __init__(self, plan_for, *, keys, top_keys, compared_keys, telling_words):
        self.values, self.plan_for, self.outlines = ValueReader(), plan_for, {}
        self.roles_on_top, self.roles_below = roles_of(top_keys, compared_keys), roles_of(keys, compared_keys)
        self.telling_words = tuple([f'"{word}"'.encode() for word in telling_words])
        for group, word in enumerate(telling_words):
            add_word(&self.sieve, f'"{word}"'.lower(), 0, group % GROUPS)

    cdef bint read(self, const uint8_t* s, Py_ssize_t at, Py_ssize_t end) except -1:
        """Whether the line that starts here was read. It ends at `line_end`, and `filled` completes its plan."""
        self.values.reserve(end - at)
        if self.outline is not None and self.fits(s, at, end):
            return self.outline.replies is not None
        self.outline = self.outline_of(s, at, end)
        if self.outline is None or self.outline.replies is None:
            return False
        self.fillings = [None] * self.outline.hole_count
        return self.fits(s, at, end)

    cdef object filled(self, object part):
        if type(part) is not Hole:
            return part
        filling = self.fillings[(<Hole>part).number]
        return filling.strip() if (<Hole>part).is_stripped else filling

    cdef bint fits(self, const uint8_t* s, Py_ssize_t at, Py_ssize_t end) except -1:
        cdef const uint8_t* text = self.outline.text
        cdef const Opening* opening
        cdef Py_ssize_t number, start, size, done = 0
        for number in range(self.outline.hole_count):
            opening = &self.outline.openings[number]
            start = at + opening.offset - done
            if start >= end or memcmp(s + at, text + done, start - at):
                return False
            at, done = self.values.value(s, start, end, 0), opening.offset + 1
            if at < 0:
                return False
            if text[opening.offset] == HOLE_FOR_ANYTHING:
                continue
            if text[opening.offset] != hole_for(s, start, at):
                return False
            if s[start] == c'"' and self.values.unescaped[0] == c'{' and self.may_be_a_response():
                return False
            if opening.is_wanted:
                self.fillings[number] = filling = self.filling(s, start, at, opening.is_stripped)
                if filling is None:
                    return False
        size = len(self.outline.text) - done
        self.line_end = at + size
        return self.line_end <= end and not memcmp(s + at, text + done, size) and peek(s, self.line_end, end) == c'\n'

    cdef object filling(self, const uint8_t* s, Py_ssize_t start, Py_ssize_t end, bint is_stripped):
        """The value just read; None if the plan does not hold for it."""
        if s[start] != c'"':
            return int(s[start:end]) if digits_end(s, start + 1, end) == end else float(s[start:end])
        text = self.values.decoded()
        return None if is_stripped and text is not None and text.isspace() else text

    cdef bint may_be_a_response(self) noexcept:
        cdef const uint8_t* s = <const uint8_t*>self.values.unescaped
        cdef Py_ssize_t at = 0, end = self.values.size
        while (at := sift(s, at + 1, end, &self.sieve)) < end and (at := find(s, at, end, c'"')) < end:
            for word in self.telling_words:
                if spells(s, at, end, <bytes>word):
                    return True
        return False

    cdef Outline outline_of(self, const uint8_t* s, Py_ssize_t at, Py_ssize_t end):
        self.traced_size, self.traced_holes, self.traced_to = 0, 0, at
        at = skip_space(s, at, end)
        if peek(s, at, end) != c'{' or (at := self.trace(s, at, end, ROLE_FOLLOWED, 0)) < 0:
            return None
        at = skip_space(s, at, end)
        if peek(s, at, end) != c'\n' or not self.copy_to(s, at):
            return None
        text = self.traced[:self.traced_size]
        if (outline := self.outlines.get(text)) is None:
            if len(self.outlines) == MOST_OUTLINES:
                self.outlines.clear()
            outline = self.outlines[text] = new_outline(text, self.plan_for(text))
        return outline

    cdef Py_ssize_t trace(self, const uint8_t* s, Py_ssize_t at, Py_ssize_t end, int role, int depth) except -2:
        """Add the holes of the value at `at` to the outline, and return where it ends."""
        cdef Py_ssize_t closed, start = at
        cdef uint8_t closer, hole
        cdef dict roles = self.roles_below if depth else self.roles_on_top
        if not 0 <= at < end or depth > DEEPEST or self.traced_size + at - self.traced_to >= LONGEST_OUTLINE:
            return GIVE_UP
        if role == ROLE_UNKNOWN or s[at] not in (c'{', c'['):
            if (at := self.values.value(s, at, end, 0)) < 0 or role == ROLE_COMPARED:
                return at
            if hole := HOLE_FOR_ANYTHING if role == ROLE_UNKNOWN else hole_for(s, start, at):
                if self.traced_holes == MOST_HOLES or not self.copy_to(s, start + 1):
                    return GIVE_UP
                self.traced[self.traced_size - 1], self.traced_to = hole, at
                self.traced_holes += 1
            return at
        closer = s[at] + 2
        if (closed := after(s, at + 1, end, closer)) >= 0:
            return closed
        at = skip_space(s, at + 1, end)
        while at >= 0:
            if closer == c'}':
                if (at := after(s, self.values.string(s, at, end), end, c':')) < 0:
                    break
                role = roles.get(self.values.unescaped[:self.values.size], ROLE_UNKNOWN)
            at = self.trace(s, at, end, role, depth + 1)
            if (closed := after(s, at, end, closer)) >= 0:
                return closed
            at = after(s, at, end, c',')
        return GIVE_UP

    cdef bint copy_to(self, const uint8_t* s, Py_ssize_t end) noexcept:
        cdef Py_ssize_t size = end - self.traced_to
        if self.traced_size + size > LONGEST_OUTLINE:
            return False
        memcpy(self.traced + self.traced_size, s + self.traced_to, size)
        self.traced_size += size
        return True
