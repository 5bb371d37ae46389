cimport cython
from libc.stdint cimport uint64_t

from fastparse._scan.sieve cimport Sieve
from fastparse._scan.text cimport char_t
from fastparse.batch._encode cimport Buffer

cdef enum:
    MOST_HOLES = 64
    LONGEST_OUTLINE = 4096

cdef enum Role:  # what a key is to the table of shapes
    ROLE_UNKNOWN
    ROLE_NOTICED  # only whether it is null
    ROLE_FOLLOWED
    ROLE_COMPARED


@cython.final
cdef class Hole:
    cdef Py_ssize_t number
    cdef bint is_stripped


@cython.final
cdef class Plan:
    cdef object id
    cdef tuple kept, replies
    cdef uint64_t wanted, stripped  # sets of holes


@cython.final
@cython.no_gc
cdef class PlannedRecord:
    cdef Plan plan
    cdef list fillings

    cdef object filled(self, object part)


@cython.final
cdef class Outliner:
    cdef object plan_for, as_word
    cdef dict plans
    cdef list slots  # a hash table of keys in UTF-8, with their roles
    cdef frozenset words
    cdef tuple telling_words
    cdef Sieve sieve  # of those
    cdef Buffer outline
    cdef list fillings  # one for each of its holes

    cdef Role role_of(self, const char* key, Py_ssize_t size) noexcept
    cdef bint is_word(self, str text) except -1
    cdef int start(self) except -1
    cdef int add_hole(self, bint is_string, object filling) except -1
    cdef int add_unknown(self) except -1
    cdef int close(self, char closer, bint has_unknown_keys) except -1
    cdef PlannedRecord finish(self)
    cdef PlannedRecord read(self, dict record)


cdef bint quotes_a_telling_word(Outliner outliner, const char_t* s, Py_ssize_t end) noexcept


cdef inline bint may_be_a_response(Outliner outliner, const char_t* s, Py_ssize_t end) noexcept:
    return s[0] == c'{' and quotes_a_telling_word(outliner, s, end)


cdef inline bint is_too_large(Outliner outliner, Py_ssize_t more) noexcept:
    return outliner.outline.size + more > LONGEST_OUTLINE or len(outliner.fillings) > MOST_HOLES


cdef inline bint can_fill(Plan plan, Py_ssize_t number, object filling) except -1:
    """A text that is stripped to nothing is not the text that the plan was made for."""
    return not (plan.stripped >> number & 1 and (<str?>filling).isspace())
