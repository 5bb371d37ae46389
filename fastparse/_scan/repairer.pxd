from .mending cimport Mender
from .text cimport char_t


cdef void start_mending(Mender* m, Py_ssize_t start) noexcept
cdef int mend(Mender* m, const char_t* s, Py_ssize_t n, bint final) except -1
