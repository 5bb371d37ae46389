# How the scanners call the prefilter's patterns, and when they need not.

from .text cimport char_t, is_ascii_letter, length_of, skip_space_back


cdef inline Py_ssize_t locate(object search, object text, Py_ssize_t at, Py_ssize_t end) except -1:
    """Where a prefilter pattern next matches in text[at:end], or `end`."""
    found = search(text, at, None if end == length_of(text) else end, False)  # too short to be worth the GIL's release
    return end if found is None else found.start()


cdef inline bint starts_structure(const char_t* s, Py_ssize_t floor, Py_ssize_t at) noexcept nogil:
    """Whether only white space or an opening fence lies between the last structure and this opener."""
    cdef Py_ssize_t fence_end = skip_space_back(s, floor, at)
    if fence_end == floor:
        return True
    while fence_end > floor and is_ascii_letter(s[fence_end - 1]):
        fence_end -= 1
    at = fence_end
    while at > floor and s[at - 1] == c'`':
        at -= 1
    return fence_end - at >= 3 and skip_space_back(s, floor, at) == floor
