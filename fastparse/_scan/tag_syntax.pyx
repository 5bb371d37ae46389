"""Questions about single tags. The grammar is in the .pxd, so that the tag stack can inline it."""

from libc.stdint cimport uint8_t, uint16_t, uint32_t

from .text cimport (
    NOWHERE, Span, char_at, char_t, checked_length, choose_vector_level, data_of, find, find_pair, folded, length_of,
    skip_space, substring, width_of,
)

choose_vector_level()


cdef dict read_attributes(object text, const char_t* s, Span name, Py_ssize_t end):
    cdef dict attributes = {}
    cdef Attribute found
    cdef Py_ssize_t at = name.start if s[name.end] == c'=' else skip_space(s, name.end, end)
    while starts_attribute(s[at]):
        found = read_attribute(s, Span(at, name_end(s, at, end)), end)
        value = "" if found.value.start == NOWHERE else substring(text, found.value.start, found.value.end)
        attributes.setdefault(substring(text, found.name.start, found.name.end), value)
        at = next_attribute(s, found.end, end)
    return attributes


cdef dict attributes_of(object text, Span name, Py_ssize_t end):
    if width_of(text) == 1:
        return read_attributes(text, <const uint8_t*>data_of(text), name, end)
    if width_of(text) == 2:
        return read_attributes(text, <const uint16_t*>data_of(text), name, end)
    return read_attributes(text, <const uint32_t*>data_of(text), name, end)


cdef bint has_opener(const char_t* s, Py_ssize_t n, str name) noexcept:
    cdef Py_ssize_t matched, at = -1, length = length_of(name)
    cdef uint32_t first = char_at(name, 0)
    while at < n:
        at = find_pair(s, at + 1, n, c'<', first, first & ~32) if c'a' <= first <= c'z' else find(s, at + 1, n, c'<')
        matched = 0
        while matched < length and at + 1 + matched < n and folded(s[at + 1 + matched]) == char_at(name, matched):
            matched += 1
        if matched == length:
            return True
    return False


cdef bint holds_opener(object text, str lower_case_name) except -1:
    """False if the text cannot hold an element of this name."""
    cdef Py_ssize_t n = checked_length(text)
    if not lower_case_name:
        return False
    if width_of(text) == 1:
        return has_opener(<const uint8_t*>data_of(text), n, lower_case_name)
    if width_of(text) == 2:
        return has_opener(<const uint16_t*>data_of(text), n, lower_case_name)
    return has_opener(<const uint32_t*>data_of(text), n, lower_case_name)
