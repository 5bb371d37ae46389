"""Questions about single tags. The grammar is in the .pxd, so that the tag stack can inline it."""

from libc.stdint cimport uint8_t, uint16_t, uint32_t

from .text cimport NOWHERE, Span, char_t, choose_vector_level, data_of, skip_space, substring, width_of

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
