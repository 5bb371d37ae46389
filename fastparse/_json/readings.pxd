cimport cython

from .._scan.candidate cimport Candidate, JsonMatch
from .._scan.delimiters cimport DelimiterTable
from .._scan.splitter cimport Splitter


@cython.final
cdef class Options:
    cdef readonly DelimiterTable table
    cdef readonly bint wants_list
    cdef bint starts_in_thought, repair, partial, wants_scalar
    cdef bint is_usual  # one readable candidate is the answer, if with a type it is an object
    cdef object pick
    cdef tuple settings
    cdef object shape  # None for any JSON


@cython.final
cdef class Reading:
    cdef readonly Py_ssize_t start, end
    cdef readonly JsonMatch plain    # the decoded value, if any
    cdef readonly str lost_because
    cdef readonly JsonMatch match    # that value as the type, if it fits
    cdef Candidate candidate
    cdef object whole_value, misfit, identity
    cdef int setting

    cdef bint could_fit(self, object text, Options options) except -1
    cdef object outcome(self, object text, Options options)


cdef object outcome_of(Candidate candidate, object text, Options options)
cdef list answer_elements(object text, Options options)
cpdef list candidates_in(object text, Options options, Splitter reply=*)
cpdef list readings_of(object candidates, object text, Options options)
cpdef Options options_for(delimiters, bint starts_in_thought, wanted, bint repair, bint partial, pick)
