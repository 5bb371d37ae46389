"""Where does this string end? A quote closes it if what follows continues the structure around it.

The evidence must outweigh the string's own state: any will do outside an inner quotation, strong evidence inside one,
and only a new line of structure inside both a quotation and the string's own brackets (JSON or code within a string).
A string never swallows what looks like the next member: either its closing quote is missing, or it is unclear.

Each question uses the bounded lookahead, and the string's brackets are counted once, when first needed.
"""

from libc.stdint cimport uint32_t

from .lookahead cimport (
    LEFT_DOUBLE, LOW_DOUBLE, NEXT_BARE_MEMBER, NEXT_CLOSER, NEXT_COMMA, NEXT_ELLIPSIS, NEXT_END, NEXT_FRAME,
    NEXT_MEMBER, NEXT_OTHER, NEXT_VALUE, RIGHT_DOUBLE, TAIL_MORE_STRING, Gap, Next, after_quoted_key, closer_at,
    gap_at, is_frame, is_quote, plain, tail_of, what_is,
)
from .mending cimport END_OF_TEXT, IN_DOUBLED_OBJECT, LOOKAHEAD, Mender, OpenString, in_object, look
from .text cimport (
    after_word, char_t, is_alnum, is_digit, is_identifier_part, is_space, peek, skip_space, skip_space_back,
)

cdef enum:
    LONGEST_KEY = 64

cdef enum Evidence:
    EVIDENCE_AGAINST
    EVIDENCE_NONE
    EVIDENCE_WEAK
    EVIDENCE_STRONG
    EVIDENCE_SURE


cdef bint IS_COUNTED[128]
IS_COUNTED[:] = [chr(code) in "{[()]}`" for code in range(128)]


cdef void count_to(Mender* m, const char_t* s, Py_ssize_t end) noexcept:
    cdef OpenString* string = &m.now.string
    cdef Py_ssize_t at
    cdef uint32_t ch
    if m.starved and not m.final:  # the step will be taken back, and its count with it
        return
    for at in range(string.counted_to, end):
        ch = s[at]
        if ch < 128 and not IS_COUNTED[ch]:
            continue
        if ch in (c'{', c'[', c'('):
            string.brackets += 1
        elif ch in (c'}', c']', c')'):
            string.has_stray_closer |= not string.brackets and ch != c')' and s[at - 1] != c'\\'
            string.brackets -= string.brackets > 0
        elif ch == c'`':
            string.in_fence ^= at >= string.inside + 2 and s[at - 1] == s[at - 2] == ch != s[at - 3]
        elif ch in (LEFT_DOUBLE, LOW_DOUBLE, RIGHT_DOUBLE):
            string.in_curly_quotes = ch == <uint32_t>LOW_DOUBLE or (
                ch == <uint32_t>LEFT_DOUBLE and not string.in_curly_quotes)
    string.counted_to = max(end, string.counted_to)


cdef inline bint is_nested(Mender* m, const char_t* s, Py_ssize_t at) noexcept:
    count_to(m, s, at)
    return m.now.string.brackets or m.now.string.in_fence


cdef Evidence after_closers(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n, bint must_end) noexcept:
    """Whether the closing brackets here are followed by more of the structure, or end it."""
    cdef int depth = m.now.depth
    cdef Gap gap = Gap(at, False, True)
    cdef Next following
    while plain(look(m, s, at, n)) in (c'}', c']', closer_at(m, depth)):
        depth -= 1
        at += 1 + (m.containers[depth] == IN_DOUBLED_OBJECT and look(m, s, at + 1, n) == c'}')
        if depth == 0 and not must_end:
            return EVIDENCE_AGAINST if tail_of(m, s, at, n) == TAIL_MORE_STRING else EVIDENCE_STRONG
        gap = gap_at(m, s, at, n, LOOKAHEAD)
        at = gap.end
        if depth == 0:
            return EVIDENCE_STRONG if what_is(m, s, at, n) in (NEXT_END, NEXT_FRAME) else EVIDENCE_NONE
    following = what_is(m, s, at, n)
    if following == NEXT_COMMA:
        following = what_is(m, s, gap_at(m, s, at + 1, n, LOOKAHEAD).end, n)
    elif following in (NEXT_VALUE, NEXT_BARE_MEMBER) and not gap.has_line_break and s[at] != c'{':
        return EVIDENCE_NONE
    return EVIDENCE_NONE if following == NEXT_OTHER else EVIDENCE_STRONG


cdef bint comment_ends_string(const char_t* s, Py_ssize_t at, Py_ssize_t end) noexcept:
    """A would-be comment whose first line has an odd quote, or ends as a member does, is the rest of the string.

    So is one with any quote, if no space parts it from the quote before it.
    """
    cdef bint odd = False, has_quote = False, is_glued = s[at] in (c'#', c'/')
    at = skip_space(s, at + (s[at] == c','), end)
    cdef Py_ssize_t last = at
    while at < end and s[at] != c'\n':
        has_quote |= s[at] == c'"'
        odd ^= s[at] == c'"' and not (is_digit(s[at - 1]) and peek(s, at + 1, end) == c' ')
        last = last if is_space(s[at]) else at
        at += 1
    return odd or (is_glued and has_quote) or (last < end and s[last] == c',' and s[last - 1] == c'"')


cdef Evidence evidence_at(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept:
    cdef OpenString* string = &m.now.string
    cdef Py_ssize_t reach = 0 if string.in_quotation else LOOKAHEAD  # `#` and `//` in quoted code are its own
    cdef Gap gap = gap_at(m, s, at, n, reach)
    cdef bint comma = False, new_line = gap.has_line_break, is_plain = gap.is_plain
    cdef Evidence evidence = EVIDENCE_WEAK
    cdef Next following = what_is(m, s, gap.end, n)
    while following == NEXT_COMMA and gap.end < at + LOOKAHEAD:
        gap = gap_at(m, s, gap.end + 1, n, reach)
        comma, new_line, is_plain = True, new_line or gap.has_line_break, is_plain and gap.is_plain
        following = what_is(m, s, gap.end, n)
    if not is_plain and comment_ends_string(s, at, gap.end):
        return EVIDENCE_NONE
    if following == NEXT_END:
        return EVIDENCE_SURE
    if following == NEXT_CLOSER:
        evidence = after_closers(m, s, gap.end, n, False)
    elif following == NEXT_FRAME:
        return EVIDENCE_NONE if is_nested(m, s, at) or not ends_line_of(m, s, gap.end, n) else EVIDENCE_WEAK
    elif following == NEXT_OTHER or not (
            comma or new_line or (following in (NEXT_MEMBER, NEXT_BARE_MEMBER) and gap.end > at)):
        return EVIDENCE_NONE
    elif not in_object(m, m.now.depth):
        if following == NEXT_BARE_MEMBER:
            return EVIDENCE_NONE
    elif following == NEXT_MEMBER:
        evidence = EVIDENCE_STRONG if comma or new_line else EVIDENCE_WEAK
    elif following == NEXT_BARE_MEMBER and m.now.has_bare_key:
        evidence = EVIDENCE_STRONG if new_line and comma else EVIDENCE_WEAK
    elif following != NEXT_ELLIPSIS and not (comma and is_cut_key(m, s, gap.end, n)):
        return EVIDENCE_NONE
    return EVIDENCE_SURE if evidence >= EVIDENCE_WEAK and new_line and not string.has_line_break else evidence


cdef inline bint ends_line_of(Mender* m, const char_t* s, Py_ssize_t frame, Py_ssize_t n) noexcept:
    """A closing tag with a quote later on its line is markup inside the string."""
    cdef Py_ssize_t at = frame
    while at < frame + LOOKAHEAD and look(m, s, at, n) not in (c'\n', c'"', END_OF_TEXT):
        at += 1
    return at == n or s[at] == c'\n'


cdef inline bint is_cut_key(Mender* m, const char_t* s, Py_ssize_t start, Py_ssize_t n) noexcept:
    """A quoted key that the text ends in, or that is too long to look past."""
    cdef Py_ssize_t at = start + 1, stop = min(n, start + LOOKAHEAD)
    while at < stop and s[at] not in (s[start], c'\n'):
        at += 1 + (s[at] == c'\\')
    return is_quote(s[start]) and (at >= stop or skip_space(s, at + 1, n) == n)


cdef bint structure_follows(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept:
    return evidence_at(m, s, at, n) >= EVIDENCE_WEAK


cdef inline bint precedes_quotation(uint32_t ch) noexcept:
    return is_space(ch) or plain(ch) in (c'(', c'[', c'{', c'=', c':', c',', c'>', c'*', c'`', c'/', 0x2014, 0xFF08)


cdef inline bint follows_opening(uint32_t ch) noexcept:
    return is_alnum(ch) or ch in (c'{', c'[', c'<', c'$', c'%', c'#', c'@', c'_', 0x300A, 0x300C, 0x3010)


cdef Verdict judge_in_key(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept:
    cdef OpenString* string = &m.now.string
    cdef uint32_t following = plain(look(m, s, gap_at(m, s, at + 1, n, LOOKAHEAD).end, n))
    if following in (c':', END_OF_TEXT):
        return QUOTE_UNCLEAR if string.in_quotation else QUOTE_CLOSES
    if string.in_quotation:
        string.in_quotation = False
    elif s[skip_space_back(s, string.inside, at) - 1] == c':':
        return QUOTE_STARTS_NEXT
    elif is_alnum(s[at + 1]) and s[skip_space_back(s, string.inside, at) - 1] != c',':
        string.in_quotation = s[at] == c'"'
    else:
        return QUOTE_CLOSES
    return QUOTE_INNER


cdef bint follows_other_key(Mender* m, const char_t* s, Py_ssize_t end) noexcept:
    """After a comma, a key and its colon, where the key is in single quotes, or bare like the value's other keys."""
    cdef Py_ssize_t at = end - 1, floor = max(m.now.string.inside, end - LONGEST_KEY)
    if at <= floor or s[at] != c':' or m.now.string.mark != c'"':
        return False
    cdef bint is_quoted = s[at - 1] == c"'"
    at -= is_quoted
    while at > floor and is_identifier_part(s[at - 1]):
        at -= 1
    at -= is_quoted and at > floor
    return (is_quoted or m.now.has_bare_key) and s[skip_space_back(s, floor, at) - 1] == c','


cdef Verdict judge_as_next(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept:
    """Whether the quote stands where the next key or element would start."""
    cdef OpenString* string = &m.now.string
    cdef Py_ssize_t value, previous = skip_space_back(s, string.inside, at), index = previous
    while index < at and s[index] != c'\n':
        index += 1
    cdef bint new_line = index < at, comma = plain(s[previous - 1]) == c','
    if follows_other_key(m, s, previous) and not is_nested(m, s, at):
        return QUOTE_UNCLEAR
    if not (comma or new_line or (string.has_lone_quote and in_object(m, m.now.depth))) or is_nested(m, s, at):
        return QUOTE_INNER
    if not in_object(m, m.now.depth):
        string.passed_boundary = True
        return QUOTE_STARTS_NEXT if comma and new_line and not string.has_inner_quote else QUOTE_INNER
    value = after_quoted_key(m, s, at, n)
    if not value or what_is(m, s, skip_space(s, value, n), n) != NEXT_VALUE:
        return QUOTE_INNER
    if string.has_lone_quote or (string.has_inner_quote and (not new_line or s[string.inside] == s[at])):
        return QUOTE_UNCLEAR
    return QUOTE_STARTS_NEXT


cdef inline bint joins_strings(Mender* m, const char_t* s, Py_ssize_t after, Py_ssize_t n) noexcept:
    cdef Py_ssize_t plus = skip_space(s, after, n)
    if look(m, s, plus, n) != c'+':
        return False
    return skip_space(s, plus + 1, n) > after + 1 and look(m, s, skip_space(s, plus + 1, n), n) == s[after - 1]


cdef bint closes_though_unexpected(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept:
    """An empty string, one of two items with no comma between, or a quote before a line break that is written out."""
    cdef uint32_t after = look(m, s, at + 1, n)
    cdef bint had_escaped_gap = m.now.has_escaped_gap
    if at == m.now.string.inside and after == c',':
        return True
    if after == c' ' and not in_object(m, m.now.depth) and not is_space(s[at - 1]):
        return look(m, s, skip_space(s, at + 1, n), n) == s[at] and not is_nested(m, s, at)
    if had_escaped_gap or look(m, s, at + 1 + (after == c','), n) != c'\\' or m.now.string.has_inner_quote or (
            at == m.now.string.inside):
        return False
    m.now.has_escaped_gap = True
    m.now.has_escaped_gap = evidence_at(m, s, at + 1, n) >= EVIDENCE_STRONG
    return m.now.has_escaped_gap


cdef Verdict judge_unpaired(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n, Evidence evidence) noexcept:
    """A quote that no structure follows and that ends no inner quotation."""
    cdef OpenString* string = &m.now.string
    cdef uint32_t before = s[at - 1], after = look(m, s, at + 1, n)
    cdef Verdict verdict = judge_as_next(m, s, at, n)
    if verdict != QUOTE_INNER:
        return verdict
    if (joins_strings(m, s, at + 1, n) or (after == c',' and gap_at(m, s, at + 2, n, 0).has_line_break)) and (
            not is_nested(m, s, at)):
        return QUOTE_CLOSES
    if evidence != EVIDENCE_AGAINST and closes_though_unexpected(m, s, at, n):
        return QUOTE_CLOSES
    if at == string.inside or precedes_quotation(before) or follows_opening(after) or after == s[at] or (
            before == s[at] and s[at - 2] != c'\\'):
        string.in_quotation = s[at] == c'"' or not is_alnum(before)  # not an apostrophe
        return QUOTE_INNER
    count_to(m, s, at)
    if string.in_curly_quotes or string.odd_escaped_quotes or evidence == EVIDENCE_AGAINST:
        string.in_curly_quotes = string.odd_escaped_quotes = False
        return QUOTE_INNER
    cdef Gap gap = gap_at(m, s, at + 1, n, 0)
    cdef uint32_t following = plain(look(m, s, gap.end, n))
    if following in (c'{', c'[') and gap.end > at + 1 and not in_object(m, m.now.depth):
        return QUOTE_CLOSES
    if following == s[at] or following == c':' or (
            not string.brackets and (gap.has_line_break or following in (c',', c'}', c']'))
            and not (is_digit(before) and following == c',' and in_object(m, m.now.depth) and not gap.has_line_break
                     and what_is(m, s, skip_space(s, gap.end + 1, n), n) == NEXT_OTHER)):
        return QUOTE_CLOSES
    string.has_lone_quote = True
    return QUOTE_INNER


cdef Verdict judge_quote(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept:
    cdef OpenString* string = &m.now.string
    if string.is_key:
        return judge_in_key(m, s, at, n)
    cdef Py_ssize_t following
    cdef bint starts_quoted
    cdef Evidence evidence = evidence_at(m, s, at + 1, n)
    if evidence < EVIDENCE_WEAK and s[at - 1] == s[at + 1] != s[at] and s[at - 1] in (c"'", c'`'):
        return QUOTE_INNER  # the character itself, quoted
    if not string.in_quotation:
        return QUOTE_CLOSES if evidence >= EVIDENCE_WEAK else judge_unpaired(m, s, at, n, evidence)
    if evidence == EVIDENCE_SURE or (evidence == EVIDENCE_STRONG and not is_nested(m, s, at)):
        # This quote could as well end the quotation, in a string that holds lines of JSON or a list.
        following, starts_quoted = skip_space(s, at + 1, n), s[string.inside] == s[at]
        if look(m, s, following, n) in (c'}', c']'):
            if (string.has_line_break or starts_quoted) and (
                    after_closers(m, s, following, n, True) != EVIDENCE_STRONG):
                return QUOTE_UNCLEAR
        elif following < n and (starts_quoted or not (in_object(m, m.now.depth) or s[at + 1] == c',')):
            return QUOTE_UNCLEAR
        return QUOTE_UNCLEAR if string.passed_boundary and evidence != EVIDENCE_SURE else QUOTE_CLOSES
    string.passed_boundary |= evidence == EVIDENCE_WEAK and not in_object(m, m.now.depth)
    if is_space(s[at - 1]) and is_alnum(look(m, s, at + 1, n)):
        string.has_lone_quote = True
        return judge_as_next(m, s, at, n)
    if s[at] == c'"' or not (is_alnum(s[at - 1]) and is_alnum(look(m, s, at + 1, n))):
        string.in_quotation = False
    return QUOTE_INNER


cdef Py_ssize_t end_before_closers(Mender* m, const char_t* s, Py_ssize_t line_break, Py_ssize_t n) noexcept:
    """Where a string without a closing quote ends, if brackets that it did not open stand at a line break; else 0."""
    cdef OpenString* string = &m.now.string
    cdef Py_ssize_t end, closers = skip_space(s, line_break, n)
    if look(m, s, closers, n) != closer_at(m, m.now.depth):
        if closers == n or not is_frame(m, s, closers, n):
            return 0
        closers = skip_space_back(s, string.inside, line_break)
        for depth in range(1, m.now.depth + 1):
            closers = skip_space_back(s, string.inside, closers) - 1
            if closers < string.inside or s[closers] != closer_at(m, depth):
                return 0
    end = skip_space_back(s, string.inside, closers)
    if string.counted_to > closers or is_nested(m, s, end):
        return 0
    return end if after_closers(m, s, closers, n, True) == EVIDENCE_STRONG else 0


cdef bint next_block_starts(Mender* m, const char_t* s, Py_ssize_t line_break, Py_ssize_t n) noexcept:
    """A closing fence and then a json fence: the model gave the string up and started again."""
    cdef Py_ssize_t at = skip_space(s, line_break, n)
    if look(m, s, at, n) != c'`' or not is_frame(m, s, at, n):
        return False
    count_to(m, s, line_break)
    at = skip_space(s, at + 3, n)
    look(m, s, at + 6, n)
    return not m.now.string.in_fence and after_word(s, at, n, b"```json")


cdef bint next_bare_member_starts(Mender* m, const char_t* s, Py_ssize_t line_break, Py_ssize_t n) noexcept:
    """At a string's first line break, after a comma."""
    cdef OpenString* string = &m.now.string
    if string.has_line_break or string.has_inner_quote or not in_object(m, m.now.depth):
        return False
    return s[skip_space_back(s, string.inside, line_break) - 1] == c',' and not is_nested(m, s, line_break) and (
        what_is(m, s, skip_space(s, line_break, n), n) == NEXT_BARE_MEMBER)


cdef Verdict judge_other_quote(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept:
    """The first double quote in a string that another mark opened may have been meant to close it."""
    cdef OpenString* string = &m.now.string
    cdef bint is_first = not string.has_other_quote
    string.has_other_quote = True
    if is_first and at > string.inside and look(m, s, at + 1, n) == c',' and not is_nested(m, s, at) and (
            look(m, s, skip_space(s, at + 2, n), n) == c'"' and after_quoted_key(m, s, skip_space(s, at + 2, n), n)):
        return QUOTE_UNCLEAR
    return QUOTE_INNER
