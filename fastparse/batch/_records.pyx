"""Cut bytes into JSON records, in time linear in the input."""

cimport cython
from libc.stdint cimport uint8_t
from libc.string cimport memchr

from fastparse.batch._flat cimport FlatReader

from fastparse.batch.decoding import decode_record, too_large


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


def decode_lines(bytes block not None, Py_ssize_t line, Py_ssize_t limit, FlatReader flat):
    """The number and record of each line that is not blank, and the number of the line after the block."""
    cdef const uint8_t* s = block
    cdef Py_ssize_t at = 0, end = len(block), stop
    cdef list records = []
    while at < end:
        stop = line_end(s, at, end)
        if stop - at > limit:
            records.append((line, too_large(limit)))
        elif flat is not None and (record := flat.read(s, at, stop)) is not None:
            records.append((line, record))
        elif (data := block[at:stop]).removeprefix(b"\xef\xbb\xbf").strip():
            records.append((line, decode_record(data)))
        line += 1
        at = stop + 1
    return records, line


@cython.final
cdef class ValueSplitter:
    """Cut a stream into the items of its top-level arrays, and its other top-level values, without decoding them.

    Only brackets and strings are tracked, so a broken item spoils no other unless its brackets do not balance.
    """

    cdef Py_ssize_t limit, depth, held_size
    cdef list held  # the earlier blocks' share of the current value
    cdef bint in_array, in_value, in_string, escaped

    def __init__(self, Py_ssize_t limit):
        self.limit = limit
        self.held = []

    def feed(self, bytes block not None):
        """The records that end in this block."""
        cdef const uint8_t* s = block
        cdef Py_ssize_t at, start = 0
        cdef uint8_t ch
        cdef list records = []
        for at in range(len(block)):
            ch = s[at]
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
        if self.in_value:
            return [self.finish(b"")], False
        return [], self.in_array

    cdef hold(self, bytes data):
        self.held_size += len(data)
        if self.held_size <= self.limit:
            self.held.append(data)

    cdef finish(self, bytes data):
        self.hold(data)
        record = too_large(self.limit) if self.held_size > self.limit else decode_record(b"".join(self.held))
        self.held, self.held_size, self.in_value = [], 0, False
        return record
