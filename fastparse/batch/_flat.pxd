cimport cython
from libc.stdint cimport uint8_t


@cython.final
cdef class FlatRecord:
    cdef readonly object id
    cdef readonly str text


@cython.final
cdef class FlatReader:
    cdef list keys_by_length, words_by_initial
    cdef char* unescaped  # the last string read
    cdef Py_ssize_t size, capacity
    cdef bint is_ascii

    cdef FlatRecord read(self, const uint8_t* s, Py_ssize_t at, Py_ssize_t end)
    cdef bint quotes_a_telling_word(self) noexcept
    cdef Py_ssize_t role_of(self) noexcept
    cdef Py_ssize_t string(self, const uint8_t* s, Py_ssize_t at, Py_ssize_t end) noexcept
    cdef Py_ssize_t value(self, const uint8_t* s, Py_ssize_t at, Py_ssize_t end, int depth) noexcept
    cdef str decoded(self)
