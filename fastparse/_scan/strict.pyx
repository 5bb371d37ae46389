"""The literal layer: every outermost strictly valid object or array, wherever it stands.

A bracket that opens no valid value hides nothing, so a valid value inside a broken one is found. A character is read
once for each bracket that is open around it, and nesting is limited: O(n).
"""

from libc.stdint cimport uint8_t, uint16_t, uint32_t

from .balancer cimport BALANCE_TOO_DEEP, BALANCE_VALID, Walk, walk
from .candidate cimport too_deep, validate
from .gil cimport Scan, end_scan, scanned_to, start_scan
from .prefilter cimport locate_bracket, starts_structure
from .slicing cimport slice_of
from .text cimport (
    Span, char_t, checked_length, choose_vector_level, data_of, find_either, is_digit, peek, skip_space, width_of,
)

choose_vector_level()


cdef inline bint could_open(const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept nogil:
    cdef uint32_t first = peek(s, skip_space(s, at + 1, n), n)
    if s[at] == c'{':
        return first in (c'"', c'}')
    return is_digit(first) or first in (c'"', c'{', c'[', c']', c'-', c't', c'f', c'n')


cdef inline Py_ssize_t next_opener(const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept nogil:
    cdef Scan scan = start_scan(at)
    at = find_either(s, at, n, c'{', c'[')
    while at < n and not could_open(s, at, n):
        scanned_to(&scan, at)
        at = find_either(s, at + 1, n, c'{', c'[')
    end_scan(&scan)
    return at


cdef list values_in(object text, const char_t* s, Py_ssize_t at, Py_ssize_t n, bint only_first):
    cdef list values = []
    cdef Py_ssize_t structure_end = at
    cdef Walk found
    while True:
        at = next_opener(s, at, n)
        if at < n and not starts_structure(s, structure_end, at):
            at = locate_bracket(text, at, n)
        if at == n:
            return values
        found = walk(s, at, n)
        if found.balance == BALANCE_TOO_DEEP:
            too_deep(text, found.end)
        if found.balance != BALANCE_VALID:
            at += 1
            continue
        validate(text, Span(at, found.end))
        values.append(slice_of(text, Span(at, found.end)))
        at = structure_end = found.end
        if only_first:
            return values


cpdef list valid_values(text, Py_ssize_t start, bint only_first):
    cdef Py_ssize_t n = checked_length(text)
    start = min(max(start, 0), n)
    if width_of(text) == 1:
        return values_in(text, <const uint8_t*>data_of(text), start, n, only_first)
    if width_of(text) == 2:
        return values_in(text, <const uint16_t*>data_of(text), start, n, only_first)
    return values_in(text, <const uint32_t*>data_of(text), start, n, only_first)
