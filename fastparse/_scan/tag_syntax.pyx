"""What one tag looks like: `<name attributes>`, `<name=value>`, `<name/>` or `</name>`. `read_tag` is in the .pxd.

A bare value holds no quote and no `<`. Each quote therefore moves every attempt at a tag that is under way into a
different state, so at most three attempts read any character: linear, whatever the text holds.
"""

from libc.stdint cimport uint8_t, uint16_t, uint32_t

from .text cimport (
    NOWHERE, Span, ascii_letters, char_t, choose_vector_level, data_of, eight, find, is_alnum, is_space, peek,
    skip_blanks, skip_space, substring, width_of,
)

choose_vector_level()

cdef struct Attribute:
    Span name
    Span value      # at NOWHERE if it has none
    Py_ssize_t end


cdef inline Py_ssize_t name_end(const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept nogil:
    cdef uint32_t ch
    while at < n:
        at += ascii_letters(eight(s, at, n))
        ch = peek(s, at, n)
        if ch < 128:
            if not (0x07FFFFFE87FFFFFEULL if ch & 64 else 0x07FF600000000000ULL) >> (ch & 63) & 1:  # [A-Za-z_0-9.:-]
                break
        elif not (is_alnum(ch) or (0x300 <= ch < 0x1680)):  # the alphabets whose vowels are combining marks
            break
        at += 1
    return at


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


cdef Tag rest_of_tag(const char_t* s, Py_ssize_t start, Span name, Py_ssize_t n) noexcept nogil:
    """`name` holds the letters that `read_tag` has passed."""
    cdef bint closer = name.start == start + 2
    if closer and name.start == name.end:
        name.start = name.end = skip_blanks(s, name.start, n)
    cdef Tag tag = Tag(start, n, name, TAG_NONE, False)
    cdef Attribute attribute
    if name.start < n and not starts_name(s[name.start]):
        return tag
    cdef Py_ssize_t at = name_end(s, name.end, n)
    tag.name.end = at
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


cdef dict read_attributes(object text, const char_t* s, Span name, Py_ssize_t end):
    cdef dict attributes = {}
    cdef Attribute found
    cdef Py_ssize_t at = name.start if s[name.end] == c'=' else skip_space(s, name.end, end)
    while starts_attribute(s[at]):
        found = read_attribute(s, Span(at, name_end(s, at, end)), end)
        value = "" if found.value.start == NOWHERE else substring(text, found.value.start, found.value.end)
        attributes.setdefault(substring(text, found.name.start, found.name.end), value)
        at = next_attribute(s, found.end, end)
    return attributes


cdef dict attributes_of(object text, Span name, Py_ssize_t end):
    if width_of(text) == 1:
        return read_attributes(text, <const uint8_t*>data_of(text), name, end)
    if width_of(text) == 2:
        return read_attributes(text, <const uint16_t*>data_of(text), name, end)
    return read_attributes(text, <const uint32_t*>data_of(text), name, end)
