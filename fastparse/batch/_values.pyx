"""Pass over the JSON values in a line of UTF-8: their syntax is checked, but nothing is built.

One pass. A function that meets anything but plain, strict JSON returns GIVE_UP.
"""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy

from fastparse._scan.balancer cimport literal_end, number_end
from fastparse._scan.escapes cimport hex_value
from fastparse._scan.text cimport PyUnicode_New, choose_vector_level, data_of

choose_vector_level()


cdef extern from "simd.h" nogil:
    Py_ssize_t copy_plain "fp_copy_plain_1"(char* to, const uint8_t* s, Py_ssize_t at, Py_ssize_t end, bint quoted)
    Py_ssize_t unescape "fp_unescape"(char** to, const uint8_t* s, Py_ssize_t at, Py_ssize_t end, const char* meanings,
                                      uint64_t* high_bits)

cdef enum:
    LONGEST_NUMBER = 100
    VECTOR_SLACK = 64

cdef char[256] UNESCAPED
cdef uint8_t letter, meaning
for letter, meaning in zip(b'"\\/bfnrt', b'"\\/\b\f\n\r\t'):
    UNESCAPED[letter] = meaning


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
cdef class ValueReader:
    def __dealloc__(self):
        PyMem_Free(self.unescaped)

    cdef int reserve(self, Py_ssize_t size) except -1:
        """Make room for the strings of a text of this size."""
        cdef void* larger
        if size + VECTOR_SLACK > self.capacity:
            larger = PyMem_Realloc(self.unescaped, size + VECTOR_SLACK)
            if larger == NULL:
                raise MemoryError
            self.unescaped, self.capacity = <char*>larger, size + VECTOR_SLACK
        return 0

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
