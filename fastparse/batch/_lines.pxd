cimport cython
from libc.stdint cimport uint8_t

from fastparse.batch._encode cimport Buffer
from fastparse.batch._outlines cimport Outliner, PlannedRecord
from fastparse.batch._values cimport ValueReader


@cython.final
cdef class LineReader:
    cdef Outliner outliner
    cdef ValueReader values
    cdef bint has_layout
    cdef Buffer fixed, gaps  # the layout
    cdef PlannedRecord planned  # for lines of that layout, if they have a plan
    cdef Py_ssize_t traced_to, line_end

    cdef PlannedRecord read(self, const uint8_t* s, Py_ssize_t start, Py_ssize_t end)
