cimport cython

from .mending cimport Edit, Fault, Stage
from .text cimport Span

cdef enum Setting:  # worst first
    PROSE
    IN_CODE
    NUMBERS_IN_SENTENCE
    IN_SENTENCE
    ON_OWN_LINES
    MARKED           # a json fence or an <answer> element

cdef class JsonMatch


@cython.final
@cython.no_gc
cdef class Candidate:
    cdef object reply
    cdef Py_ssize_t start
    cdef Py_ssize_t end
    cdef int setting
    cdef Py_ssize_t fault_offset
    cdef Stage stage
    cdef Fault fault
    cdef Edit* edits
    cdef Py_ssize_t edit_count

    cdef inline str mended(self)
    cdef inline bint decodes_in_place(self) noexcept
    cdef object value(self)
    cdef JsonMatch match(self)


@cython.final
cdef class JsonMatch:
    cdef readonly object value
    cdef readonly bint truncated
    cdef object source       # the text is cut from this when it is asked for
    cdef Span within
    cdef Span in_reply
    cdef Candidate repaired  # whose edits are listed when they are asked for
    cdef tuple listed

    cdef tuple kinds(self)


cdef JsonMatch match_of(object reply, Span span)
cdef object decode(object text, Py_ssize_t start, object reply, Py_ssize_t offset)
cdef int validate(object text, Span span) except -1
cdef int too_deep(object reply, Py_ssize_t offset) except -1
