from libc.stdint cimport uint32_t, uint64_t

from .text cimport char_t, eight, is_digit

cdef enum Balance:
    BALANCE_BROKEN
    BALANCE_VALID
    BALANCE_TOO_DEEP

cdef struct Contents:
    bint has_member   # a quoted key and its colon
    bint has_value    # a whole string, number or literal
    bint has_words    # a whole string, or a literal

cdef struct Walk:
    Balance balance
    Py_ssize_t end    # of the value, or where the walk stopped
    Contents contents
    bint has_latex    # an escape that is really the start of a command


cdef Walk walk(const char_t* s, Py_ssize_t start, Py_ssize_t n) noexcept


cdef inline bint is_json_space(char_t ch) noexcept nogil:
    return ch in (c' ', c'\n', c'\t', c'\r')


cdef inline Py_ssize_t digits_end(const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept nogil:
    while at < n and is_digit(s[at]):
        at += 1
    return at


cdef inline Py_ssize_t exponent_end(const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t digits = at + 1
    if digits >= n or (s[at] | 32) != c'e':
        return at
    digits += s[digits] in (c'+', c'-')
    return digits_end(s, digits, n) if digits < n and is_digit(s[digits]) else at


cdef inline Py_ssize_t number_end(const char_t* s, Py_ssize_t start, Py_ssize_t n) noexcept nogil:
    """The end of the longest JSON number here; `start` if there is none."""
    cdef Py_ssize_t at = start + (s[start] == c'-')
    if at == n or not is_digit(s[at]):
        return start
    at = at + 1 if s[at] == c'0' else digits_end(s, at, n)
    if at + 1 < n and s[at] == c'.' and is_digit(s[at + 1]):
        at = digits_end(s, at + 1, n)
    return exponent_end(s, at, n)


cdef inline bint spells(const char_t* s, Py_ssize_t at, Py_ssize_t n, const char* word) noexcept nogil:
    while word[0] and at < n and s[at] == <char_t>word[0]:
        at += 1
        word += 1
    return not word[0]


cdef inline Py_ssize_t literal_end(const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept nogil:
    """The end of `true`, `false` or `null`; `at` if none is here."""
    cdef uint64_t chars = eight(s, at, n)  # the first is the lowest byte
    cdef bint is_short = (<uint32_t>chars == 0x65757274U) | (<uint32_t>chars == 0x6C6C756EU)
    return at + 4 * is_short + 5 * (chars & 0xFFFFFFFFFFULL == 0x65736C6166ULL)
