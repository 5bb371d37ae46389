"""The short cut for the commonest record: a JSON object in which only an id and a text matter.

It checks the syntax of the whole line but builds no other value. On anything else, valid or not, it gives up, and
the line goes to the decoder and the table of shapes. So it changes no row, with one exception: bytes that are not
UTF-8 go unnoticed in a field that is not read. One pass over the line; a function that gives up returns GIVE_UP.
"""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcmp, memcpy

from fastparse._scan.balancer cimport digits_end, literal_end, number_end, spells
from fastparse._scan.escapes cimport hex_value
from fastparse._scan.sieve cimport GROUPS, add_word, sift
from fastparse._scan.text cimport PyUnicode_New, choose_vector_level, data_of, find, peek

choose_vector_level()


cdef extern from "simd.h" nogil:
    Py_ssize_t copy_plain "fp_copy_plain_1"(char* to, const uint8_t* s, Py_ssize_t at, Py_ssize_t end, bint quoted)
    Py_ssize_t unescape "fp_unescape"(char** to, const uint8_t* s, Py_ssize_t at, Py_ssize_t end, const char* meanings,
                                      uint64_t* high_bits)

cdef enum:
    GIVE_UP = -1
    DEEPEST = 32
    LONGEST_NUMBER = 100
    VECTOR_SLACK = 64

cdef enum:  # what a key is to us; an id's role is ROLE_ID plus its rank
    ROLE_NONE
    ROLE_TELLING
    ROLE_TEXT
    ROLE_ID

cdef char[256] UNESCAPED
cdef uint8_t letter, meaning
for letter, meaning in zip(b'"\\/bfnrt', b'"\\/\b\f\n\r\t'):
    UNESCAPED[letter] = meaning


cdef inline Py_ssize_t skip_space(const uint8_t* s, Py_ssize_t at, Py_ssize_t end) noexcept nogil:
    while at < end and (s[at] == c' ' or s[at] == c'\t' or s[at] == c'\r'):
        at += 1
    return at


cdef inline Py_ssize_t after(const uint8_t* s, Py_ssize_t at, Py_ssize_t end, uint8_t mark) noexcept nogil:
    """Skip a punctuation mark and the space around it."""
    if at < 0:
        return GIVE_UP
    at = skip_space(s, at, end)
    return skip_space(s, at + 1, end) if at < end and s[at] == mark else GIVE_UP


cdef inline Py_ssize_t after_scalar(const uint8_t* s, Py_ssize_t at, Py_ssize_t end) noexcept nogil:
    end = number_end(s, at, end) if s[at] <= c'9' else literal_end(s, at, end)
    return end if at < end <= at + LONGEST_NUMBER else GIVE_UP


cdef inline int escaped_unit(const uint8_t* s, Py_ssize_t at, Py_ssize_t end) noexcept nogil:
    """The UTF-16 unit that a `u` escape stands for; negative if none is here."""
    if end - at < 6 or s[at] != c'\\' or s[at + 1] != c'u':
        return GIVE_UP
    return hex_value(s, at + 2, 4, end)


cdef inline char* put_utf8(char* out, int ch) noexcept nogil:
    cdef int following = (ch >= 0x80) + (ch >= 0x800) + (ch >= 0x10000), at
    out[0] = <char>((0xff80 >> following | ch >> 6 * following) if following else ch)
    for at in range(1, following + 1):
        out[at] = <char>(0x80 | (ch >> 6 * (following - at)) & 63)
    return out + following + 1


@cython.final
@cython.no_gc
@cython.freelist(2)
cdef class FlatRecord:
    pass


@cython.final
cdef class FlatReader:
    """Reads objects that have one of `text_keys` and none of `telling_keys`. An earlier id key outranks a later.

    A text that is an object and quotes one of `telling_words` may be a whole response, so it is not read.
    """

    def __init__(self, text_keys, id_keys, telling_keys, telling_words=()):
        self.telling_words = tuple([f'"{word}"'.encode() for word in telling_words])
        for group, word in enumerate(telling_words):
            add_word(&self.sieve, f'"{word}"'.lower(), 0, group % GROUPS)
        roles = dict.fromkeys(telling_keys, ROLE_TELLING)
        roles.update({key: ROLE_ID + rank for rank, key in enumerate(id_keys)})
        roles.update({key: ROLE_TELLING if key in id_keys else ROLE_TEXT for key in text_keys})
        keys = [(key.encode("utf-8", "surrogatepass"), role) for key, role in roles.items()]
        keys = sorted([(len(key), key, role) for key, role in keys if 0 < len(key) <= LONGEST_KEY])
        if len(keys) > MOST_KEYS:
            raise ValueError("too many keys")
        for index, (length, key, role) in enumerate(keys):
            memcpy(self.keys[index].text, <const char*>key, length)
            self.keys[index].role = role
            self.initials_by_length[length] |= <uint64_t>1 << (self.keys[index].text[0] & 63)
            for longer in range(length + 1, LONGEST_KEY + 2):
                self.first_of_length[longer] = index + 1

    def __dealloc__(self):
        PyMem_Free(self.unescaped)

    cdef FlatRecord read(self, const uint8_t* s, Py_ssize_t at, Py_ssize_t end):
        """The record on the line that starts here, whose end is then `line_end`."""
        cdef FlatRecord record = FlatRecord.__new__(FlatRecord)
        cdef Py_ssize_t role, id_role = 0, start
        cdef void* larger
        if end - at + VECTOR_SLACK > self.capacity:
            larger = PyMem_Realloc(self.unescaped, end - at + VECTOR_SLACK)
            if larger == NULL:
                raise MemoryError
            self.unescaped, self.capacity = <char*>larger, end - at + VECTOR_SLACK
        at = after(s, at, end, c'{')
        while at >= 0:
            start = after(s, self.string(s, at, end), end, c':')
            if start < 0 or (role := self.role_of()) == ROLE_TELLING:
                return None
            at = self.value(s, start, end, 0)
            if at < 0:
                return None
            if role == ROLE_TEXT:
                if record.text is not None or s[start] != c'"' or (text := self.decoded()) is None:
                    return None
                if self.unescaped[0] == c'{' and self.quotes_a_telling_word():
                    return None
                record.text = text
            elif role != ROLE_NONE and (not id_role or role <= id_role):
                id_role = role
                if s[start] == c'"':
                    record.id = self.decoded()
                else:
                    record.id = int(s[start:at]) if digits_end(s, start + (s[start] == c'-'), at) == at else None
                if record.id is None:
                    return None
            self.line_end = after(s, at, end, c'}')
            if self.line_end >= 0:
                return record if record.text is not None and peek(s, self.line_end, end) == c'\n' else None
            at = after(s, at, end, c',')
        return None

    cdef bint quotes_a_telling_word(self) noexcept:
        cdef const uint8_t* s = <const uint8_t*>self.unescaped
        cdef Py_ssize_t at = 0, end = self.size
        while (at := sift(s, at + 1, end, &self.sieve)) < end and (at := find(s, at, end, c'"')) < end:
            for word in self.telling_words:
                if spells(s, at, end, <bytes>word):
                    return True
        return False

    cdef Py_ssize_t role_of(self) noexcept:
        cdef Key* key
        if self.size <= LONGEST_KEY and self.initials_by_length[self.size] >> (self.unescaped[0] & 63) & 1:
            for index in range(self.first_of_length[self.size], self.first_of_length[self.size + 1]):
                key = &self.keys[index]
                if key.text[0] == self.unescaped[0] and memcmp(key.text, self.unescaped, self.size) == 0:
                    return key.role
        return ROLE_NONE

    cdef Py_ssize_t string(self, const uint8_t* s, Py_ssize_t at, Py_ssize_t end) noexcept:
        """Unescape the string at `at` into the buffer, and return where it ends."""
        cdef char* out = self.unescaped
        cdef Py_ssize_t plain
        cdef int ch, low
        if at >= end or s[at] != c'"':
            return GIVE_UP
        at += 1
        self.high_bits = 0
        while True:
            plain = copy_plain(out, s, at, end, True)
            out += plain
            at += plain
            if at + 1 >= end:  # a closing brace must still follow
                return GIVE_UP
            if s[at] == c'\\' and UNESCAPED[s[at + 1]]:
                out[0] = UNESCAPED[s[at + 1]]
                out += 1
                at = unescape(&out, s, at + 2, end, UNESCAPED, &self.high_bits)  # one escape suggests many
            elif s[at] == c'"':
                self.size = out - self.unescaped
                return at + 1
            elif s[at] >= 0x80:
                self.high_bits = 1
                while at < end and s[at] >= 0x80:
                    out[0] = <char>s[at]
                    out += 1
                    at += 1
            else:
                ch = escaped_unit(s, at, end)
                at += 6
                if 0xd800 <= ch < 0xdc00 and 0xdc00 <= (low := escaped_unit(s, at, end)) < 0xe000:
                    ch = 0x10000 + ((ch & 0x3ff) << 10 | low & 0x3ff)
                    at += 6
                if ch < 0:
                    return GIVE_UP
                self.high_bits |= ch >= 0x80
                out = put_utf8(out, ch)

    cdef Py_ssize_t value(self, const uint8_t* s, Py_ssize_t at, Py_ssize_t end, int depth) noexcept:
        """Check the value at `at`, and return where it ends."""
        cdef uint8_t closer
        cdef Py_ssize_t closed
        if not 0 <= at < end or depth > DEEPEST:
            return GIVE_UP
        if s[at] == c'"':
            return self.string(s, at, end)
        if s[at] != c'{' and s[at] != c'[':
            return after_scalar(s, at, end)
        closer = s[at] + 2
        if (closed := after(s, at + 1, end, closer)) >= 0:
            return closed
        at = skip_space(s, at + 1, end)
        while at >= 0:
            if closer == c'}':
                at = after(s, self.string(s, at, end), end, c':')
            at = self.value(s, at, end, depth + 1)
            if (closed := after(s, at, end, closer)) >= 0:
                return closed
            at = after(s, at, end, c',')
        return GIVE_UP

    cdef str decoded(self):
        """The last string read; None if it is not UTF-8 or holds a lone surrogate."""
        if self.size > 1 and not self.high_bits:
            text = PyUnicode_New(self.size, 0x7f)
            memcpy(data_of(text), self.unescaped, self.size)
            return text
        try:
            return PyUnicode_DecodeUTF8(self.unescaped, self.size, NULL)
        except UnicodeDecodeError:
            return None
