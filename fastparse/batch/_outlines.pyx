"""The short cut to a record's replies: a log repeats a few outlines, so each is given a plan only once.

An outline is a record as JSON, less all that cannot change where its replies are:

- A string that is not empty becomes a hole, written `Infinity`, and a number that is not zero one written `NaN`.
- Under a key that is compared, numbers stay, and so do the words that the table of shapes knows.
- An object's members with unknown keys become one, whose value is `-Infinity`. So is an object that is not empty,
  under a key that is only tested for null.

A record has no plan if it is large, or if a text in it may be a whole response. It then goes to the table of shapes
itself, for the same rows. One pass over the part of the record that has known keys.
"""

cimport cython
from cpython.unicode cimport PyUnicode_AsUTF8AndSize
from libc.math cimport isfinite
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcmp

from fastparse._scan.balancer cimport spells
from fastparse._scan.sieve cimport GROUPS, add_word, sift
from fastparse._scan.text cimport char_t, choose_vector_level, data_of, find, length_of, width_of
from fastparse.batch._values cimport DEEPEST

from itertools import chain

choose_vector_level()

cdef enum:
    MOST_PLANS = 1024


@cython.final
cdef class Hole:
    """In a plan, the value of a hole; perhaps without the white space around it."""

    def __init__(self, Py_ssize_t number, bint is_stripped=False):
        if not 0 <= number < MOST_HOLES:
            raise ValueError("no outline has such a hole")
        self.number, self.is_stripped = number, is_stripped


@cython.final
cdef class Plan:
    """Each part is a `Hole`, or the same in every record. A reply is its text, its thoughts, and if it is cut off."""

    def __init__(self, id, tuple kept not None, tuple replies not None):
        cdef Hole hole
        self.id, self.kept, self.replies = id, kept, replies
        for hole in [part for part in chain([id], kept, *replies) if type(part) is Hole]:
            self.wanted |= <uint64_t>1 << hole.number
            self.stripped |= <uint64_t>hole.is_stripped << hole.number


@cython.final
@cython.no_gc
@cython.freelist(2)
cdef class PlannedRecord:
    cdef object filled(self, object part):
        if type(part) is not Hole:
            return part
        filling = self.fillings[(<Hole>part).number]
        return filling.strip() if (<Hole>part).is_stripped else filling


cdef bint quotes_a_telling_word(Outliner outliner, const char_t* s, Py_ssize_t end) noexcept:
    cdef Py_ssize_t at = 0
    while (at := sift(s, at + 1, end, &outliner.sieve)) < end and (at := find(s, at, end, c'"')) < end:
        for word in outliner.telling_words:
            if spells(s, at, end, <bytes>word):
                return True
    return False


cdef bint is_plain_text(Outliner self, str text) noexcept:
    if width_of(text) == 1:
        return not may_be_a_response(self, <const uint8_t*>data_of(text), length_of(text))
    if width_of(text) == 2:
        return not may_be_a_response(self, <const uint16_t*>data_of(text), length_of(text))
    return not may_be_a_response(self, <const uint32_t*>data_of(text), length_of(text))


cdef Py_ssize_t slot_of(list slots, const char* key, Py_ssize_t size) noexcept:
    """The key's own, or the free one where it belongs."""
    cdef size_t slot = 0, mask = len(slots) - 1
    cdef Py_ssize_t at
    for at in range(size):
        slot = slot * 33 + key[at]
    while (entry := slots[slot & mask]) is not None:
        known = <bytes>(<tuple>entry)[0]
        if len(known) == size and not memcmp(<const char*>known, key, size):
            break
        slot += 1
    return slot & mask


cdef bint add_scalar(Outliner self, object value, Role role) except -1:
    cdef bint is_number = type(value) is int or (type(value) is float and isfinite(value))
    if type(value) is str:
        if value and not (role == ROLE_COMPARED and self.is_word(value)):
            self.add_hole(True, value)
            return is_plain_text(self, value)
    elif is_number and value and role != ROLE_COMPARED:
        self.add_hole(False, value)
        return True
    elif not (is_number or value is None or type(value) is bool):
        return False
    self.outline.value(value)
    return True


cdef bint add_members(Outliner self, dict members, int depth) except -1:
    cdef bint has_unknown_keys = False
    cdef Py_ssize_t size
    cdef const char* encoded
    cdef Role role
    self.outline.raw("{", 1)
    for key, value in members.items():
        try:
            encoded = PyUnicode_AsUTF8AndSize(key, &size)
        except (TypeError, UnicodeEncodeError):
            return False
        if (role := self.role_of(encoded, size)) == ROLE_UNKNOWN:
            has_unknown_keys = True
            continue
        self.outline.value(key)
        self.outline.raw(":", 1)
        if not add_value(self, value, role, depth + 1):
            return False
        self.outline.raw(",", 1)
    self.close(c'}', has_unknown_keys)
    return True


cdef bint add_value(Outliner self, object value, Role role, int depth) except -1:
    if depth > DEEPEST or is_too_large(self, 0):
        return False
    if type(value) is dict and role == ROLE_NOTICED and value:
        self.add_unknown()
        return True
    if type(value) is dict:
        return add_members(self, value, depth)
    if type(value) is not list:
        return add_scalar(self, value, role)
    self.outline.raw("[", 1)
    for item in <list>value:
        if not add_value(self, item, role, depth + 1):
            return False
        self.outline.raw(",", 1)
    self.close(c']', False)
    return True


@cython.final
cdef class Outliner:
    """A text is one of `words` if `as_word` makes it so. Each of the `telling_words` suggests a whole response."""

    def __init__(self, plan_for, *, keys, followed_keys, compared_keys, words, as_word, telling_words):
        self.plan_for, self.plans, self.outline = plan_for, {}, Buffer()
        self.words, self.as_word = frozenset(map(as_word, words)), as_word
        self.slots = [None] * (4 << len(keys).bit_length())
        for key in keys:
            encoded = key.encode("utf-8", "surrogatepass")
            role = ROLE_COMPARED if key in compared_keys else ROLE_FOLLOWED if key in followed_keys else ROLE_NOTICED
            self.slots[slot_of(self.slots, encoded, len(encoded))] = encoded, role
        self.telling_words = tuple([f'"{word}"'.encode() for word in telling_words])
        for group, word in enumerate(telling_words):
            add_word(&self.sieve, f'"{word}"'.lower(), 0, group % GROUPS)

    cdef Role role_of(self, const char* key, Py_ssize_t size) noexcept:
        entry = self.slots[slot_of(self.slots, key, size)]
        return ROLE_UNKNOWN if entry is None else (<tuple>entry)[1]

    cdef bint is_word(self, str text) except -1:
        return text in self.words or self.as_word(text) in self.words

    cdef int start(self) except -1:
        self.outline.size, self.fillings = 0, []
        return 0

    cdef int add_hole(self, bint is_string, object filling) except -1:
        self.fillings.append(filling)
        return self.outline.raw("Infinity", 8) if is_string else self.outline.raw("NaN", 3)

    cdef int add_unknown(self) except -1:
        return self.outline.raw("-Infinity", 9)

    cdef int close(self, char closer, bint has_unknown_keys) except -1:
        """Every member or item so far has a comma after it."""
        if has_unknown_keys:
            self.outline.raw('"\\u0000":', 9)
            self.add_unknown()
        self.outline.size -= self.outline.data[self.outline.size - 1] == c','
        return self.outline.raw(&closer, 1)

    cdef PlannedRecord finish(self):
        """None if the outline has no plan."""
        if is_too_large(self, 0):
            return None
        outline = self.outline.data[:self.outline.size]
        if (plan := self.plans.get(outline, self)) is self:
            if len(self.plans) == MOST_PLANS:
                self.plans.clear()
            plan = self.plans[outline] = self.plan_for(outline)
        if plan is None:
            return None
        cdef PlannedRecord planned = PlannedRecord.__new__(PlannedRecord)
        planned.plan, planned.fillings = plan, self.fillings
        return planned

    cdef PlannedRecord read(self, dict record):
        cdef Py_ssize_t number
        self.start()
        cdef PlannedRecord planned = self.finish() if add_members(self, record, 0) else None
        for number in range(0 if planned is None else len(planned.fillings)):
            if not can_fill(planned.plan, number, planned.fillings[number]):
                return None
        return planned
