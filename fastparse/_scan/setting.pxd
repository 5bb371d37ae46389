from .candidate cimport Setting
from .mending cimport Progress
from .quoting cimport Fences
from .text cimport Span, after_word, char_t, skip_space_back

cdef struct Scene:
    Span piece           # of the answer
    Py_ssize_t floor     # the end of the last candidate, or the start of the piece
    Fences fences
    bint wants_list


cdef Py_ssize_t next_opener(Scene* scene, const char_t* s, Py_ssize_t at) noexcept nogil
cdef Setting setting_of(Scene* scene, const char_t* s, Span span, const Progress* read) noexcept nogil
cdef Py_ssize_t first_opener(const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept nogil


cdef inline bint ends_with(const char_t* s, Py_ssize_t floor, Py_ssize_t end, const char* word,
                           Py_ssize_t length) noexcept nogil:
    return end - length >= floor and after_word(s, end - length, end, word)


cdef inline Py_ssize_t json_fence_end(const char_t* s, Py_ssize_t floor, Py_ssize_t at) noexcept nogil:
    """Where a json fence that starts a line ends, if only white space parts it from this bracket; else 0."""
    at = skip_space_back(s, floor, at)
    return at if ends_with(s, floor, at, b"```json", 7) and (at == 7 or s[at - 8] == c'\n') else 0
