from cpython.ref cimport PyObject
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from .text cimport (
    Span, ascii_letters, char_at, char_t, data_of, eight, folded, fp_eight, is_letter, length_of, same_ascii, width_of,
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

cdef struct Key:  # a name to look for
    PyObject* lower_case  # its owner must outlive the key
    Py_ssize_t length
    uint64_t head         # the first eight characters


cdef Tag rest_of_tag(const char_t* s, Py_ssize_t start, Span name, Py_ssize_t n) noexcept nogil
cdef dict attributes_of(object text, Span name, Py_ssize_t end)


cdef inline bint starts_name(uint32_t ch) noexcept nogil:
    return is_letter(ch) or ch == c'_'


cdef inline bint same_name(const char_t* s, Span one, Span other) noexcept nogil:
    cdef Py_ssize_t offset, length = one.end - one.start, end = max(one.end, other.end)
    if length != other.end - other.start:
        return False
    for offset in range(same_ascii(eight(s, one.start, end), eight(s, other.start, end)) if length else 0, length):
        if s[one.start + offset] != s[other.start + offset] and (
                folded(s[one.start + offset]) != folded(s[other.start + offset])):
            return False
    return True


cdef inline Key key_of(str lower_case) noexcept:
    cdef Key key = Key(<PyObject*>lower_case, length_of(lower_case), 0)
    if key.length:
        key.head = fp_eight(data_of(lower_case), width_of(lower_case), 0, key.length)
    return key


cdef inline bint spells_name(const char_t* s, Span name, const Key* key, Py_ssize_t n) noexcept:
    if name.end - name.start != key.length or not key.length:
        return False
    cdef Py_ssize_t offset = same_ascii(eight(s, name.start, n), key.head)
    while offset < key.length and folded(s[name.start + offset]) == char_at(<object>key.lower_case, offset):
        offset += 1
    return offset >= key.length


cdef inline bint is_named(object text, Span name, const Key* key) noexcept:
    """Reads nothing after the name: a stream's text is longer than what it was fed."""
    if width_of(text) == 1:
        return spells_name(<const uint8_t*>data_of(text), name, key, name.end)
    if width_of(text) == 2:
        return spells_name(<const uint16_t*>data_of(text), name, key, name.end)
    return spells_name(<const uint32_t*>data_of(text), name, key, name.end)


cdef inline uint64_t name_hash(const char_t* s, Span name, uint64_t seed) noexcept nogil:
    cdef Py_ssize_t at
    for at in range(name.start, name.end):
        seed = (seed ^ (seed >> 29) ^ folded(s[at])) * 0x9E3779B97F4A7C15ULL
    return seed >> 32


cdef inline Tag read_tag(const char_t* s, Py_ssize_t start, Py_ssize_t n) noexcept nogil:
    cdef bint closer = start + 1 < n and s[start + 1] == c'/'
    cdef Py_ssize_t at = start + 1 + closer
    cdef Span name = Span(at, at + (ascii_letters(eight(s, at, n)) if at < n else 0))
    if at < name.end < n and s[name.end] == c'>':
        return Tag(start, name.end + 1, name, TAG_CLOSER if closer else TAG_OPENER, False)
    return rest_of_tag(s, start, name, n)
