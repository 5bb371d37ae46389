"""Cut bytes into JSON records, in time linear in the input."""

cimport cython
from libc.stdint cimport uint8_t
from libc.string cimport memchr

from fastparse._scan.text cimport choose_vector_level, find_in_string
from fastparse.batch._lines cimport LineReader

from fastparse.batch import errors
from fastparse.batch.decoding import decode_record, too_large
from fastparse.batch.errors import Failure

choose_vector_level()


cdef inline Py_ssize_t line_end(const uint8_t* s, Py_ssize_t at, Py_ssize_t end) noexcept nogil:
    cdef const uint8_t* found = <const uint8_t*>memchr(s + at, c'\n', end - at)
    return found - s if found else end


def count_lines(const uint8_t[::1] block not None):
    """The number of line feeds; several times as fast as `bytes.count`."""
    cdef Py_ssize_t end = block.shape[0], at, count = 0
    at = line_end(&block[0], 0, end) if end else 0
    while at < end:
        count += 1
        at = line_end(&block[0], at + 1, end)
    return count


@cython.final
cdef class JsonLines:
    """The records in a block of lines, each made only once the one before is done with."""

    def __init__(self, bytes block not None, Py_ssize_t first_line, Py_ssize_t limit):
        self.block, self.end = block, len(block)
        self.line, self.limit = first_line - 1, limit

    cdef bint advance(self, LineReader reader) except -1:
        """Move `record` and `line` to the next line that is not blank, if there is one."""
        cdef const uint8_t* s = self.block
        cdef Py_ssize_t start, stop
        self.record = None
        while self.at < self.end:
            start = self.at
            record = reader.read(s, start, self.end) if reader is not None else None
            stop = line_end(s, start, self.end) if record is None else reader.line_end
            self.at = stop + 1
            self.line += 1
            if stop - start > self.limit:
                self.record = too_large(self.limit)
            elif record is not None:
                self.record = record
            elif (data := self.block[start:stop]).removeprefix(b"\xef\xbb\xbf").strip():
                self.record = decode_record(data)
            else:
                continue
            return True
        return False


@cython.final
cdef class ValueSplitter:
    """Cut a stream into the items of its top-level arrays, and its other top-level values, without decoding them.

    Only brackets and strings are tracked, so a broken item spoils no other if its brackets balance. If they do not,
    it ends before the next line that starts with `{` or `]` and is indented no further than the item was.
    """

    cdef Py_ssize_t limit, depth, held_size
    cdef list held  # the earlier blocks' share of the current value
    cdef Py_ssize_t indent, value_indent  # of this line, and of the one on which the value began
    cdef uint8_t opener, previous  # the value's first byte, and the last one outside its strings
    cdef bint in_array, in_value, in_string, escaped, past_indent, lacks_quote

    def __init__(self, Py_ssize_t limit):
        self.limit = limit
        self.held = []

    def feed(self, bytes block not None):
        """The records that end in this block."""
        cdef const uint8_t* s = block
        cdef Py_ssize_t at = -1, start = 0, end = len(block)
        cdef uint8_t ch
        cdef list records = []
        while (at := find_in_string(s, at + 1, end) if self.in_string and not self.escaped else at + 1) < end:
            ch = s[at]
            if ch == c'\n':
                self.indent, self.past_indent = 0, False
                self.lacks_quote |= self.in_string
            elif not self.past_indent:
                if ch <= c' ' or (ch == c'[' and not self.in_value and not self.in_array):
                    self.indent += 1
                else:
                    self.past_indent = True
                    if self.depth and self.starts_afresh(ch):
                        records.append(self.finish(block[start:at]))
            if self.in_string:
                # No string holds a raw line break, so one that lacks its quote is taken to end there.
                self.in_string = ch != c'\n' and (self.escaped or ch != c'"')
                self.escaped = not self.escaped and ch == c'\\'
            elif not self.depth and (ch == c',' or ch == c']' or ch == c'\n'):
                if self.in_value:
                    records.append(self.finish(block[start:at]))
                self.in_array = self.in_array and ch != c']'
            elif not self.in_value and not self.in_array and ch == c'[':
                self.in_array = True
            elif ch > c' ':
                if not self.in_value:
                    self.in_value, start = True, at
                    self.opener, self.value_indent = ch, self.indent
                self.previous = ch
                if ch == c'"':
                    self.in_string = True
                elif ch == c'{' or ch == c'[':
                    self.depth += 1
                elif self.depth and (ch == c'}' or ch == c']'):
                    self.depth -= 1
                    if not self.depth:
                        records.append(self.finish(block[start:at + 1]))
        if self.in_value:
            self.hold(block[start:])
        return records

    def close(self):
        """The last record, if the stream ended in one, and whether an array is still open after a whole item."""
        if self.depth:
            cause = "the record never ends: a quote or bracket is missing, or the file is cut off"
            return [Failure(errors.UNREADABLE, f"{cause}; the last {self.held_size:,} bytes are not read")], False
        if self.in_value:
            return [self.finish(b"")], False
        return [], self.in_array

    cdef bint starts_afresh(self, uint8_t ch) noexcept:
        """Whether the first byte of a line is outside the open value. Never so in valid JSON."""
        if (ch != c'{' and ch != c']') or self.indent > self.value_indent:
            return False
        if ch == c']' and self.indent == self.value_indent and self.depth > 1:
            return False
        return self.lacks_quote or (self.depth == 1 and self.opener == c'{' and self.previous != c':')

    cdef hold(self, bytes data):
        self.held_size += len(data)
        if self.held_size <= self.limit:
            self.held.append(data)

    cdef finish(self, bytes data):
        self.hold(data)
        record = too_large(self.limit) if self.held_size > self.limit else decode_record(b"".join(self.held))
        if isinstance(record, Failure):  # a missing quote may have run several records together
            record = record._replace(message=f"{record.message}; {self.held_size:,} bytes are skipped")
        self.held, self.held_size, self.depth = [], 0, 0
        self.in_value = self.lacks_quote = False
        return record
