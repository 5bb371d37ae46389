cimport cython
from libc.stdint cimport uint8_t, uint64_t

from fastparse._scan.sieve cimport Sieve

cdef enum:
    MOST_KEYS = 128
    LONGEST_KEY = 63

cdef struct Key:
    char text[LONGEST_KEY]
    uint8_t role


@cython.final
@cython.no_gc
cdef class FlatRecord:
    cdef readonly object id
    cdef readonly str text


@cython.final
cdef class FlatReader:
    cdef Key keys[MOST_KEYS]  # by length
    cdef uint8_t first_of_length[LONGEST_KEY + 2]
    cdef uint64_t initials_by_length[LONGEST_KEY + 1]
    cdef tuple telling_words
    cdef Sieve sieve  # of those words
    cdef char* unescaped  # the last string read
    cdef Py_ssize_t size, capacity
    cdef uint64_t high_bits  # none if it is known to be ASCII
    cdef Py_ssize_t line_end

    cdef FlatRecord read(self, const uint8_t* s, Py_ssize_t at, Py_ssize_t end)
    cdef bint quotes_a_telling_word(self) noexcept
    cdef Py_ssize_t role_of(self) noexcept
    cdef Py_ssize_t string(self, const uint8_t* s, Py_ssize_t at, Py_ssize_t end) noexcept
    cdef Py_ssize_t value(self, const uint8_t* s, Py_ssize_t at, Py_ssize_t end, int depth) noexcept
    cdef str decoded(self)
