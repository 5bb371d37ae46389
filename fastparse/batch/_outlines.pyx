"""The short cut to a record's replies: a log repeats a few outlines, so each outline is studied only once.

An outline is a record's JSON with a hole in place of each value that cannot change where its replies are. `plans` says
which those are, and which holes hold the id and the texts. A line that fits the last outline is not decoded: what lies
between the holes is compared, and the syntax of the rest is checked.

On anything else, valid or not, the reader gives up, and the record goes to the decoder and the table of shapes. So it
changes no row, with one exception: bytes that are not UTF-8 go unnoticed in a hole that is not read. Whether it gives
up depends on the record alone, never on those before. At most three passes over a record.
"""

cimport cython
from libc.math cimport isfinite
from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memcmp

from fastparse._scan.balancer cimport digits_end, spells
from fastparse._scan.sieve cimport GROUPS, add_word, sift
from fastparse._scan.text cimport char_t, choose_vector_level, data_of, find, is_digit, length_of, peek, width_of
from fastparse.batch._encode cimport Buffer
from fastparse.batch._values cimport DEEPEST, GIVE_UP, ValueReader, after, skip_space

choose_vector_level()

cdef enum:
    MOST_OUTLINES = 512
    LONGEST_OUTLINE = 2048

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


cdef inline bint may_be_a_response(OutlineReader self, const char_t* s, Py_ssize_t end) noexcept:
    cdef Py_ssize_t at = 0
    if s[0] != c'{':
        return False
    while (at := sift(s, at + 1, end, &self.sieve)) < end and (at := find(s, at, end, c'"')) < end:
        for word in self.telling_words:
            if spells(s, at, end, <bytes>word):
                return True
    return False


cdef bint is_plain_text(OutlineReader self, str text) noexcept:
    if width_of(text) == 1:
        return not may_be_a_response(self, <const uint8_t*>data_of(text), length_of(text))
    if width_of(text) == 2:
        return not may_be_a_response(self, <const uint16_t*>data_of(text), length_of(text))
    return not may_be_a_response(self, <const uint32_t*>data_of(text), length_of(text))


cdef inline bint is_blank(object filling) except -1:
    return isinstance(filling, str) and (<str>filling).isspace()


cdef object filling_at(ValueReader values, const uint8_t* s, Py_ssize_t start, Py_ssize_t end):
    """The string or number just passed over; None if it cannot be decoded."""
    if s[start] == c'"':
        return values.decoded()
    return int(s[start:end]) if digits_end(s, start + 1, end) == end else float(s[start:end])


cdef bint fits(OutlineReader self, const uint8_t* s, Py_ssize_t at, Py_ssize_t end) except -1:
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
        if text[opening.offset] != hole_for(s, start, at) or (
                s[start] == c'"' and may_be_a_response(self, <const uint8_t*>self.values.unescaped, self.values.size)):
            return False
        if opening.is_wanted:
            self.fillings[number] = filling = filling_at(self.values, s, start, at)
            if filling is None or (opening.is_stripped and is_blank(filling)):
                return False
    size = len(self.outline.text) - done
    self.line_end = at + size
    return self.line_end <= end and not memcmp(s + at, text + done, size) and peek(s, self.line_end, end) == c'\n'


cdef inline bint is_too_large(OutlineReader self, Py_ssize_t more) noexcept:
    return self.traced.size + more > LONGEST_OUTLINE or len(self.fillings) > MOST_HOLES


cdef inline int add_hole(OutlineReader self, uint8_t hole, object filling) except -1:
    self.fillings.append(filling)
    return self.traced.raw(<const char*>&hole, 1)


cdef Py_ssize_t trace_line(OutlineReader self, const uint8_t* s, Py_ssize_t at, Py_ssize_t end, int role,
                           int depth) except -2:
    """Extend the outline up to the last hole in the value at `at`, and return where that value ends."""
    cdef Py_ssize_t closed, start = at
    cdef uint8_t closer, hole
    cdef dict roles = self.encoded_roles[depth > 0]
    if not 0 <= at < end or depth > DEEPEST or is_too_large(self, at - self.traced_to):
        return GIVE_UP
    if role == ROLE_UNKNOWN or s[at] not in (c'{', c'['):
        if (at := self.values.value(s, at, end, 0)) < 0 or role == ROLE_COMPARED:
            return at
        if hole := HOLE_FOR_ANYTHING if role == ROLE_UNKNOWN else hole_for(s, start, at):
            self.traced.raw(<const char*>s + self.traced_to, start - self.traced_to)
            add_hole(self, hole, None)
            self.traced_to = at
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
        at = trace_line(self, s, at, end, role, depth + 1)
        if (closed := after(s, at, end, closer)) >= 0:
            return closed
        at = after(s, at, end, c',')
    return GIVE_UP


cdef bint trace_scalar(OutlineReader self, object value, int role) except -1:
    cdef bint is_text = type(value) is str, is_number = type(value) is int or (type(value) is float and isfinite(value))
    if role == ROLE_FOLLOWED and (is_text or is_number) and value:
        add_hole(self, HOLE_FOR_STRING if is_text else HOLE_FOR_NUMBER, value)
        return is_number or is_plain_text(self, value)
    if not (is_number or value is None or type(value) is bool or (is_text and length_of(value) < LONGEST_OUTLINE)):
        return False
    self.traced.value(value)
    return True


cdef bint trace_value(OutlineReader self, object value, int role, int depth) except -1:
    """Add a decoded value to the outline, and fill its holes."""
    cdef Buffer traced = self.traced
    cdef dict roles = self.roles[depth > 0]
    if depth > DEEPEST or is_too_large(self, 0):
        return False
    if role == ROLE_UNKNOWN:
        add_hole(self, HOLE_FOR_ANYTHING, None)
    elif type(value) is dict:
        traced.raw("{", 1)
        for key, item in (<dict>value).items():
            if type(key) is not str or not trace_scalar(self, key, ROLE_COMPARED):
                return False
            traced.raw(":", 1)
            if not trace_value(self, item, roles.get(key, ROLE_UNKNOWN), depth + 1):
                return False
            traced.raw(",", 1)
        traced.size -= len(<dict>value) > 0
        traced.raw("}", 1)
    elif type(value) is list:
        traced.raw("[", 1)
        for item in <list>value:
            if not trace_value(self, item, role, depth + 1):
                return False
            traced.raw(",", 1)
        traced.size -= len(<list>value) > 0
        traced.raw("]", 1)
    else:
        return trace_scalar(self, value, role)
    return True


cdef bint find_plan(OutlineReader self) except -1:
    """For the outline just traced."""
    text = self.traced.data[:self.traced.size]
    if (outline := self.outlines.get(text)) is None:
        if len(self.outlines) == MOST_OUTLINES:
            self.outlines.clear()
        outline = self.outlines[text] = new_outline(text, self.plan_for(text))
    self.outline = outline
    return self.outline.replies is not None


@cython.final
cdef class OutlineReader:
    """Only a value under one of `keys` (in the record itself, of `top_keys`) can matter, and under one of
    `compared_keys` all of it does. A text that is an object and quotes one of `telling_words` is not read.
    """

    def __init__(self, plan_for, *, keys, top_keys, compared_keys, telling_words):
        self.values, self.traced, self.plan_for, self.outlines = ValueReader(), Buffer(), plan_for, {}
        self.roles = tuple([{key: ROLE_COMPARED if key in compared_keys else ROLE_FOLLOWED for key in known}
                            for known in (top_keys, keys)])
        self.encoded_roles = tuple([{key.encode("utf-8", "surrogatepass"): role for key, role in roles.items()}
                                    for roles in self.roles])
        self.telling_words = tuple([f'"{word}"'.encode() for word in telling_words])
        for group, word in enumerate(telling_words):
            add_word(&self.sieve, f'"{word}"'.lower(), 0, group % GROUPS)

    cdef bint read_line(self, const uint8_t* s, Py_ssize_t start, Py_ssize_t end) except -1:
        """Whether the line that starts here has a plan, which `filled` then completes. It ends at `line_end`."""
        self.values.reserve(end - start)
        if self.outline is not None and fits(self, s, start, end):
            return self.outline.replies is not None
        self.outline, self.fillings, self.traced.size, self.traced_to = None, [], 0, start
        cdef Py_ssize_t at = skip_space(s, start, end)
        if peek(s, at, end) != c'{' or (at := trace_line(self, s, at, end, ROLE_FOLLOWED, 0)) < 0:
            return False
        at = skip_space(s, at, end)
        if peek(s, at, end) != c'\n' or is_too_large(self, at - self.traced_to):
            return False
        self.traced.raw(<const char*>s + self.traced_to, at - self.traced_to)
        return find_plan(self) and fits(self, s, start, end)

    cdef bint read_record(self, dict record) except -1:
        """The same for a record that is decoded already."""
        cdef Py_ssize_t number
        self.outline, self.fillings, self.traced.size = None, [], 0
        if not trace_value(self, record, ROLE_FOLLOWED, 0) or is_too_large(self, 0) or not find_plan(self):
            return False
        for number in range(self.outline.hole_count):
            if self.outline.openings[number].is_stripped and is_blank(self.fillings[number]):
                return False
        return True

    cdef object filled(self, object part):
        if type(part) is not Hole:
            return part
        filling = self.fillings[(<Hole>part).number]
        return filling.strip() if (<Hole>part).is_stripped else filling
