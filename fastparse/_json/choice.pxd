from .readings cimport Options


cdef object outcome_among(object candidates, object text, Options options)
cpdef object outcome_in(object text, Options options, bint as_match)
