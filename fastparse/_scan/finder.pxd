cimport cython

from .balancer cimport Walk
from .candidate cimport Candidate
from .delimiters cimport DelimiterTable
from .mending cimport Mender
from .quoting cimport Quotes
from .setting cimport Scene
from .splitter cimport Splitter
from .text cimport char_t


@cython.final
@cython.no_gc
cdef class Finder:
    cdef object text
    cdef Scene scene
    cdef Quotes quotes
    cdef Mender mender
    cdef bint repair
    cdef Walk first_walk  # made before the finder was; its end is 0 if there is none
    cdef Py_ssize_t first_start
    cdef Py_ssize_t quiet_to  # no delimiter lies before this
    cdef Py_ssize_t earliest  # no candidate opens before this
    cdef Py_ssize_t position
    cdef Py_ssize_t reread


cdef Finder new_finder(bint wants_list, bint repair)
cdef void enter_piece(Finder self, Py_ssize_t start, Py_ssize_t end) noexcept
cdef Py_ssize_t next_candidate(Finder self, const char_t* s) except -1
cdef Candidate read_candidate(Finder self, const char_t* s, Py_ssize_t start)
cdef list candidates_of(object text, DelimiterTable table, bint starts_in_thought, bint wants_list, bint repair,
                        Splitter reply)
cdef object sole_answer(object text, DelimiterTable table, bint repair, bint as_match)
