from .text cimport char_t, is_ascii_letter, skip_space_back


cdef Py_ssize_t locate_tag(object text, Py_ssize_t at, Py_ssize_t end) except -1
cdef Py_ssize_t locate_bracket(object text, Py_ssize_t at, Py_ssize_t end) except -1


cdef inline bint starts_structure(const char_t* s, Py_ssize_t floor, Py_ssize_t at) noexcept nogil:
    """An opener needs no search if only white space or an opening fence parts it from the last structure."""
    cdef Py_ssize_t fence_end = skip_space_back(s, floor, at)
    if fence_end == floor:
        return True
    while fence_end > floor and is_ascii_letter(s[fence_end - 1]):
        fence_end -= 1
    at = fence_end
    while at > floor and s[at - 1] == c'`':
        at -= 1
    return fence_end - at >= 3 and skip_space_back(s, floor, at) == floor
