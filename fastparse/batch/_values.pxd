cimport cython
from libc.stdint cimport uint8_t, uint64_t

cdef enum:
    GIVE_UP = -1
    DEEPEST = 32


@cython.final
cdef class ValueReader:
    cdef char* unescaped  # the last string read
    cdef Py_ssize_t size, capacity
    cdef uint64_t high_bits  # none if it is known to be ASCII

    cdef int reserve(self, Py_ssize_t size) except -1
    cdef Py_ssize_t string(self, const uint8_t* s, Py_ssize_t at, Py_ssize_t end) noexcept
    cdef Py_ssize_t value(self, const uint8_t* s, Py_ssize_t at, Py_ssize_t end, int depth) noexcept
    cdef str decoded(self)


cdef inline Py_ssize_t skip_space(const uint8_t* s, Py_ssize_t at, Py_ssize_t end) noexcept nogil:
    while at < end and (s[at] == c' ' or s[at] == c'\t' or s[at] == c'\r'):
        at += 1
    return at


cdef inline Py_ssize_t after(const uint8_t* s, Py_ssize_t at, Py_ssize_t end, uint8_t mark) noexcept nogil:
    """Skip a punctuation mark and the space around it."""
    if at < 0:
        return GIVE_UP
    at = skip_space(s, at, end)
    return skip_space(s, at + 1, end) if at < end and s[at] == mark else GIVE_UP
