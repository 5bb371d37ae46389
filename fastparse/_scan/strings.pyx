"""Mends the inside of a string: its quotes, backslashes and raw control characters.

Plain text is passed over with the vector search. While more text may come, a call settles only one special
character, so that the repairer can take that step back.
"""

from libc.stdint cimport uint32_t
from libc.stdio cimport snprintf
from libc.string cimport memset

from .escapes cimport (
    ESCAPE_LOOKAROUND, could_be_latex, escape_length, fits_relative_path, has_invalid_escape, hex_value,
    is_control_letter, is_latex, needs_context, path_end, relative_path_end, starts_path,
)
from .lookahead cimport LEFT_DOUBLE, LEFT_SINGLE, RIGHT_DOUBLE, RIGHT_SINGLE, can_close, closer_at, plain
from .mending cimport (
    FAULT_NO_COLON, FAULT_STRING_END, FIX_CONTROL_CHARACTER, FIX_INNER_QUOTE, FIX_INVALID_ESCAPE, FIX_LATEX,
    FIX_MISSING_QUOTE, FIX_QUOTE_STYLE, FIX_UNLISTED, STAGE_COLON, STAGE_CUT_OFF, STAGE_IN_STRING, Kind, Mender,
    OpenString, edit, end_value, fail, look, take_back_edits,
)
from .string_end cimport (
    QUOTE_CLOSES, QUOTE_INNER, QUOTE_STARTS_NEXT, Verdict, end_before_closers, judge_other_quote, judge_quote,
    next_bare_member_starts, next_block_starts, structure_follows,
)
from .text cimport (
    char_t, choose_vector_level, find_in_string, fp_find, is_ascii_letter, is_digit, peek, skip_blanks_back,
    skip_space, skip_space_back,
)

choose_vector_level()

cdef enum:
    LONGEST_ESCAPE = 12  # a surrogate pair


cdef void start_string(Mender* m, Py_ssize_t inside, uint32_t mark, bint is_key) noexcept:
    memset(&m.now.string, 0, sizeof(OpenString))
    m.now.string.inside = m.now.string.counted_to = m.now.at = inside
    m.now.string.mark, m.now.string.is_key, m.now.stage = mark, is_key, STAGE_IN_STRING


cdef int open_string(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n, bint is_key) except -1:
    cdef uint32_t mark = s[at]
    start_string(m, at + 1, mark, is_key)
    cdef bint is_triple = not is_key and look(m, s, at + 1, n) == mark and look(m, s, at + 2, n) == mark and (
        look(m, s, at + 3, n) not in (mark, c',', c'}', c']'))
    if is_triple:
        start_string(m, at + 3, mark, is_key)
        m.now.string.is_triple = True
    if mark != c'"' or is_triple:
        edit(m, FIX_QUOTE_STYLE, at, m.now.at - at, b'"')
    return 0


cdef inline int close_string(Mender* m, Py_ssize_t end) noexcept:
    if m.now.string.is_key:
        m.now.at, m.now.stage = end, STAGE_COLON
        return 0
    m.now.contents.has_words = m.now.contents.has_value = True
    return end_value(m, end)


cdef int read_in_escaped_quotes(Mender* m, const char_t* s, Py_ssize_t n, bint is_key) except -1:
    r"""`\"text\"`. With another backslash inside, it is unclear how often the text was escaped."""
    cdef Py_ssize_t start = m.now.at
    cdef Py_ssize_t end = find_in_string(s, start + 2, n)
    start_string(m, start, c'"', is_key)
    if look(m, s, end + 1, n) != c'"' or s[end] != c'\\':
        return fail(m, FAULT_STRING_END, start)
    if look(m, s, end + 2, n) == c'"':  # the escaped quotes are content
        edit(m, FIX_MISSING_QUOTE, start, 0, b'"')
        return close_string(m, end + 3)
    edit(m, FIX_QUOTE_STYLE, start, 1, b"")
    edit(m, FIX_UNLISTED, end, 1, b"")
    return close_string(m, end + 2)


cdef int supply_closing_quote(Mender* m, const char_t* s, Py_ssize_t end) except -1:
    if m.starved and not m.final:  # the step will be taken back, which cannot restore edits
        return 0
    if m.now.string.has_stray_closer:
        return fail(m, FAULT_STRING_END, end)
    cdef bint was_curly = end > m.now.string.inside and s[end - 1] == <uint32_t>RIGHT_DOUBLE and (
        fp_find(s, sizeof(char_t), m.now.string.inside, end, c'\0', LEFT_DOUBLE, c'\0', c'\0', False) == end)
    take_back_edits(m, end)
    m.now.has_doubtful_end = True
    edit(m, FIX_QUOTE_STYLE if was_curly else FIX_MISSING_QUOTE, end - was_curly, was_curly, b'"')
    return close_string(m, end)


cdef int edit_to_escape(Mender* m, Kind kind, Py_ssize_t at, Py_ssize_t removed, uint32_t ch) except -1:
    cdef char text[LONGEST_ESCAPE + 2]
    if ch == c'\n':
        return edit(m, kind, at, removed, b"\\n")
    if ch in (c'\t', c'\r'):
        return edit(m, kind, at, removed, b"\\t" if ch == c'\t' else b"\\r")
    if ch < 0x10000:
        snprintf(text, sizeof(text), b"\\u%04x", ch)
    else:
        snprintf(text, sizeof(text), b"\\u%04x\\u%04x", 0xD800 | ((ch - 0x10000) >> 10 & 0x3FF), 0xDC00 | (ch & 0x3FF))
    return edit(m, kind, at, removed, text)


cdef int escape_bare_text(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t end) except -1:
    """Text that had no quotes has no escapes either."""
    while at < end:
        if s[at] < c' ':
            edit_to_escape(m, FIX_UNLISTED, at, 1, s[at])
        elif s[at] == c'\\':
            edit(m, FIX_UNLISTED, at, 1, b"\\\\")
        at += 1
    return 0


cdef inline bint has_unpaired_quote(const OpenString* string, const char_t* s, Py_ssize_t end) noexcept:
    """Just before its end, where an inch mark is the only other reason for one."""
    return (string.in_quotation or string.has_lone_quote) and s[end - 1] == s[end] and not is_digit(s[end - 2])


cdef int take_quote(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) except -1:
    cdef OpenString* string = &m.now.string
    cdef Verdict verdict = QUOTE_INNER
    cdef Py_ssize_t end
    if string.is_triple:
        if s[at] == string.mark == look(m, s, at + 1, n) == look(m, s, at + 2, n) != look(m, s, at + 3, n):
            edit(m, FIX_UNLISTED, at, 3, b'"')
            return close_string(m, at + 3)
    elif can_close(string.mark, s[at]):
        verdict = judge_quote(m, s, at, n)
    elif s[at] == c'"':
        verdict = judge_other_quote(m, s, at, n)
    if verdict == QUOTE_CLOSES:
        if m.now.has_doubtful_end and has_unpaired_quote(string, s, at):  # the two may be one string
            return fail(m, FAULT_STRING_END, at)
        m.now.has_doubtful_end |= string.in_quotation or string.has_lone_quote
        if s[at] != c'"':
            edit(m, FIX_UNLISTED, at, 1, b'"')
        return close_string(m, at + 1)
    if verdict == QUOTE_STARTS_NEXT:
        end = skip_space_back(s, string.inside, at)
        end -= end > string.inside and plain(s[end - 1]) == <uint32_t>(c':' if string.is_key else c',')
        return supply_closing_quote(m, s, end)
    if verdict != QUOTE_INNER:
        return fail(m, FAULT_STRING_END, at)
    string.has_inner_quote |= s[at] == string.mark
    if s[at] == c'"':
        edit(m, FIX_INNER_QUOTE if string.mark == c'"' and not string.is_triple else FIX_UNLISTED, at, 1, b'\\"')
    return 0


cdef inline bint is_high_surrogate(const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept:
    return n - at >= 6 and s[at + 1] == c'u' and hex_value(s, at + 2, 4, n) & ~0x3FF == 0xD800


cdef inline bint is_cut_escape(const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept:
    """Whether the text ends inside the escape here, or between the two halves of a surrogate pair."""
    if is_high_surrogate(s, at, n):
        at += 6
    return at == n or (s[at] == c'\\' and (at + 1 == n or (
        n - at < 6 and s[at + 1] == c'u' and hex_value(s, at + 2, n - at - 2, n) >= 0)))


cdef inline void await_context(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept:
    cdef Py_ssize_t end = at + 2
    if escape_length(s, at, n) == 6 or s[at + 1] == c'"':
        return
    while end < at + ESCAPE_LOOKAROUND and end < n and fits_relative_path(s[end]):
        end += 1
    m.starved |= end == n
    if n - at <= ESCAPE_LOOKAROUND + LONGEST_ESCAPE and needs_context(s, m.now.string.inside, at, n):
        while look(m, s, end, n) != c'"' and end < n:
            end += 1


cdef inline int take_backslash(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) except -1:
    cdef OpenString* string = &m.now.string
    cdef int length = escape_length(s, at, n)
    cdef Kind kind = FIX_INVALID_ESCAPE
    if n - at < LONGEST_ESCAPE and is_cut_escape(s, at, n):
        m.starved = True
        m.now.at, m.now.stage = at, STAGE_CUT_OFF
        return 0
    if not m.final:
        await_context(m, s, at, n)
    cdef uint32_t following = s[at + 1]
    cdef int digits = 2 if following == c'x' else 8
    cdef int code = hex_value(s, at + 2, digits, n) if following in (c'x', c'U') else -1  # of Python's escapes
    if at >= string.path_end and not (string.mark == c"'" and (code >= 0 or following == c'\\')):
        if starts_path(s, string.inside, at, n):
            string.path_end = path_end(s, string.inside, at, n, m.now.edit_count > 0)
        elif at > string.inside and following != c'\\' and fits_relative_path(s[at - 1]):
            string.path_end = relative_path_end(s, string.inside, at, n)
    if at < string.path_end:
        length = 2 if following == c'"' and not structure_follows(m, s, at + 2, n) else 0
    elif is_control_letter(following):
        if could_be_latex(s, at, n) and is_latex(s, string.inside, at, n, string.has_latex):
            length, kind = 0, FIX_LATEX
        elif (following in (c'b', c'f') or (following == c'r' and is_ascii_letter(peek(s, at + 2, n)))) and (
                string.has_invalid_escape or has_invalid_escape(s, at, n)):
            length = 0
    elif following == c'\\' and string.has_latex and s[at - 1] != c'\\' and look(m, s, at + 2, n) in (c' ', c'\n'):
        m.now.at = at + 2  # a row break, written as the LaTeX around it is
        return edit(m, FIX_LATEX, at, 2, b"\\\\\\\\")
    elif length == 6 and is_high_surrogate(s, at, n) and at + 6 < n and s[at + 6] == c'\\':
        length += 6 * (escape_length(s, at + 6, n) == 6)  # a stream must not show half a character
    elif following == c'"':
        string.odd_escaped_quotes ^= True
    elif following == c"'":
        m.now.at = at + 2
        return edit(m, FIX_UNLISTED if string.mark == c"'" else kind, at, 1, b"")
    elif 0 <= code <= 0x10FFFF:
        m.now.at = at + 2 + digits
        return edit_to_escape(m, kind, at, 2 + digits, code)
    if length:
        m.now.at = at + length
        return 0
    string.has_invalid_escape |= kind == FIX_INVALID_ESCAPE
    string.has_latex |= at >= string.path_end and (following in (c'(', c'[') or (
        is_ascii_letter(following) and is_ascii_letter(peek(s, at + 2, n))))
    return edit(m, kind, at, 1, b"\\\\")


cdef inline bint may_end_at_line_break(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept:
    """Only before a bracket, a fence or a tag. A run of white space is judged at its first line break."""
    if s[skip_blanks_back(s, m.now.string.inside, at) - 1] == c'\n':
        return False
    return look(m, s, skip_space(s, at, n), n) in (c'}', c']', c')', c'`', c'~', c'<')


cdef inline int take_control(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) except -1:
    cdef OpenString* string = &m.now.string
    cdef Py_ssize_t end
    if s[at] == c'\n' and not string.is_triple:
        if string.is_key:
            return fail(m, FAULT_NO_COLON, at)
        if m.now.has_bare_key and next_bare_member_starts(m, s, at, n):
            return supply_closing_quote(m, s, skip_space_back(s, string.inside, at) - 1)
        if may_end_at_line_break(m, s, at, n):
            end = end_before_closers(m, s, at, n)
            if end and not (string.has_lone_quote or string.in_quotation):
                return supply_closing_quote(m, s, end)
            if end or next_block_starts(m, s, at, n):
                return fail(m, FAULT_STRING_END, end or at)
        string.has_line_break = True
        return edit(m, FIX_CONTROL_CHARACTER, at, 1, b"\\n")
    return edit_to_escape(m, FIX_CONTROL_CHARACTER, at, 1, s[at])


cdef inline bint is_plain_escape(const Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept:
    """The two commonest escapes, where they can be no part of a path, a row break or a command."""
    if at + 2 >= n or s[at] != c'\\' or at <= max(m.now.string.inside, m.now.string.path_end):
        return False
    if s[at + 1] == c'\\':
        return s[at + 2] > c' '
    return s[at + 1] == c'n' and m.final and not (
        c'a' <= s[at + 2] <= c'z' or starts_path(s, m.now.string.inside, at, n))


cdef int read_string(Mender* m, const char_t* s, Py_ssize_t n) except -1:
    cdef uint32_t mark = m.now.string.mark, other = mark, curly = mark
    if mark == <uint32_t>LEFT_SINGLE:
        other, curly = c"'", RIGHT_SINGLE
    elif mark > 127:
        curly = RIGHT_DOUBLE
    cdef Py_ssize_t at
    while m.now.stage == STAGE_IN_STRING:
        if mark == c'"':
            at = find_in_string(s, m.now.at, n)
        else:
            at = fp_find(s, sizeof(char_t), m.now.at, n, c'"', c'\\', other, curly, True)
        if not m.final and at > m.now.at:  # keep this much, whatever becomes of the special character
            m.now.at = at
            break
        m.now.at = at + 1
        if at == n:
            m.starved = True
            m.now.at, m.now.stage = n, STAGE_CUT_OFF
            if m.now.string.has_lone_quote and s[skip_space_back(s, 1, n) - 1] == closer_at(m, 1):
                fail(m, FAULT_STRING_END, m.now.string.inside - 1)  # the reply is whole, but for that quote
        elif is_plain_escape(m, s, at, n):
            m.now.at = at + 2
        elif s[at] == c'\\':
            take_backslash(m, s, at, n)
        elif s[at] < c' ':
            take_control(m, s, at, n)
        else:
            take_quote(m, s, at, n)
        if not m.final:
            break
    return 0
