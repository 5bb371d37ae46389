"""Reads a value without quotes: a number, a literal, or text that becomes a string.

A number or literal counts only as the whole value, so `2031-04-09` and `1/2` stay text. Text ends with its line, at a
bracket that it did not open, or at a comma that the structure follows. Where it could also be read as several
values or members, it is refused. Each character is read at most twice.
"""

from libc.stdint cimport uint32_t

from .balancer cimport digits_end, exponent_end, literal_end, number_end, spells
from .lookahead cimport (
    NEXT_BARE_MEMBER, NEXT_CLOSER, NEXT_COMMA, NEXT_END, NEXT_FRAME, NEXT_MEMBER, NEXT_OTHER, NEXT_VALUE, Gap, Next,
    closer_at, filler_end, gap_at, is_frame, is_quote, plain, what_is,
)
from .mending cimport (
    END_OF_TEXT, FAULT_BARE_VALUE, FAULT_NO_VALUE, FAULT_NOT_A_NUMBER, FIX_BARE_VALUE, FIX_LITERAL, FIX_MISSING_QUOTE,
    FIX_NUMBER, FIX_UNLISTED, LOOKAHEAD, STAGE_CUT_OFF, Mender, edit, end_value, fail, in_object, look,
)
from .string_end cimport structure_follows
from .strings cimport escape_bare_text, start_string
from .text cimport after_word, char_t, is_digit, is_identifier_part, is_space, skip_blanks, skip_space_back

cdef enum:
    MINUS_SIGN = 0x2212

cdef const char* NOT_IN_JSON[4]
NOT_IN_JSON[:] = [b"nan", b"inf", b"infinity", b"undefined"]


cdef inline Py_ssize_t word_end(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept:
    cdef uint32_t ch = look(m, s, at, n)
    while is_identifier_part(ch) or ch in (c'.', c'+', c'-', MINUS_SIGN):
        at += 1
        ch = look(m, s, at, n)
    return at


cdef inline const char* literal_spelled(const char_t* s, Py_ssize_t start, Py_ssize_t end) noexcept:
    if after_word(s, start, end, b"true") == end:
        return b"true"
    if after_word(s, start, end, b"false") == end:
        return b"false"
    if after_word(s, start, end, b"null") == end or (end - start == 4 and spells(s, start, end, b"None")):
        return b"null"
    return NULL


cdef bint is_loose_number(const char_t* s, Py_ssize_t start, Py_ssize_t end) noexcept:
    """`+1`, `.5`, `5.` or `1_000`. Leading zeros may matter, so `007` is text."""
    cdef Py_ssize_t first = start + (s[start] in (c'+', c'-', MINUS_SIGN)), at = digits_end(s, first, end)
    cdef bint has_digits = at > first
    while has_digits and at + 4 <= end and s[at] == c'_' and digits_end(s, at + 1, end) == at + 4:
        at += 4
    if at - first > 1 and s[first] == c'0':
        return False
    if at < end and s[at] == c'.':
        has_digits |= at + 1 < end and is_digit(s[at + 1])
        at = digits_end(s, at + 1, end)
    return has_digits and exponent_end(s, at, end) == end


cdef int mend_number(Mender* m, const char_t* s, Py_ssize_t start, Py_ssize_t end) except -1:
    cdef Py_ssize_t at
    edit(m, FIX_NUMBER, start, s[start] in (c'+', MINUS_SIGN), b"-" if s[start] > 127 else b"")
    for at in range(start, end):
        if s[at] == c'_':
            edit(m, FIX_UNLISTED, at, 1, b"")
        elif s[at] == c'.' and not (at > start and is_digit(s[at - 1])):
            edit(m, FIX_UNLISTED, at, 1, b"0.")
        elif s[at] == c'.' and not (at + 1 < end and is_digit(s[at + 1])):
            edit(m, FIX_UNLISTED, at, 1, b".0")
    return 0


cdef inline bint is_scalar(const char_t* s, Py_ssize_t start, Py_ssize_t end) noexcept:
    return end > start and (number_end(s, start, end) == end or literal_spelled(s, start, end) != NULL
                            or is_loose_number(s, start, end))


cdef bint ends_value(Mender* m, const char_t* s, Py_ssize_t end, Py_ssize_t n) noexcept:
    cdef Gap gap = gap_at(m, s, end, n, LOOKAHEAD)
    cdef Next following = what_is(m, s, gap.end, n)
    if gap.has_line_break or following in (NEXT_COMMA, NEXT_CLOSER, NEXT_END, NEXT_FRAME, NEXT_MEMBER):
        return True
    if gap.end == end:
        return False
    if in_object(m, m.now.depth):
        return following == NEXT_BARE_MEMBER and m.now.has_bare_key
    return following == NEXT_VALUE and s[gap.end] != c'(' and (
        word_end(m, s, gap.end, n) == gap.end or is_scalar(s, gap.end, word_end(m, s, gap.end, n)))


cdef bint opens_tuple(Mender* m, const char_t* s, Py_ssize_t start, Py_ssize_t n) noexcept:
    """`()`, or a value and a comma; `(a + b)` and `(3)` are text."""
    cdef Py_ssize_t end, at = gap_at(m, s, start + 1, n, LOOKAHEAD).end
    cdef uint32_t first = look(m, s, at, n)
    if is_quote(first) or first in (c')', c'[', c'{'):
        return True
    while look(m, s, at, n) == c'(' and at < start + LOOKAHEAD:
        at += 1
    end = word_end(m, s, at, n)
    return at < n and (is_quote(s[at]) or s[at] == c')' or (
        is_scalar(s, at, end) and look(m, s, skip_blanks(s, end, n), n) == c','))


cdef inline bint comma_ends_text(Mender* m, const char_t* s, Py_ssize_t comma, Py_ssize_t n) noexcept:
    if not in_object(m, m.now.depth):
        return True
    cdef Gap gap = gap_at(m, s, comma + 1, n, LOOKAHEAD)
    return gap.has_line_break or is_quote(look(m, s, gap.end, n)) or (
        what_is(m, s, gap.end, n) not in (NEXT_OTHER, NEXT_VALUE))


cdef Py_ssize_t text_end(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept:
    """Where unquoted text stops; negative if it has no safe reading."""
    cdef Py_ssize_t brackets = 0
    cdef uint32_t ch
    while True:
        ch = plain(look(m, s, at, n))
        if ch in (c'(', c'[', c'{'):
            brackets += 1
        elif ch in (c')', c']', c'}'):
            if not brackets:
                return at if ch != c')' or closer_at(m, m.now.depth) == ch else -1
            brackets -= 1
        elif ch in (c'"', END_OF_TEXT):
            return at
        elif ch == c'\n':
            return -1 if brackets else at
        elif brackets:
            pass
        elif ch == c',' and comma_ends_text(m, s, at, n):
            return at
        elif ch in (c'/', c'#') and is_space(s[at - 1]) and is_space(look(m, s, at + 1 + (ch == c'/'), n)):
            if filler_end(m, s, at, n, at + LOOKAHEAD) > at:
                return at
        elif ch in (c'<', c'`') and s[at - 1] != ch and is_frame(m, s, at, n):
            return at
        at += 1


cdef bint could_be_more(const char_t* s, Py_ssize_t start, Py_ssize_t end) noexcept:
    """A statement, a string with a prefix, several members, or the last digits of `1,000`."""
    cdef Py_ssize_t at
    for at in range(start, end):
        if s[at] == c':' and (at == start or at + 1 == end or is_space(s[at + 1])):
            return True
    if s[end - 1] == c"'" and end - start > 2 and s[start + 1] == c"'":
        return True
    return s[end - 1] == c';' or s[start] == c'=' or (
        s[start - 1] == c',' and is_digit(s[start - 2]) and digits_end(s, start, end) == end)


cdef int read_text(Mender* m, const char_t* s, Py_ssize_t start, Py_ssize_t n) except -1:
    cdef Py_ssize_t stop = text_end(m, s, start, n)
    if stop == n:
        m.now.at, m.now.stage = n, STAGE_CUT_OFF
        return 0
    if stop == start:
        return fail(m, FAULT_NO_VALUE, start)
    cdef bint follows_text = m.now.after_bare_value and not in_object(m, m.now.depth)  # the string may start there
    m.now.has_bare_value = True
    if stop > 0 and s[stop] == c'"':
        start_string(m, start, c'"', False)
        if is_space(s[stop - 1]) or follows_text or not structure_follows(m, s, stop + 1, n):
            return fail(m, FAULT_BARE_VALUE, start)
        return edit(m, FIX_MISSING_QUOTE, start, 0, b'"')
    cdef Py_ssize_t end = skip_space_back(s, start, stop)
    if end <= start or could_be_more(s, start, end):
        return fail(m, FAULT_BARE_VALUE, start)
    for index in range(4):
        if after_word(s, start + (s[start] in (c'-', c'+')), end, NOT_IN_JSON[index]) == end:
            return fail(m, FAULT_NOT_A_NUMBER, start)
    edit(m, FIX_BARE_VALUE, start, 0, b'"')
    escape_bare_text(m, s, start, end)
    edit(m, FIX_UNLISTED, end, 0, b'"')
    end_value(m, end)
    m.now.after_bare_value = True
    return 0


cdef int read_bare_value(Mender* m, const char_t* s, Py_ssize_t start, Py_ssize_t n) except -1:
    cdef Py_ssize_t end = word_end(m, s, start, n)
    cdef const char* literal
    if not (is_scalar(s, start, end) and ends_value(m, s, end, n)):
        return read_text(m, s, start, n)
    if number_end(s, start, end) != end:
        literal = literal_spelled(s, start, end)
        m.now.contents.has_words |= literal != NULL
        if literal == NULL:
            mend_number(m, s, start, end)
        elif literal_end(s, start, end) != end:
            edit(m, FIX_LITERAL, start, end - start, literal)
    m.now.contents.has_value = True
    return end_value(m, end)
