cimport cython

from .._scan.quoting cimport Fences
from .._scan.tag_stack cimport TagStack
from .._scan.tag_syntax cimport Key


@cython.final
@cython.no_gc
cdef class TagFollower:
    cdef object name
    cdef str lower_case
    cdef Key key
    cdef Fences fences
    cdef Py_ssize_t cursor      # the next mark to look at
    cdef Py_ssize_t opener      # the mark of the element being followed, or NOWHERE
    cdef bint is_started
    cdef bint is_held           # the element may have ended already: only its closer can tell
    cdef Py_ssize_t read_to
    cdef Py_ssize_t sent        # characters of the element's text
    cdef list white_space

    cdef int follow(self, list events, TagStack stack, Py_ssize_t n, bint final) except -1
