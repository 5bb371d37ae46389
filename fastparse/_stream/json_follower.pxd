cimport cython

from .._scan.finder cimport Finder
from .._scan.text cimport Span
from .growing_value cimport GrowingValue


@cython.final
cdef class JsonFollower:
    cdef Finder finder
    cdef object gives_way
    cdef GrowingValue shown
    cdef int shown_setting
    cdef GrowingValue shown_before
    cdef int setting_before
    cdef Py_ssize_t previous_end   # of the last candidate
    cdef Py_ssize_t start          # of the candidate being read, or NOWHERE
    cdef bint is_shown
    cdef int signs                 # what it held when it was last judged
    cdef Py_ssize_t last_try
    cdef Py_ssize_t built_to
    cdef Py_ssize_t built_edits
    cdef Py_ssize_t read_to
    cdef Py_ssize_t firm_to        # in a string: no repair can take back the text before this

    cdef int follow(self, object text, Span piece, bint is_complete) except -1
