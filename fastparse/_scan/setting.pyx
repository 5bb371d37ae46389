"""Is this bracket JSON or prose, and how plainly does the reply present it?

The weaker a value's own signs of being JSON, the better the setting it needs:

    a quoted key and its colon          anywhere; in other code only if it is a valid object
    quoted items, or only bare keys     a sentence, unless it is an index, a link or part of a formula
    numbers, or nothing                 lines of its own, outside a formula
    bare words                          a json fence, or several lines of its own

Both questions read only the white space and a few characters around a bracket.
"""

from libc.stdint cimport uint32_t

from .candidate cimport IN_CODE, IN_SENTENCE, MARKED, NUMBERS_IN_SENTENCE, ON_OWN_LINES, PROSE
from .gil cimport Scan, end_scan, scanned_to, start_scan
from .lookahead cimport is_quote, plain
from .mending cimport FAULT_STRING_END, STAGE_CUT_OFF, STAGE_FAILED, STAGE_WHOLE
from .quoting cimport enter_fence, is_fenced
from .text cimport (
    after_word, char_t, choose_vector_level, find, find_either, is_alnum, is_digit, is_identifier_part, is_letter, peek,
    skip_blanks, skip_blanks_back, skip_space, skip_space_back, starts_line,
)

choose_vector_level()

cdef enum:
    LONGEST_GLANCE = 64
    NEVER = 99  # better than any setting


cdef inline bint follows_json_fence(const char_t* s, Py_ssize_t floor, Py_ssize_t at) noexcept nogil:
    return ends_with(s, floor, skip_space_back(s, floor, at), b"```json", 7)


cdef inline bint is_glued(const Scene* scene, const char_t* s, Py_ssize_t at) noexcept nogil:
    """An index, a subscript, or an argument of a LaTeX command."""
    at -= at > scene.floor + 1 and s[at - 1] == c'['  # `frame[["a", "b"]]`
    return at > scene.floor and (is_identifier_part(s[at - 1]) or s[at - 1] in (c']', c')', c'}', c'^', c'$', c'\\'))


cdef inline bint starts_bare_key(const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t stop = min(n, at + LONGEST_GLANCE)
    while at < stop and (is_alnum(s[at]) or s[at] in (c'_', c'$', c'@', c' ', c'-', c'.', c'"')):
        at += 1
    return at == n or plain(s[at]) == c':'


cdef inline bint holds_only_numbers(const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept nogil:
    n = min(n, at + LONGEST_GLANCE)
    while at < n and s[at] not in (c'"', c"'", c'{', c'[', c']', c'\n'):
        at += 1
    return at < n and s[at] == c']'


cdef inline bint could_open(const Scene* scene, const char_t* s, Py_ssize_t at) noexcept nogil:
    cdef Py_ssize_t n = scene.piece.end, first = skip_space(s, at + 1, n)
    cdef uint32_t ch = peek(s, first, n)
    if at > scene.floor and s[at - 1] == c'\\':
        return False
    if first == n or (is_quote(ch) and s[at] == c'{') or (ch == c'{' and s[at] == c'['):
        return True
    if is_glued(scene, s, at):
        return s[at - 1] == c'n' and follows_json_fence(s, scene.floor, at)
    if ch in (c'/', c'#', c'{', c'>') or is_quote(ch) or ch == 0x200B:
        return True
    if ch == c'\\':
        if peek(s, first + 1, n) == c'"' or (peek(s, first + 1, n) == c'n' and not is_letter(peek(s, first + 2, n))):
            return True
    elif s[at] == c'{':
        if ch in (c'}', c',') or starts_bare_key(s, first, n):
            return True
    elif ch in (c'[', c'(') or (ch | 32) in (c't', c'f', c'n') and (
            after_word(s, first, n, b"true") or after_word(s, first, n, b"false") or after_word(s, first, n, b"null")
            or after_word(s, first, n, b"none")):
        return True
    elif is_digit(ch) or ch in (c'-', c'+', c'.', c']'):
        if scene.wants_list or starts_line(s, scene.floor, at) or not holds_only_numbers(s, first, n) or (
                s[skip_space_back(s, scene.floor, at) - 1] in (c'>', c'`')):
            return True
    return follows_json_fence(s, scene.floor, at)


cdef Py_ssize_t next_opener(Scene* scene, const char_t* s, Py_ssize_t at) noexcept nogil:
    """Pass over text in which no bracket could open a value."""
    cdef Scan scan = start_scan(at)
    at = find_either(s, at, scene.piece.end, c'{', c'[')
    while at < scene.piece.end and not could_open(scene, s, at):
        scanned_to(&scan, at)
        at = find_either(s, at + 1, scene.piece.end, c'{', c'[')
    end_scan(&scan)
    return at


cdef inline bint ends_delimiter(uint32_t ch) noexcept nogil:
    """One of those that are built in, and that an answer can follow."""
    return ch in (c'>', c']', c':', 0x25B7)


cdef inline bint starts_delimiter(uint32_t ch) noexcept nogil:
    return ch in (c'<', c'[', 0x25C1)


cdef Py_ssize_t first_opener(const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept nogil:
    """No bracket before this one could open a value, wherever the thoughts end."""
    cdef Scene scene
    cdef Py_ssize_t before
    cdef Scan scan = start_scan(at)
    at = find_either(s, at, n, c'{', c'[')
    scene.piece, scene.wants_list = Span(0, n), False
    while at < n:
        before = skip_blanks_back(s, 0, at)
        scene.floor = before if before and ends_delimiter(s[before - 1]) else 0
        if could_open(&scene, s, at) or follows_json_fence(s, 0, at) or (
                starts_delimiter(peek(s, skip_space(s, at + 1, n), n))):
            break
        scanned_to(&scan, at)
        at = find_either(s, at + 1, n, c'{', c'[')
    end_scan(&scan)
    return at


cdef struct Surroundings:
    bint in_code
    bint is_marked
    bint in_json_fence
    bint opens_frame     # first in the reply, or in its fence
    bint fills_frame
    bint starts_line
    bint has_own_lines
    bint fills_element
    bint in_formula
    bint follows_colon


cdef inline bint starts_end_mark(const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept nogil:
    """A closing tag, or a model's special token."""
    return at + 1 < n and s[at] == c'<' and s[at + 1] in (c'/', c'|')


cdef inline bint closes_line(const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t stop = min(n, at + 4)
    while at < stop and s[at] in (c',', c'.', c';', c'}', c']', c'`', c'*'):
        at += 1
    at = skip_blanks(s, at, n)
    return peek(s, at, n) == c'\n' or starts_end_mark(s, at, n) or after_word(s, at, n, b"// ")


cdef inline bint in_statement(const char_t* s, Py_ssize_t floor, Py_ssize_t before, Py_ssize_t end,
                              Py_ssize_t n) noexcept nogil:
    """Code without a fence: the value is returned, assigned or passed to a call, and that ends the line."""
    if s[before - 1] == c'(':
        return before - 2 >= floor and is_identifier_part(s[before - 2]) and peek(s, end, n) in (c')', c',')
    if s[before - 1] == c'=':
        return closes_line(s, end, n) and peek(s, end, n) != c'.'
    return ends_with(s, floor, before, b"return", 6) and s[before - 6] == c'r' and starts_line(s, floor, before - 6)


cdef inline Surroundings survey(Scene* scene, const char_t* s, Span span, bint is_whole) noexcept nogil:
    cdef Surroundings around
    cdef Py_ssize_t floor = scene.piece.start, n = scene.piece.end
    cdef Py_ssize_t before = skip_space_back(s, floor, span.start), after = skip_space(s, span.end, n)
    cdef bint fenced = before > floor and is_fenced(&scene.fences, s, span.start, n)
    cdef bint frame_follows = after == n or not is_whole or starts_end_mark(s, after, n) or (
        after + 2 < n and s[after] in (c'`', c'~') and s[after] == s[after + 2])
    cdef uint32_t previous = s[before - 1] if before > floor else 0
    around.opens_frame = before == floor or (fenced and before <= scene.fences.language.end) or (
        ends_with(s, floor, before, b"|>", 2))
    around.follows_colon = plain(previous) == c':'
    around.fills_frame = around.opens_frame and frame_follows
    around.starts_line = around.opens_frame or starts_line(s, floor, span.start)
    around.in_json_fence = fenced and after_word(s, scene.fences.language.start, n, b"json")
    around.is_marked = (around.in_json_fence and (around.starts_line or before == scene.floor)) or (
        previous == c'>' and frame_follows and ends_with(s, floor, before, b"<answer>", 8))
    around.fills_element = previous == c'>' and frame_follows and (after < n or not is_whole)
    around.in_code = not (around.in_json_fence or around.fills_frame or around.fills_element) and (
        fenced or (not around.starts_line and in_statement(s, floor, before, span.end, n)))
    around.has_own_lines = around.fills_frame or ((not is_whole or closes_line(s, span.end, n)) and (
        around.starts_line or find(s, span.start, span.end, c'\n') < span.end))
    around.in_formula = previous in (c'$', c'=') or ends_with(s, floor, before, b"\\[", 2)
    return around


cdef inline int least_setting(const Scene* scene, const Surroundings* around, const char_t* s, Span span,
                              const Progress* read) noexcept nogil:
    """The worst setting in which a value without a quoted key counts."""
    cdef bint is_whole = read.stage == STAGE_WHOLE, is_valid = is_whole and not read.edit_count
    cdef bint several_lines = find(s, span.start, span.end, c'\n') < span.end
    if around.in_json_fence:
        return MARKED if read.contents.has_value or read.has_bare_value or is_valid or not is_whole else NEVER
    if not is_whole and not read.contents.has_value:
        return ON_OWN_LINES if read.stage == STAGE_CUT_OFF and around.opens_frame and not read.has_bare_value else NEVER
    if is_glued(scene, s, span.start) or (is_whole and peek(s, span.end, scene.piece.end) == c'('):
        return NEVER
    if read.has_bare_value or read.stage == STAGE_FAILED:
        if read.has_bare_key and is_whole:
            return ON_OWN_LINES if around.starts_line and (several_lines or around.fills_frame) else NEVER
        return ON_OWN_LINES if read.contents.has_words and around.starts_line else NEVER
    if read.has_bare_key and not (read.contents.has_words or around.follows_colon):
        return ON_OWN_LINES  # or it could be a format field, `{width:10}`
    if read.contents.has_words or read.has_bare_key:
        return ON_OWN_LINES if around.in_formula and (read.has_bare_key or not is_valid) else IN_SENTENCE
    if not (is_valid or read.contents.has_value):
        return NEVER
    if around.fills_frame or around.is_marked:
        return ON_OWN_LINES
    if scene.wants_list and s[span.start] == c'[' and (read.contents.has_value or span.end - span.start == 2):
        return IN_SENTENCE if is_valid or s[span.start + 1] != c'(' else NEVER
    return ON_OWN_LINES if around.starts_line and not around.in_formula and (is_valid or several_lines) else NEVER


cdef Setting setting_of(Scene* scene, const char_t* s, Span span, const Progress* read) noexcept nogil:
    cdef Py_ssize_t before = json_fence_end(s, max(scene.piece.start, scene.floor), span.start)
    if before:
        enter_fence(&scene.fences, before - 7, Span(before - 4, before))  # whatever came before, so skip reading it
        if read.contents.has_member:
            return MARKED
    cdef Surroundings around = survey(scene, s, span, read.stage == STAGE_WHOLE)
    cdef bint has_words = read.contents.has_member or read.contents.has_words or read.has_bare_key
    cdef Setting setting = IN_SENTENCE
    if around.in_code:
        return IN_CODE if read.contents.has_member and read.stage == STAGE_WHOLE and not read.edit_count and (
            s[span.start] == c'{' or (around.has_own_lines and around.starts_line)) else PROSE
    if around.is_marked:
        setting = MARKED
    elif around.has_own_lines or (around.fills_element and has_words):
        setting = ON_OWN_LINES
    if not read.contents.has_member and <int>setting < least_setting(scene, &around, s, span, read):
        # With nothing better in the reply, a value with quotes at its start was surely meant as JSON.
        return IN_CODE if read.stage == STAGE_FAILED and around.opens_frame and (
            s[skip_space(s, span.start + 1, span.end)] == c'"' or read.fault == FAULT_STRING_END) else PROSE
    return NUMBERS_IN_SENTENCE if setting == IN_SENTENCE and not has_words else setting
