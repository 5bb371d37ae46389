cimport cython

from fastparse._scan.candidate cimport JsonMatch
from fastparse._scan.text cimport Span


@cython.final
cdef class Buffer:
    cdef char* data
    cdef Py_ssize_t size, capacity

    cdef inline char* room(self, Py_ssize_t wanted) except NULL
    cdef inline int raw(self, const char* characters, Py_ssize_t count) except -1
    cdef int text(self, object text, Span span, bint quoted) except -1
    cdef inline int whole_text(self, object text, bint quoted) except -1
    cdef bytes one_line_of(self, JsonMatch match)
    cdef int value(self, object value) except -1
    cdef int members(self, dict members) except -1
    cdef int items(self, object items) except -1


@cython.final
cdef class RowEncoder:
    cdef Buffer buffer
    cdef list labels
    cdef Py_ssize_t whole_size

    cdef int add(self, list row) except -1
