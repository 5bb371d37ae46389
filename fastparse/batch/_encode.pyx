"""Write values and rows as JSON, in UTF-8.

The output is always valid JSON on one line, and safe to print: besides what JSON requires, it escapes lone surrogates,
the C1 controls and the Unicode line breaks. NaN and the infinities become null; other types become their `str`.
"""

cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from libc.math cimport isfinite
from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy, memmove

from fastparse._scan.candidate cimport JsonMatch
from fastparse._scan.text cimport Span, char_t, choose_vector_level, data_of, length_of, width_of

choose_vector_level()


cdef extern from "simd.h" nogil:
    Py_ssize_t copy_plain_1 "fp_copy_plain_1"(char* to, const uint8_t* s, Py_ssize_t at, Py_ssize_t end, bint quoted)
    Py_ssize_t copy_plain_2 "fp_copy_plain_2"(char* to, const uint16_t* s, Py_ssize_t at, Py_ssize_t end, bint quoted)
    Py_ssize_t escape "fp_escape"(char** to, const void* text, int width, Py_ssize_t at, Py_ssize_t end,
                                  const char* spellings)
    Py_ssize_t unindent "fp_unindent"(char** to, const void* text, int width, Py_ssize_t at, Py_ssize_t end)

cdef extern from "Python.h":
    int Py_EnterRecursiveCall(const char* where) except -1
    void Py_LeaveRecursiveCall()

cdef enum:
    LONGEST_ESCAPE = 6
    AFTER_BACKSLASH = 128
    VECTOR_SLACK = 80  # a vector is stored whole, however little of it is plain

cdef const char* HEX = "0123456789abcdef"
cdef uint8_t[128] SPELLINGS  # in a string; 0 for those that need a `u` escape
SPELLINGS[:] = [code if code >= c' ' else 0 for code in range(128)]
cdef uint8_t meaning, letter
for meaning, letter in zip(b'"\\\n\t\r', b'"\\ntr'):
    SPELLINGS[meaning] = AFTER_BACKSLASH + letter


cdef inline char* put_escape(char* out, uint32_t ch) noexcept nogil:
    cdef int digit
    out[0] = c'\\'
    if ch < 128 and SPELLINGS[ch]:
        out[1] = SPELLINGS[ch] - AFTER_BACKSLASH
        return out + 2
    out[1] = c'u'
    for digit in range(4):
        out[2 + digit] = HEX[(ch >> (12 - 4 * digit)) & 15]
    return out + 6


cdef inline char* put_beyond_ascii(char* out, uint32_t ch) noexcept nogil:
    if ch < 0xa0 or 0x2028 <= ch <= 0x2029 or 0xd800 <= ch <= 0xdfff:
        return put_escape(out, ch)
    if ch < 0x800:
        out[0] = <char>(0xc0 | ch >> 6)
        out += 1
    elif ch < 0x10000:
        out[0] = <char>(0xe0 | ch >> 12)
        out[1] = <char>(0x80 | (ch >> 6) & 63)
        out += 2
    else:
        out[0] = <char>(0xf0 | ch >> 18)
        out[1] = <char>(0x80 | (ch >> 12) & 63)
        out[2] = <char>(0x80 | (ch >> 6) & 63)
        out += 3
    out[0] = <char>(0x80 | ch & 63)
    return out + 1


cdef char* put_text(char* out, const char_t* s, Py_ssize_t end, bint quoted) noexcept nogil:
    """The inside of a string if `quoted`, else JSON text, whose line breaks and indentation are dropped."""
    cdef Py_ssize_t at = 0, plain
    cdef uint32_t ch
    while at < end:
        if s[at] < 0x80:
            plain = escape(&out, s, sizeof(char_t), at, end, <const char*>SPELLINGS) if quoted else (
                unindent(&out, s, sizeof(char_t), at, end))
            if plain > at:
                at = plain
                continue
        if char_t is not uint32_t and s[at] < 0x80:
            if char_t is uint8_t:
                plain = copy_plain_1(out, s, at, end, quoted)
            elif char_t is uint16_t:
                plain = copy_plain_2(out, s, at, end, quoted)
            out += plain
            at += plain
            if at == end:
                break
        ch = s[at]
        at += 1
        if ch >= 0x80:
            out = put_beyond_ascii(out, ch)
        elif quoted and (ch < 0x20 or ch == c'"' or ch == c'\\'):
            out = put_escape(out, ch)
        elif ch < 0x20:  # valid JSON has these only between tokens
            out[0] = c' '
            out += at > 1 and s[at - 2] == c','
            while at < end and s[at] == c' ':
                at += 1
        else:
            out[0] = <char>ch
            out += 1
    return out


@cython.final
cdef class Buffer:
    def __dealloc__(self):
        PyMem_Free(self.data)

    cdef inline char* room(self, Py_ssize_t wanted) except NULL:
        cdef void* larger
        if self.size + wanted > self.capacity:
            larger = PyMem_Realloc(self.data, 2 * self.size + wanted)
            if larger == NULL:
                raise MemoryError
            self.data, self.capacity = <char*>larger, 2 * self.size + wanted
        return self.data + self.size

    cdef inline int raw(self, const char* characters, Py_ssize_t count) except -1:
        memcpy(self.room(count), characters, count)
        self.size += count
        return 0

    cdef int text(self, object text, Span span, bint quoted) except -1:
        cdef Py_ssize_t length = span.end - span.start
        cdef char* out = self.room(length * LONGEST_ESCAPE + VECTOR_SLACK)
        out[0] = c'"'
        out += quoted
        if width_of(text) == 1:
            out = put_text(out, <const uint8_t*>data_of(text) + span.start, length, quoted)
        elif width_of(text) == 2:
            out = put_text(out, <const uint16_t*>data_of(text) + span.start, length, quoted)
        else:
            out = put_text(out, <const uint32_t*>data_of(text) + span.start, length, quoted)
        out[0] = c'"'
        self.size = out + quoted - self.data
        return 0

    cdef inline int whole_text(self, object text, bint quoted) except -1:
        return self.text(text, Span(0, length_of(text)), quoted)

    cdef bytes one_line_of(self, JsonMatch match):
        self.size = 0
        self.text(match.source, match.within, False)
        return self.data[:self.size]

    cdef int value(self, object value) except -1:
        if isinstance(value, str):
            return self.whole_text(value, True)
        if value is None or (isinstance(value, float) and not isfinite(value)):
            return self.raw("null", 4)
        if value is True:
            return self.raw("true", 4)
        if value is False:
            return self.raw("false", 5)
        if isinstance(value, (int, float)):
            return self.whole_text(repr(value), False)
        if not isinstance(value, (dict, list, tuple)):
            return self.whole_text(str(value), True)
        Py_EnterRecursiveCall(" while writing JSON")
        try:
            return self.members(value) if isinstance(value, dict) else self.items(value)
        finally:
            Py_LeaveRecursiveCall()

    cdef int members(self, dict members) except -1:
        self.raw("{", 1)
        for key, value in members.items():
            self.whole_text(str(key), True)
            self.raw(":", 1)
            self.value(value)
            self.raw(",", 1)
        self.size -= len(members) > 0
        return self.raw("}", 1)

    cdef int items(self, object items) except -1:
        self.raw("[", 1)
        for item in items:
            self.value(item)
            self.raw(",", 1)
        self.size -= len(items) > 0
        return self.raw("]", 1)


def to_json(value):
    cdef Buffer buffer = Buffer()
    buffer.value(value)
    return buffer.data[:buffer.size].decode("utf-8")


cpdef bint is_finite(object value) except -1:
    """Whether a value holds no number that would be written as null."""
    if isinstance(value, float):
        return isfinite(value)
    if not isinstance(value, (dict, list, tuple)):
        return True
    Py_EnterRecursiveCall(" while checking JSON")
    try:
        for item in value.values() if isinstance(value, dict) else value:
            if not is_finite(item):
                return False
        return True
    finally:
        Py_LeaveRecursiveCall()


def on_one_line(str json_text not None):
    """Valid JSON text as a row holds it. Its numbers and keys stay as they were written."""
    cdef Buffer buffer = Buffer()
    buffer.whole_text(json_text, False)
    return buffer.data[:buffer.size].decode("utf-8")


@cython.final
cdef class RowEncoder:
    """Rows to JSON Lines. The text of a `JsonMatch` is copied."""

    def __init__(self, tuple columns not None):
        self.buffer = Buffer()
        self.labels = [f"{',' if at else '{'}{to_json(name)}:".encode() for at, name in enumerate(columns)]

    cdef int add(self, list row) except -1:
        cdef Buffer buffer = self.buffer
        cdef bytes label
        if len(row) != len(self.labels):
            raise ValueError("a row must have one value for each column")
        for column in range(len(row)):
            label, value = <bytes>self.labels[column], row[column]
            buffer.raw(label, len(label))
            if value is None:
                buffer.raw("null", 4)
            elif type(value) is JsonMatch:
                buffer.text((<JsonMatch>value).source, (<JsonMatch>value).within, False)
            else:
                buffer.value(value)
        buffer.raw("}\n", 2)
        self.whole_size = buffer.size
        return 0

    def write_to(self, file, Py_ssize_t unit=1):
        """As many whole units of bytes as the finished rows fill: a signal may have stopped the last row halfway."""
        cdef Buffer buffer = self.buffer
        cdef Py_ssize_t size = self.whole_size - self.whole_size % max(unit, 1)
        data = PyBytes_FromStringAndSize(buffer.data, size)
        if size:
            buffer.size -= size
            self.whole_size -= size
            memmove(buffer.data, buffer.data + size, buffer.size)
        file.write(data)
