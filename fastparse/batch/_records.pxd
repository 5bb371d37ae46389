cimport cython

from fastparse.batch._lines cimport LineReader


@cython.final
cdef class JsonLines:
    cdef bytes block
    cdef Py_ssize_t at, end, limit
    cdef readonly Py_ssize_t line  # of the last line read
    cdef object record

    cdef bint advance(self, LineReader reader) except -1
