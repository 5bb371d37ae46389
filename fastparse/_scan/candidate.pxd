cimport cython

from .mending cimport Edit, Fault, Stage

cdef enum Setting:  # worst first
    PROSE
    IN_CODE
    NUMBERS_IN_SENTENCE
    IN_SENTENCE
    ON_OWN_LINES
    MARKED           # a json fence or an <answer> element


@cython.final
@cython.no_gc
cdef class Candidate:
    cdef object reply
    cdef readonly Py_ssize_t start
    cdef readonly Py_ssize_t end
    cdef readonly int setting
    cdef readonly Py_ssize_t fault_offset
    cdef Stage stage
    cdef Fault fault
    cdef Edit* edits
    cdef Py_ssize_t edit_count

    cpdef str text(self)
    cpdef object value(self)
    cpdef object match(self)


@cython.final
cdef class JsonMatch:
    cdef readonly object value
    cdef readonly str text
    cdef readonly bint truncated
    cdef Py_ssize_t start
    cdef Py_ssize_t end
    cdef Candidate repaired  # whose edits are listed when they are asked for
    cdef tuple listed

    cdef tuple kinds(self)


cdef JsonMatch match_of(str json_text, object reply, Py_ssize_t start, Py_ssize_t end)
cdef object decode(object text, Py_ssize_t start, object reply, Py_ssize_t offset)
cdef int too_deep(object reply, Py_ssize_t offset) except -1
