from libc.stdint cimport uint32_t

from .mending cimport Mender
from .text cimport char_t


cdef int open_string(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n, bint is_key) except -1
cdef void start_string(Mender* m, Py_ssize_t inside, uint32_t mark, bint is_key) noexcept
cdef int read_in_escaped_quotes(Mender* m, const char_t* s, Py_ssize_t n, bint is_key) except -1
cdef int read_string(Mender* m, const char_t* s, Py_ssize_t n) except -1
cdef int escape_bare_text(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t end) except -1
