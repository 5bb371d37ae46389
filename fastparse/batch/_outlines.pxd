cimport cython
from libc.stdint cimport uint8_t

from fastparse._scan.sieve cimport Sieve
from fastparse.batch._encode cimport Buffer
from fastparse.batch._values cimport ValueReader

cdef enum:
    MOST_HOLES = 64

cdef struct Opening:
    int offset  # of a hole, in its outline
    bint is_wanted
    bint is_stripped


@cython.final
cdef class Hole:
    cdef readonly Py_ssize_t number
    cdef readonly bint is_stripped


@cython.final
cdef class Outline:
    cdef bytes text
    cdef Opening openings[MOST_HOLES]
    cdef Py_ssize_t hole_count
    cdef object id  # this and those below are the plan
    cdef tuple kept, replies


@cython.final
cdef class OutlineReader:
    cdef ValueReader values
    cdef object plan_for
    cdef dict outlines
    cdef tuple roles, encoded_roles  # each of the keys in a record, and of those further down
    cdef tuple telling_words
    cdef Sieve sieve  # of those words
    cdef Outline outline  # of the last record
    cdef list fillings  # of its holes
    cdef Buffer traced
    cdef Py_ssize_t traced_to, line_end

    cdef bint read_line(self, const uint8_t* s, Py_ssize_t start, Py_ssize_t end) except -1
    cdef bint read_record(self, dict record) except -1
    cdef object filled(self, object part)
