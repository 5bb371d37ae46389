# Slices of a wide str. CPython finds a slice's width and narrows it a character at a time; this uses vectors.

from libc.stdint cimport uint32_t
from libc.string cimport memcpy

from .text cimport PyUnicode_New, Span, data_of, substring, width_of

cdef extern from "simd.h" nogil:
    uint32_t fp_bits(const void* text, int width, Py_ssize_t length)
    void fp_narrow(void* to, int to_width, const void* text, int width, Py_ssize_t length)

cdef enum:
    SHORT_SLICE = 64
    SLICE_BLOCK = 512


cdef inline str slice_of(object text, Span span):
    cdef Py_ssize_t at = 0, length = span.end - span.start
    cdef int width = width_of(text)
    if width == 1 or length < SHORT_SLICE:
        return substring(text, span.start, span.end)
    cdef const char* start = <const char*>data_of(text) + span.start * width
    cdef uint32_t bits = 0
    while at < length and not bits >> (4 * width):  # until the full width is needed
        bits |= fp_bits(start + at * width, width, min(SLICE_BLOCK, length - at))
        at += SLICE_BLOCK
    cdef str result = PyUnicode_New(length, min(bits, <uint32_t>0x10FFFF))
    if width_of(result) == width:
        memcpy(data_of(result), start, length * width)
    else:
        fp_narrow(data_of(result), width_of(result), start, width, length)
    return result
