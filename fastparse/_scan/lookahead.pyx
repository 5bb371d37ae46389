"""What comes next? The questions that the repairer asks before it decides what a character means.

No question changes the repairer's progress. Each reads white space and at most LOOKAHEAD other characters, and sets
`starved` if its answer could change with more text.
"""

from libc.stdint cimport uint32_t

from .mending cimport END_OF_TEXT, LOOKAHEAD, Mender, look
from .tag_syntax cimport TAG_CLOSER, TAG_CUT_OFF, Tag, read_tag
from .text cimport (
    after_word, char_t, choose_vector_level, find, is_alnum, is_ascii_letter, is_digit, is_space, skip_blanks,
    skip_space, skip_space_back, starts_line,
)

choose_vector_level()

cdef enum:
    LONGEST_BARE_KEY = 64
    LONGEST_TAIL = 256


cdef inline uint32_t after_blanks(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept:
    return plain(look(m, s, skip_blanks(s, at, n), n))


cdef Py_ssize_t filler_end(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n, Py_ssize_t reach) noexcept:
    """The end of a comment, an unusual space, a block quote's mark or an escaped line break; else `at`."""
    cdef uint32_t ch = s[at], following
    cdef Py_ssize_t end
    if ch == c'>':
        return at + starts_line(s, 0, at)
    if ch not in (c'/', c'#', c'\\'):
        return at + (is_space(ch) or ch in (0x200B, 0x200C, 0x200D, 0x2060))
    following = look(m, s, at + 1, n)
    if ch == c'\\':
        return at + 2 if m.now.has_escaped_gap and following in (c'n', c't', c'r') else at
    reach = min(reach, n)
    if at + 1 >= reach:
        return at
    if ch == c'/' and following == c'*':
        end = find(s, min(at + 3, reach), reach, c'/')
        while end < reach and s[end - 1] != c'*':
            end = find(s, end + 1, reach, c'/')
        end += end < reach
    elif (ch == c'/' and following == c'/') or (ch == c'#' and (following == c'#' or is_space(following))):
        end = find(s, at, reach, c'\n')
    else:
        return at
    m.starved |= end == n
    return at if end == reach < n else end


cdef Py_ssize_t ellipsis_end(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept:
    """The end of an ellipsis that stands for further items; `at` if none is here."""
    cdef Py_ssize_t end = at
    while look(m, s, end, n) in (c'.', 0x2026):
        end += 1
    if end == at or (end - at < 3 and s[at] == c'.'):
        return at
    return end if after_blanks(m, s, end, n) in (c',', c']', c'}', c')', c'\n', c'/', c'#', END_OF_TEXT) else at


cdef Py_ssize_t bare_key_end(Mender* m, const char_t* s, Py_ssize_t start, Py_ssize_t n) noexcept:
    """The end of the words here, if a colon follows them (or a quote and a colon); else `start`."""
    cdef Py_ssize_t at = start, end = start
    cdef uint32_t ch = look(m, s, at, n)
    while at < start + LONGEST_BARE_KEY and ch != END_OF_TEXT and (
            is_alnum(ch) or ch in (c'_', c'$', c'@') or (at > start and ch in (c' ', c'-', c'.'))):
        at += 1
        if ch != c' ':
            end = at
        ch = look(m, s, at, n)
    if ch == c'"' and at == end:
        ch = look(m, s, at + 1, n)
    return end if plain(ch) == c':' else start


cdef Py_ssize_t after_quoted_key(Mender* m, const char_t* s, Py_ssize_t start, Py_ssize_t n) noexcept:
    """The offset after the colon of the quoted key here; 0 if it is no key."""
    cdef Py_ssize_t at = start + 1, stop = min(n, start + LOOKAHEAD)
    cdef bint has_left_quote = False
    while at < stop and not can_close(s[start], s[at]):
        if s[at] == c'\n':
            return 0
        if s[at] == <uint32_t>RIGHT_DOUBLE and not has_left_quote and look(m, s, at + 1, n) == c':':
            break
        has_left_quote |= s[at] == <uint32_t>LEFT_DOUBLE
        at += 1 + (s[at] == c'\\')
    if at >= stop:
        m.starved |= at >= n
        return 0
    at = skip_space(s, at + 1, n)
    return at + 1 if plain(look(m, s, at, n)) == c':' else 0


cdef bint is_frame(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept:
    """A closing fence or a closing tag. One before a quote is the end of a string's text."""
    cdef Tag tag
    cdef Py_ssize_t end = at
    if s[at] == c'<':
        tag = read_tag(s, at, min(n, at + LONGEST_TAIL))
        m.starved |= tag.kind == TAG_CUT_OFF and tag.end == n
        return tag.kind == TAG_CLOSER and look(m, s, tag.end, n) != c'"'
    if s[at] not in (c'`', c'~'):
        return False
    while look(m, s, end, n) == s[at]:
        end += 1
    return end - at >= 3 and not is_ascii_letter(look(m, s, end, n)) and look(m, s, end, n) != c'"'


cdef inline bint starts_literal(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept:
    cdef Py_ssize_t end = (after_word(s, at, n, b"true") or after_word(s, at, n, b"false")
                           or after_word(s, at, n, b"null") or after_word(s, at, n, b"none"))
    return end and after_blanks(m, s, end, n) in (c',', c']', c'}', c')', c'\n', c'/', c'#', END_OF_TEXT)


cdef Next what_is(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept:
    cdef uint32_t ch = plain(look(m, s, at, n))
    if is_quote(ch):
        return NEXT_MEMBER if after_quoted_key(m, s, at, n) else NEXT_VALUE
    if ch in (c'}', c']') or (ch == c')' and m.now.depth and closer_at(m, m.now.depth) == ch):
        return NEXT_CLOSER
    if ch == c',':
        return NEXT_COMMA
    if ch in (c'{', c'[', c'('):
        return NEXT_VALUE
    if ch == END_OF_TEXT:
        return NEXT_END
    if bare_key_end(m, s, at, n) > at:
        return NEXT_BARE_MEMBER
    if is_digit(ch) or (ch in (c'-', c'+', c'.') and is_digit(look(m, s, at + 1, n))) or starts_literal(m, s, at, n):
        return NEXT_VALUE
    if ellipsis_end(m, s, at, n) > at:
        return NEXT_ELLIPSIS
    return NEXT_FRAME if is_frame(m, s, at, n) else NEXT_OTHER


cdef inline bint more_members(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept:
    if look(m, s, at, n) != c',':
        return False
    at = skip_space(s, at + 1, n)
    if not is_quote(look(m, s, at, n)):
        return False
    at = after_quoted_key(m, s, at, n)
    return at and what_is(m, s, skip_space(s, at, n), n) in (NEXT_VALUE, NEXT_END)


cdef inline bint more_lines_of_members(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept:
    """A member without a comma before it, whose line or the next shows that it belongs to an object."""
    if look(m, s, at, n) != c'"':
        return False
    at = after_quoted_key(m, s, at, n)
    if not at or what_is(m, s, skip_space(s, at, n), n) != NEXT_VALUE:
        return False
    at = find(s, at, min(n, at + LOOKAHEAD), c'\n')
    return look(m, s, skip_space(s, at, n), n) == c'}' or s[skip_space_back(s, 1, at) - 1] in (c',', c'}')


cdef inline bint ends_with_string(const char_t* s, Py_ssize_t end) noexcept:
    while end > 1 and (s[end - 1] in (c'}', c']') or is_space(s[end - 1])):
        end -= 1
    return s[end - 1] == c'"'


cdef Tail tail_of(Mender* m, const char_t* s, Py_ssize_t end, Py_ssize_t n) noexcept:
    """Whether the bracket before `end` really closed the outermost value, to judge by what follows it."""
    cdef Py_ssize_t at = end, following = skip_space(s, end, n), stop = end + LONGEST_TAIL
    cdef uint32_t ch = look(m, s, at, n)
    cdef bint quoted_at_once = ch == c'"'
    if look(m, s, following, n) == c'"' and more_members(m, s, following + 1, n):
        return TAIL_MORE_STRING
    following += look(m, s, following, n) in (c'}', c']')
    if more_members(m, s, following, n) or more_lines_of_members(m, s, following, n):
        return TAIL_MORE_MEMBERS
    if ch == c'\n' or not ends_with_string(s, end):
        return TAIL_PROSE
    while at < stop and ch not in (c'\n', END_OF_TEXT) and (quoted_at_once or ch not in (c'{', c'[')):
        if ch == c'"':
            following = skip_space(s, at + 1, n)
            if look(m, s, following, n) == s[end - 1] or more_members(m, s, following, n):
                return TAIL_MORE_STRING
        at += 1
        ch = look(m, s, at, n)
    return TAIL_PROSE
