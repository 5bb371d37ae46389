cimport cython

from .._scan.text cimport Span

cdef struct Sent:             # of one piece
    Py_ssize_t piece_start
    Py_ssize_t read_to
    Span visible              # from its first word to its last so far; empty before the first
    Py_ssize_t sent_to        # NOWHERE while nothing has been sent
    Py_ssize_t first_break


@cython.final
@cython.no_gc
cdef class TextFollower:
    cdef Sent thought
    cdef Sent answer
    cdef bint has_thoughts
    cdef str lead             # what was sent of the current answer piece before its first word
    cdef Span gap             # the white space that ends the last answer piece; at NOWHERE before the first
    cdef Span gap_before

    cdef int send_thought(self, list events, object text, Span piece) except -1
    cdef int send_answer(self, list events, object text, Span piece, bint is_complete) except -1
    cdef int take_back_answer(self, list events, object text) except -1
