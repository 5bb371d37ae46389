"""The repairer: reads one broken value and lists the edits that make it JSON. docs/json.md gives its rules.

It is a state machine over the value's structure; strings.pyx and bare.pyx read the leaves. Edits only add, remove or
replace syntax, in order of offset. Valid JSON gets none, apart from LaTeX that would decode to a control character.

With `final` false it stops before the first step whose lookahead reaches the end of the text, and a later call goes
on from there. Each step consumes a character and looks a bounded way ahead: O(n).
"""

from libc.stdint cimport uint32_t
from libc.string cimport memset

from .balancer cimport is_json_space
from .bare cimport opens_tuple, read_bare_value
from .lookahead cimport (
    NEXT_BARE_MEMBER, NEXT_END, NEXT_FRAME, NEXT_MEMBER, NEXT_OTHER, NEXT_VALUE,
    TAIL_MORE_MEMBERS, Gap, Next, after_quoted_key, bare_key_end, closer_at, ellipsis_end, filler_end, gap_at, is_frame,
    is_quote, plain, tail_of, what_is,
)
from .mending cimport (
    END_OF_TEXT, FAULT_BRACKET, FAULT_NO_COLON, FAULT_NO_COMMA, FAULT_NO_KEY, FIX_BARE_KEY, FIX_BRACKET, FIX_COMMENT,
    FIX_ELLIPSIS, FIX_EXTRA_COMMA, FIX_FULL_WIDTH, FIX_MISSING_CLOSER, FIX_MISSING_COMMA, FIX_MISSING_QUOTE, FIX_SPACE,
    FIX_TUPLE, FIX_UNLISTED, IN_ARRAY, IN_DOUBLED_OBJECT, IN_OBJECT, IN_PARENTHESES, IN_TUPLE, LOOKAHEAD,
    STAGE_AFTER_VALUE, STAGE_COLON, STAGE_CUT_OFF, STAGE_FIRST, STAGE_IN_STRING, STAGE_KEY, STAGE_TOO_DEEP, STAGE_VALUE,
    STAGE_WHOLE, Container, Kind, Mender, Progress, Stage, edit, end_value, fail, in_object, look,
)
from .strings cimport open_string, read_in_escaped_quotes, read_string
from .text cimport MAX_DEPTH, char_t, line_start, skip_blanks, skip_space, skip_space_back, starts_line


cdef inline const char* closer_text(const Mender* m, int depth) noexcept:
    return b"}" if in_object(m, depth) else b"]"


cdef int mend_gap(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t end, Py_ssize_t n) except -1:
    cdef Py_ssize_t after
    while at < end:
        after = at + 1
        if not is_json_space(s[at]):
            after = filler_end(m, s, at, n, n)
            if s[at] in (c'/', c'#'):
                edit(m, FIX_COMMENT, at, after - at, b"")
            else:
                edit(m, FIX_SPACE, at, after - at, b" ")
        at = after
    return 0


cdef inline Gap gap_from(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept:
    cdef Gap gap = gap_at(m, s, at, n, n)
    if gap.end < n and s[gap.end] == c'\\' and look(m, s, gap.end + 1, n) == c'n' and m.now.stage != STAGE_VALUE:
        m.now.has_escaped_gap = True  # the value was written with `\n` between its tokens
        gap = gap_at(m, s, at, n, n)
    return gap


cdef inline int pass_gap(Mender* m, const char_t* s, Gap gap, Py_ssize_t n) except -1:
    if not gap.is_plain:
        mend_gap(m, s, m.now.at, gap.end, n)
    m.now.at = gap.end
    return 0


cdef inline int take_punctuation(Mender* m, const char_t* s, const char* ascii_form) except -1:
    if s[m.now.at] > 127:
        edit(m, FIX_FULL_WIDTH, m.now.at, 1, ascii_form)
    m.now.at += 1
    return 0


cdef inline int drop(Mender* m, Kind kind, Py_ssize_t end) except -1:
    edit(m, kind, m.now.at, end - m.now.at, b"")
    m.now.at = end
    return 0


cdef int open_container(Mender* m, const char_t* s, Py_ssize_t n) except -1:
    cdef Py_ssize_t at = m.now.at
    cdef Container container = IN_OBJECT if plain(s[at]) == c'{' else IN_ARRAY
    if m.now.depth == MAX_DEPTH:
        m.now.stage = STAGE_TOO_DEEP
        return 0
    take_punctuation(m, s, b"{" if container == IN_OBJECT else b"[")
    if s[at] == c'(':
        container = IN_PARENTHESES
        edit(m, FIX_TUPLE, at, 1, b"[")
    elif s[at] == c'{' and look(m, s, at + 1, n) == c'{':
        container = IN_DOUBLED_OBJECT
        edit(m, FIX_BRACKET, at, 2, b"{")
        m.now.at += 1
    m.containers[m.now.depth] = container
    m.now.depth += 1
    end_value(m, m.now.at)
    m.now.stage = STAGE_FIRST
    return 0


cdef inline int closed_to(Mender* m, int depth, Py_ssize_t end) noexcept:
    m.now.depth = depth
    end_value(m, end)
    if depth == 0:
        m.now.stage = STAGE_WHOLE
    return 0


cdef int close_all(Mender* m, Kind kind, Py_ssize_t at, Py_ssize_t end) except -1:
    """Put every missing closer in the place of s[at:end]."""
    for depth in range(m.now.depth, 0, -1):
        edit(m, kind, at, end - at, closer_text(m, depth))
        at = end
    return closed_to(m, 0, end)


cdef bint goes_on_at(Mender* m, int depth, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept:
    """Whether the text here fits the container at this depth."""
    cdef Next following
    at = gap_at(m, s, at, n, LOOKAHEAD).end
    while depth > 0 and plain(look(m, s, at, n)) == closer_at(m, depth):
        depth -= 1
        at = gap_at(m, s, at + 1, n, LOOKAHEAD).end
    if depth <= 0:
        return False
    if plain(look(m, s, at, n)) == c',':
        at = gap_at(m, s, at + 1, n, LOOKAHEAD).end
    following = what_is(m, s, at, n)
    return following in (NEXT_MEMBER, NEXT_BARE_MEMBER) if in_object(m, depth) else following == NEXT_VALUE


cdef int take_wrong_closer(Mender* m, const char_t* s, Py_ssize_t n) except -1:
    """It stands for the right one, or one is missing before it, or it is doubled: only one of these may fit."""
    cdef Py_ssize_t at = m.now.at, end = at, following = at
    cdef int count = 0, depth = m.now.depth
    cdef uint32_t closer = plain(s[at])
    while count < 2 * MAX_DEPTH and plain(look(m, s, following, n)) in (c'}', c']'):
        count, end = count + 1, following + 1
        following = gap_at(m, s, end, n, 0).end
    if closer_at(m, depth) == c')' or m.now.stage == STAGE_FIRST or m.now.after_bare_value or m.now.has_supplied_closer:
        return fail(m, FAULT_BRACKET, at)
    if what_is(m, s, following, n) in (NEXT_END, NEXT_FRAME, NEXT_OTHER, NEXT_BARE_MEMBER):
        if count >= depth or (count == depth - 1 and plain(s[end - 1]) == closer_at(m, 1)):
            return close_all(m, FIX_BRACKET, at, end)
        return fail(m, FAULT_BRACKET, at)
    cdef bint replaced = goes_on_at(m, depth - 1, s, at + 1, n)
    cdef bint one_missing = depth > 1 and closer == closer_at(m, depth - 1) and goes_on_at(m, depth - 2, s, at + 1, n)
    cdef bint doubled = s[skip_space_back(s, 0, at) - 1] == s[at] and goes_on_at(m, depth, s, at + 1, n)
    if replaced + one_missing + doubled != 1:
        return fail(m, FAULT_BRACKET, at)
    if doubled:
        return drop(m, FIX_BRACKET, at + 1)
    edit(m, FIX_BRACKET, at, replaced, closer_text(m, depth))
    return closed_to(m, depth - 1, at + replaced)


cdef int take_closer(Mender* m, const char_t* s, Py_ssize_t n) except -1:
    cdef Py_ssize_t at = m.now.at
    cdef int depth = m.now.depth, container = m.containers[depth - 1]
    if plain(s[at]) != closer_at(m, depth):
        return take_wrong_closer(m, s, n)
    if container == IN_DOUBLED_OBJECT:
        if look(m, s, at + 1, n) != c'}':
            return fail(m, FAULT_BRACKET, at)
        edit(m, FIX_UNLISTED, at, 2, b"}")
        return closed_to(m, depth - 1, at + 2)
    if container == IN_OBJECT and depth == 1 and m.now.stage != STAGE_FIRST and (
            tail_of(m, s, at + 1, n) == TAIL_MORE_MEMBERS):
        if m.now.doubled_at and m.now.doubled_at != m.now.whole_to - 1:
            return fail(m, FAULT_BRACKET, at)
        return drop(m, FIX_BRACKET, at + 1)
    if container == IN_OBJECT and m.now.stage != STAGE_FIRST and s[m.now.whole_to - 1] == c'}':
        m.now.doubled_at = at
    if container == IN_PARENTHESES and m.now.stage != STAGE_FIRST:
        return fail(m, FAULT_BRACKET, at)
    if s[at] == c')':
        edit(m, FIX_UNLISTED, at, 1, b"]")
    take_punctuation(m, s, closer_text(m, depth))
    return closed_to(m, depth - 1, at + 1)


cdef inline bint is_closer(const Mender* m, uint32_t ch) noexcept:
    return ch in (c'}', c']') or ch == closer_at(m, m.now.depth)


cdef inline bint stops(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept:
    return look(m, s, at, n) == END_OF_TEXT or (s[at] in (c'`', c'~', c'<') and is_frame(m, s, at, n))


cdef inline bint belongs_to_parent(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept:
    """A member in an array that is in an object, or an object among the members of one that is in an array."""
    cdef int container = m.containers[m.now.depth - 1], parent = m.containers[m.now.depth - 2]
    if container == IN_OBJECT:
        return parent == IN_ARRAY and look(m, s, at, n) == c'{'
    return container == IN_ARRAY and parent == IN_OBJECT and look(m, s, at, n) == c'"' and after_quoted_key(m, s, at, n)


cdef int take_comma(Mender* m, const char_t* s, Py_ssize_t n) except -1:
    cdef Py_ssize_t following = gap_from(m, s, m.now.at + 1, n).end
    cdef uint32_t ch = plain(look(m, s, following, n))
    if m.containers[m.now.depth - 1] == IN_PARENTHESES:
        m.containers[m.now.depth - 1] = IN_TUPLE
    if m.now.stage == STAGE_FIRST or ch == c',' or is_closer(m, ch):
        return drop(m, FIX_EXTRA_COMMA, m.now.at + 1)
    if ch in (c'.', 0x2026) and ellipsis_end(m, s, following, n) > following:
        return drop(m, FIX_UNLISTED, m.now.at + 1)
    if m.now.depth > 1 and belongs_to_parent(m, s, following, n):
        m.now.has_supplied_closer = True
        edit(m, FIX_BRACKET, m.now.at, 0, closer_text(m, m.now.depth))
        return closed_to(m, m.now.depth - 1, m.now.at)
    m.now.stage = STAGE_KEY if in_object(m, m.now.depth) else STAGE_VALUE
    return take_punctuation(m, s, b",")


cdef int supply_comma(Mender* m, const char_t* s, Gap gap, Py_ssize_t n) except -1:
    cdef Next following = what_is(m, s, gap.end, n)
    cdef bint fits
    if in_object(m, m.now.depth):
        fits = following == NEXT_MEMBER or (following == NEXT_BARE_MEMBER and gap.end > m.now.at) or (
            gap.has_line_break and is_quote(s[gap.end]))
    else:
        fits = following == NEXT_VALUE and not m.now.after_bare_value and s[gap.end] != c'(' and (
            gap.end > m.now.at or s[gap.end] == c'{')
    if not fits or closer_at(m, m.now.depth) == c')':
        return fail(m, FAULT_NO_COMMA, gap.end)
    m.now.stage = STAGE_KEY if in_object(m, m.now.depth) else STAGE_VALUE
    return edit(m, FIX_MISSING_COMMA, m.now.at, 0, b",")


cdef int read_between(Mender* m, const char_t* s, Gap gap, Py_ssize_t n) except -1:
    """After an opening bracket or a value."""
    cdef uint32_t ch = plain(s[gap.end])
    if ch == c',':
        pass_gap(m, s, gap, n)
        return take_comma(m, s, n)
    if is_closer(m, ch):
        pass_gap(m, s, gap, n)
        return take_closer(m, s, n)
    if ch in (c'.', 0x2026) and ellipsis_end(m, s, gap.end, n) > gap.end:
        pass_gap(m, s, gap, n)
        return drop(m, FIX_ELLIPSIS, ellipsis_end(m, s, gap.end, n))
    if m.now.stage == STAGE_AFTER_VALUE:
        return supply_comma(m, s, gap, n)
    m.now.stage = STAGE_KEY if in_object(m, m.now.depth) else STAGE_VALUE
    return pass_gap(m, s, gap, n)


cdef int read_key(Mender* m, const char_t* s, Py_ssize_t n) except -1:
    cdef Py_ssize_t start = m.now.at
    if is_quote(s[start]):
        return open_string(m, s, start, n, True)
    if s[start] == c'\\' and look(m, s, start + 1, n) == c'"':
        return read_in_escaped_quotes(m, s, n, True)
    m.now.string.mark = 0
    cdef Py_ssize_t end = bare_key_end(m, s, start, n)
    if end == start:
        if m.starved and m.now.has_bare_key:
            m.now.at, m.now.stage = n, STAGE_CUT_OFF
            return 0
        return fail(m, FAULT_NO_KEY, start)
    m.now.stage = STAGE_COLON
    if s[end] == c'"':
        m.now.at = end + 1
        return edit(m, FIX_MISSING_QUOTE, start, 0, b'"')
    m.now.at, m.now.has_bare_key = end, True
    edit(m, FIX_BARE_KEY, start, 0, b'"')
    return edit(m, FIX_UNLISTED, end, 0, b'"')


cdef inline int read_colon(Mender* m, const char_t* s) except -1:
    if plain(s[m.now.at]) != c':':
        return fail(m, FAULT_NO_COLON, m.now.at)
    m.now.contents.has_member |= m.now.string.mark != 0
    m.now.stage = STAGE_VALUE
    return take_punctuation(m, s, b":")


cdef inline int read_value(Mender* m, const char_t* s, Py_ssize_t n) except -1:
    cdef uint32_t ch = plain(s[m.now.at])
    if is_quote(ch) or (ch == c'`' and look(m, s, m.now.at + 1, n) != ch):
        return open_string(m, s, m.now.at, n, False)
    if ch == c'\\' and look(m, s, m.now.at + 1, n) == c'"':
        return read_in_escaped_quotes(m, s, n, False)
    if ch in (c'{', c'[') or (ch == c'(' and opens_tuple(m, s, m.now.at, n)):
        return open_container(m, s, n)
    return read_bare_value(m, s, m.now.at, n)


cdef inline Py_ssize_t indentation_at(const char_t* s, Py_ssize_t floor, Py_ssize_t at) noexcept:
    cdef Py_ssize_t line = line_start(s, floor, at)
    return skip_blanks(s, line, at + 1) - line


cdef bint closes_outermost(Mender* m, const char_t* s) noexcept:
    """Whether the layout shows that the last closer was the outermost, so that the missing one belongs earlier."""
    cdef Py_ssize_t start = m.now.start, last = m.now.at - 1
    if s[last] not in (c'}', c']') or not starts_line(s, start, last):
        return False
    cdef Py_ssize_t outer_level = indentation_at(s, start, skip_space(s, start + 1, last))
    return indentation_at(s, start, last) < outer_level >= indentation_at(s, start, skip_space_back(s, start, last) - 1)


cdef inline int step(Mender* m, const char_t* s, Py_ssize_t n) except -1:
    cdef Stage stage = m.now.stage
    if stage == STAGE_IN_STRING:
        return read_string(m, s, n)
    cdef Gap gap = gap_from(m, s, m.now.at, n)
    if stops(m, s, gap.end, n):
        if stage == STAGE_AFTER_VALUE and gap.end < n and not m.now.after_bare_value:
            if closes_outermost(m, s):
                return fail(m, FAULT_BRACKET, m.now.at - 1)
            m.now.has_doubtful_end = True
            return close_all(m, FIX_MISSING_CLOSER, m.now.at, m.now.at)
        m.now.at, m.now.stage = skip_space_back(s, m.now.at, gap.end), STAGE_CUT_OFF
        return 0
    if stage in (STAGE_FIRST, STAGE_AFTER_VALUE):
        return read_between(m, s, gap, n)
    pass_gap(m, s, gap, n)
    if stage == STAGE_KEY:
        return read_key(m, s, n)
    return read_colon(m, s) if stage == STAGE_COLON else read_value(m, s, n)


cdef int complete(Mender* m, Stage cut_in, Py_ssize_t n) except -1:
    """Close a cut-off value after its last whole part, or inside the string that it was cut in."""
    cdef Py_ssize_t kept = m.now.whole_to, end = m.now.at
    if cut_in == STAGE_IN_STRING:
        end = n
    if cut_in == STAGE_IN_STRING and not m.now.string.is_key:
        edit(m, FIX_UNLISTED, m.now.at, n - m.now.at, b'"')
        kept = n
    else:
        m.now.edit_count = m.now.whole_edits
    close_all(m, FIX_UNLISTED, kept, end)
    m.now.stage = STAGE_CUT_OFF
    return 0


cdef void start_mending(Mender* m, Py_ssize_t start) noexcept:
    memset(&m.now, 0, sizeof(Progress))
    m.now.start = m.now.at = m.now.whole_to = start
    m.now.stage = STAGE_VALUE


cdef int mend(Mender* m, const char_t* s, Py_ssize_t n, bint final) except -1:
    cdef Progress before
    cdef Stage stage = m.now.stage
    m.final = final
    while m.now.stage < STAGE_WHOLE:
        m.starved, stage = False, m.now.stage
        if final:
            step(m, s, n)
            continue
        before = m.now
        step(m, s, n)
        if m.starved:
            m.now = before
            return 0
    return complete(m, stage, n) if m.now.stage == STAGE_CUT_OFF else 0
