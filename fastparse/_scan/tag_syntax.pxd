# What one tag looks like: `<name attributes>`, `<name=value>`, `<name/>` or `</name>`.
#
# A bare value holds no quote and no `<`. Each quote therefore moves every attempt at a tag that is under way into a
# different state, so at most three attempts read any character: linear, whatever the text holds.

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from .text cimport (
    NOWHERE, Span, char_at, char_t, data_of, find, folded, is_alnum, is_letter, is_space, length_of, skip_blanks,
    skip_space, width_of,
)

cdef enum TagKind:
    TAG_NONE
    TAG_CUT_OFF     # the text ends before it is known
    TAG_OPENER
    TAG_CLOSER
    TAG_EMPTY
    TAG_CDATA
    TAG_COMMENT
    TAG_THOUGHTS    # reasoning that was cut out
    TAG_BREAK       # a `<!--` that never ends

cdef struct Tag:
    Py_ssize_t start
    Py_ssize_t end
    Span name
    TagKind kind
    bint has_bare_word

cdef struct Attribute:
    Span name
    Span value      # at NOWHERE if it has none
    Py_ssize_t end


cdef inline bint starts_name(uint32_t ch) noexcept nogil:
    return is_letter(ch) or ch == c'_'


cdef inline Py_ssize_t name_end(const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept nogil:
    cdef uint32_t ch
    while at < n:
        ch = s[at]
        if ch < 128:
            if not (0x07FFFFFE87FFFFFEULL if ch & 64 else 0x07FF600000000000ULL) >> (ch & 63) & 1:  # [A-Za-z_0-9.:-]
                break
        elif not (is_alnum(ch) or (0x300 <= ch < 0x1680)):  # the alphabets whose vowels are combining marks
            break
        at += 1
    return at


cdef inline bint same_name(const char_t* s, Span one, Span other) noexcept nogil:
    cdef Py_ssize_t offset, length = one.end - one.start
    if length != other.end - other.start:
        return False
    for offset in range(length):
        if s[one.start + offset] != s[other.start + offset] and (
                folded(s[one.start + offset]) != folded(s[other.start + offset])):
            return False
    return True


cdef inline bint spells_name(const char_t* s, Span name, str lower_case) noexcept:
    cdef Py_ssize_t offset = 0, length = length_of(lower_case)
    if name.end - name.start != length:
        return False
    cdef const uint8_t* letters = <const uint8_t*>data_of(lower_case)
    if width_of(lower_case) == 1:
        while offset < length and s[name.start + offset] == letters[offset]:  # as most are: in lower case already
            offset += 1
    while offset < length and folded(s[name.start + offset]) == char_at(lower_case, offset):
        offset += 1
    return offset == length


cdef inline uint64_t name_hash(const char_t* s, Span name, uint64_t seed) noexcept nogil:
    cdef Py_ssize_t at
    for at in range(name.start, name.end):
        seed = (seed ^ (seed >> 29) ^ folded(s[at])) * 0x9E3779B97F4A7C15ULL
    return seed >> 32


cdef inline bint ends_value(const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept nogil:
    """After a backslash and a quote, as in `dir="C:\\"`: the end of the tag, or the next attribute."""
    cdef Py_ssize_t following = skip_space(s, at, n)
    if following > at:
        following = name_end(s, following, n)
    return following < n and s[following] in (c'>', c'/', c'=')


cdef inline Py_ssize_t next_attribute(const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept nogil:
    return skip_space(s, at + (at < n and s[at] == c',' and s[at - 1] in (c'"', c"'")), n)


cdef inline bint starts_attribute(uint32_t ch) noexcept nogil:
    return is_alnum(ch) or ch == c'_'


cdef inline Attribute read_attribute(const char_t* s, Span name, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t start, at = skip_space(s, name.end, n)
    if at == n or s[at] != c'=':
        return Attribute(name, Span(NOWHERE, NOWHERE), name.end)
    start = at = skip_space(s, at + 1, n)
    if at < n and s[at] in (c'"', c"'"):
        at = find(s, at + 1, n, s[start])
        while at < n and s[at - 1] == c'\\' and not ends_value(s, at + 1, n):
            at = find(s, at + 1, n, s[start])
        return Attribute(name, Span(start + 1, at), min(at + 1, n))
    if at < n and s[at] == <uint32_t>0x201C:
        while at < n and s[at] not in (0x201D, c'<', c'>'):
            at += 1
        return Attribute(name, Span(start + 1, at), at + (at < n and s[at] > 127))
    while at < n and not (is_space(s[at]) or s[at] in (c'<', c'>', c'"', c"'")):
        at += 1
    if start < at - 1 and at < n and s[at] == c'>' and s[at - 1] == c'/':
        at -= 1
    return Attribute(name, Span(start, at), at)


cdef inline Tag read_tag(const char_t* s, Py_ssize_t start, Py_ssize_t n) noexcept nogil:
    cdef bint closer = start + 1 < n and s[start + 1] == c'/'
    cdef Py_ssize_t at = skip_blanks(s, start + 2, n) if closer else start + 1
    cdef Tag tag = Tag(start, n, Span(at, at), TAG_NONE, False)
    cdef Attribute attribute
    if at < n and not starts_name(s[at]):
        return tag
    at = tag.name.end = name_end(s, at, n)
    if at < n and s[at] != c'>':
        if s[at] == c'=':
            at = read_attribute(s, tag.name, n).end
        at = skip_space(s, at, n)
        while not closer and at < n and starts_attribute(s[at]):
            attribute = read_attribute(s, Span(at, name_end(s, at, n)), n)
            tag.has_bare_word |= attribute.value.start == NOWHERE
            at = next_attribute(s, attribute.end, n)
    cdef bint empty = at < n and s[at] == c'/' and not closer
    at += empty
    if at >= n:
        tag.kind = TAG_CUT_OFF
    elif s[at] == c'>':
        tag.kind = TAG_CLOSER if closer else TAG_EMPTY if empty else TAG_OPENER
        tag.end = at + 1
    return tag


cdef dict attributes_of(object text, Span name, Py_ssize_t end)
