# Slices of a wide str. CPython finds a slice's width and narrows it a character at a time; this uses vectors.
# A slice is as narrow as it can be, even if it is the whole of a text that is not.

from cpython.unicode cimport PyUnicode_FromKindAndData
from libc.stdint cimport uint32_t
from libc.string cimport memcpy

from .text cimport PyUnicode_New, Span, data_of, substring, widest_of, width_of

cdef extern from "simd.h" nogil:
    uint32_t fp_bits(const void* text, int width, Py_ssize_t length)
    void fp_narrow(void* to, int to_width, const void* text, int width, Py_ssize_t length)

cdef enum:
    SHORT_SLICE = 64
    SLICE_BLOCK = 512


cdef inline str slice_of(object text, Span span):
    cdef Py_ssize_t at = 0, length = span.end - span.start
    cdef int width = width_of(text)
    cdef const char* start = <const char*>data_of(text) + span.start * width
    if widest_of(text) < 128:
        return substring(text, span.start, span.end)
    if width == 1 or length < SHORT_SLICE:
        return PyUnicode_FromKindAndData(width, start, length)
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


cdef inline str narrowed(str text):
    return slice_of(text, Span(0, len(text)))
