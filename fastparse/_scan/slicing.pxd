# Slices of a wide str. CPython finds a slice's width and narrows it a character at a time; this uses vectors.
# A slice is as narrow as it can be, even if it is the whole of a text that is not.

from cpython.unicode cimport PyUnicode_FromKindAndData
from libc.stdint cimport uint32_t
from libc.string cimport memcpy

from .text cimport PyUnicode_New, Span, data_of, length_of, substring, widest_of, width_of

cdef extern from "simd.h" nogil:
    const Py_ssize_t SHORT_SLICE "FP_SHORT_SLICE"
    uint32_t fp_bits(const void* text, int width, Py_ssize_t length)
    void fp_narrow(void* to, int to_width, const void* text, int width, Py_ssize_t length)

cdef enum:
    SLICE_BLOCK = 512


cdef inline str slice_of(object text, Span span):
    cdef Py_ssize_t at = 0, length = span.end - span.start
    cdef int width = width_of(text)
    cdef const char* start = <const char*>data_of(text) + span.start * width
    cdef uint32_t bits = widest_of(text)
    if bits < 128 and length == length_of(text):
        return substring(text, 0, length)
    if bits == 255 or length < (2 if width == 1 else SHORT_SLICE):
        return PyUnicode_FromKindAndData(width, start, length)
    if width > 1:
        bits = 0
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
