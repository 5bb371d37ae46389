from .candidate cimport Setting
from .mending cimport Progress
from .quoting cimport Fences
from .text cimport Span, char_t

cdef struct Scene:
    Span piece           # of the answer
    Py_ssize_t floor     # the end of the last candidate, or the start of the piece
    Fences fences
    bint wants_list


cdef Py_ssize_t next_opener(Scene* scene, const char_t* s, Py_ssize_t at) noexcept nogil
cdef Setting setting_of(Scene* scene, const char_t* s, Span span, const Progress* read) noexcept nogil
cdef Py_ssize_t first_opener(const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept nogil
