from .mending cimport Mender
from .text cimport char_t


cdef int read_bare_value(Mender* m, const char_t* s, Py_ssize_t start, Py_ssize_t n) except -1
cdef bint opens_tuple(Mender* m, const char_t* s, Py_ssize_t start, Py_ssize_t n) noexcept
