# Slices of a wide str. CPython finds a slice's width and narrows it a character at a time; these loops vectorize.

from libc.stdint cimport uint8_t, uint16_t, uint32_t

from .text cimport PyUnicode_New, Span, char_t, data_of, substring, width_of

cdef enum:
    SLICE_BLOCK = 128


cdef inline str narrowed(object text, const char_t* s, Span span):
    cdef Py_ssize_t index, at = 0, length = span.end - span.start
    cdef char_t bits = 0
    s += span.start
    while at < length:
        for index in range(at, min(at + SLICE_BLOCK, length)):
            bits |= s[index]
        if bits >> (4 * sizeof(char_t)):  # it needs the full width
            return substring(text, span.start, span.end)
        at += SLICE_BLOCK
    cdef str result = PyUnicode_New(length, bits)
    cdef uint8_t* one_byte = <uint8_t*>data_of(result)
    cdef uint16_t* two_bytes = <uint16_t*>data_of(result)
    if bits < 0x100:
        for index in range(length):
            one_byte[index] = <uint8_t>s[index]
    else:
        for index in range(length):
            two_bytes[index] = <uint16_t>s[index]
    return result


cdef inline str slice_of(object text, Span span):
    if width_of(text) == 1 or span.end - span.start < SLICE_BLOCK:
        return substring(text, span.start, span.end)
    if width_of(text) == 2:
        return narrowed(text, <const uint16_t*>data_of(text), span)
    return narrowed(text, <const uint32_t*>data_of(text), span)
