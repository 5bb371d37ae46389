"""Applies the repairer's edits, and names them and its faults for users."""

from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy

from .text cimport PyUnicode_New, char_t, data_of, widest_of, width_of

from collections import namedtuple

Repair = namedtuple("Repair", ["kind", "offset"], module="fastparse")
Repair.__doc__ = "One change that made a value valid: its kind, and its offset in the reply."

cdef tuple KINDS = (
    "control_character", "invalid_escape", "latex", "inner_quote", "quote_style", "missing_quote", "literal", "tuple",
    "bare_key", "bare_value", "number", "comment", "missing_comma", "extra_comma", "bracket", "missing_closer",
    "ellipsis", "full_width", "space",
)
cdef tuple FAULTS = (
    "expected a key",
    "expected a colon after the key",
    "expected a value",
    "expected a comma or a closing bracket",
    "cannot tell where the string ends",
    "cannot tell what this unquoted value means",
    "JSON has no such value",
    "cannot tell what this bracket closes",
    "the value is part of a larger one whose start is missing or broken",
)


cdef str apply_edits(const char_t* s, uint32_t widest, Py_ssize_t at, Py_ssize_t end, const Edit* edits,
                     Py_ssize_t count):
    cdef Py_ssize_t index, length = end - at
    for index in range(count):
        length += edits[index].length - edits[index].removed
    cdef str result = PyUnicode_New(length, widest)
    cdef char_t* out = <char_t*>data_of(result)
    for index in range(count):
        memcpy(out, s + at, (edits[index].at - at) * sizeof(char_t))
        out += edits[index].at - at
        if edits[index].length == 2:  # an escape, as most are
            out[0], out[1] = edits[index].text[0], edits[index].text[1]
        else:
            for offset in range(edits[index].length):
                out[offset] = <char_t>edits[index].text[offset]
        out += edits[index].length
        at = edits[index].at + edits[index].removed
    memcpy(out, s + at, (end - at) * sizeof(char_t))
    return result


cdef str edited(object text, Py_ssize_t start, Py_ssize_t end, const Edit* edits, Py_ssize_t count):
    """text[start:end] after edits that lie in it, in order and apart.

    The result is as wide as `text` even if it need not be, so only `narrowed` makes it fit for users.
    """
    cdef uint32_t widest = widest_of(text)
    if width_of(text) == 1:
        return apply_edits(<const uint8_t*>data_of(text), widest, start, end, edits, count)
    if width_of(text) == 2:
        return apply_edits(<const uint16_t*>data_of(text), widest, start, end, edits, count)
    return apply_edits(<const uint32_t*>data_of(text), widest, start, end, edits, count)


cdef tuple repairs_of(const Edit* edits, Py_ssize_t count):
    return tuple([tuple.__new__(Repair, (KINDS[edits[index].kind], edits[index].at))
                  for index in range(count) if edits[index].kind != FIX_UNLISTED])


cdef tuple kinds_of(const Edit* edits, Py_ssize_t count):
    cdef uint32_t seen = 1 << FIX_UNLISTED
    cdef tuple kinds = ()
    for index in range(count):
        if not seen >> edits[index].kind & 1:
            seen |= 1 << edits[index].kind
            kinds += (KINDS[edits[index].kind],)
    return kinds


cdef str describe(Fault fault):
    return FAULTS[<int>fault]
