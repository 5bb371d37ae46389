cimport cython


@cython.final
cdef class Identities:
    cdef dict numbers
    cdef set nested

    cdef object of(self, object value)
    cdef object of_inner(self, object value)


cpdef bint echoes_prompt(object value) except -1
cdef bint is_blank_form(object value) except -1
cdef frozenset field_names(object value)
