cimport cython
from libc.stdint cimport uint8_t

from fastparse._scan.sieve cimport Sieve
from fastparse.batch._values cimport ValueReader

cdef enum:
    MOST_HOLES = 64
    LONGEST_OUTLINE = 2048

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
    cdef dict roles_on_top, roles_below, outlines
    cdef tuple telling_words
    cdef Sieve sieve  # of those words
    cdef Outline outline  # of the last line
    cdef list fillings  # of its holes
    cdef Py_ssize_t line_end
    cdef char traced[LONGEST_OUTLINE]
    cdef Py_ssize_t traced_size, traced_to, traced_holes

    cdef bint read(self, const uint8_t* s, Py_ssize_t at, Py_ssize_t end) except -1
    cdef object filled(self, object part)
    cdef bint fits(self, const uint8_t* s, Py_ssize_t at, Py_ssize_t end) except -1
    cdef object filling(self, const uint8_t* s, Py_ssize_t start, Py_ssize_t end, bint is_stripped)
    cdef bint may_be_a_response(self) noexcept
    cdef Outline outline_of(self, const uint8_t* s, Py_ssize_t at, Py_ssize_t end)
    cdef Py_ssize_t trace(self, const uint8_t* s, Py_ssize_t at, Py_ssize_t end, int role, int depth) except -2
    cdef bint copy_to(self, const uint8_t* s, Py_ssize_t end) noexcept
