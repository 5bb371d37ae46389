"""Offsets as people count them, for messages."""

from libc.stdint cimport uint8_t, uint16_t, uint32_t

from .text cimport char_t, checked_length, choose_vector_level, data_of, find, width_of

choose_vector_level()


cdef str line_and_column(const char_t* s, Py_ssize_t offset):
    cdef Py_ssize_t line = 1, line_start = 0, at = find(s, 0, offset, c'\n')
    while at < offset:
        line, line_start = line + 1, at + 1
        at = find(s, line_start, offset, c'\n')
    return f"line {line}, column {offset - line_start + 1}"


def place(text, Py_ssize_t offset):
    offset = min(offset, checked_length(text))
    if width_of(text) == 1:
        return line_and_column(<const uint8_t*>data_of(text), offset)
    if width_of(text) == 2:
        return line_and_column(<const uint16_t*>data_of(text), offset)
    return line_and_column(<const uint32_t*>data_of(text), offset)
