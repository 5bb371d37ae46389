from .readings cimport Options


cpdef object outcome_among(object candidates, object text, Options options)
