from libc.stdint cimport uint32_t

from .text cimport char_t, is_alnum, is_ascii_letter, is_digit, peek

cdef enum:
    ESCAPE_LOOKAROUND = 260  # also the longest Windows path


cdef bint is_latex(const char_t* s, Py_ssize_t floor, Py_ssize_t backslash, Py_ssize_t n,
                   bint after_latex) noexcept nogil
cdef Py_ssize_t relative_path_end(const char_t* s, Py_ssize_t floor, Py_ssize_t backslash, Py_ssize_t n) noexcept nogil
cdef bint needs_context(const char_t* s, Py_ssize_t floor, Py_ssize_t backslash, Py_ssize_t n) noexcept nogil
cdef bint has_invalid_escape(const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept nogil
cdef Py_ssize_t path_end(const char_t* s, Py_ssize_t floor, Py_ssize_t backslash, Py_ssize_t n,
                         bint broken) noexcept nogil


cdef inline int hex_value(const char_t* s, Py_ssize_t at, int digits, Py_ssize_t n) noexcept nogil:
    """Negative unless that many hexadecimal digits stand here."""
    cdef uint32_t ch, value = 0
    cdef int offset
    if at + digits > n:
        return -1
    for offset in range(digits):
        ch = s[at + offset]
        if not (is_digit(ch) or c'a' <= (ch | 32) <= c'f'):
            return -1
        value = value * 16 + (ch - c'0' if is_digit(ch) else (ch | 32) - c'a' + 10)
    return <int>value


cdef inline bint is_control_letter(uint32_t ch) noexcept nogil:
    return ch in (c'n', c't', c'r', c'f', c'b')


cdef inline int escape_length(const char_t* s, Py_ssize_t backslash, Py_ssize_t n) noexcept nogil:
    """The length of the JSON escape that starts here; 0 if none does."""
    cdef uint32_t ch = s[backslash + 1] if backslash + 1 < n else 0
    if ch in (c'\\', c'"', c'/') or is_control_letter(ch):
        return 2
    return 6 if ch == c'u' and hex_value(s, backslash + 2, 4, n) >= 0 else 0


cdef inline bint could_be_latex(const char_t* s, Py_ssize_t backslash, Py_ssize_t n) noexcept nogil:
    return backslash + 2 < n and is_control_letter(s[backslash + 1]) and c'a' <= s[backslash + 2] <= c'z'


cdef inline bint starts_path(const char_t* s, Py_ssize_t floor, Py_ssize_t backslash, Py_ssize_t n) noexcept nogil:
    r"""After a drive (`C:\`), a variable (`%TEMP%\`) or dots (`..\`), or at a server (`\\host\`)."""
    cdef uint32_t before = s[backslash - 1]
    if backslash == floor:
        return peek(s, backslash + 1, n) == c'\\'
    if before == c':':
        return backslash - 2 >= floor and is_ascii_letter(s[backslash - 2]) and not is_alnum(s[backslash - 3])
    if before == c'.':
        return backslash - 1 - (s[backslash - 2] == c'.') == floor
    return before == c'%' and s[floor] == c'%' and backslash - floor > 3 and is_ascii_letter(s[floor + 1])


cdef inline bint fits_relative_path(uint32_t ch) noexcept nogil:
    return is_alnum(ch) or ch in (c'\\', c'.', c'_', c'-', c'~')
