cimport cython
from libc.stdint cimport uint64_t

from .delimiters cimport DelimiterTable, Needles
from .quoting cimport Fences, Quotes
from .text cimport Span, char_t, length_of

cdef enum:
    FIRST_PIECES = 3

cdef enum PieceKind:
    PIECE_ANSWER
    PIECE_THOUGHT
    PIECE_UNOPENED_THOUGHT
    PIECE_BEFORE_EXTRA_CLOSER  # a thought, unless nothing follows the closer

cdef struct Piece:
    Py_ssize_t start
    Py_ssize_t end
    Span visible  # without the white space at its ends
    PieceKind kind

cdef struct Parity:
    Span counted
    int odd

cdef struct FinalRun:  # the unbroken run of final elements that the open thought ends with so far
    Py_ssize_t read_to
    Py_ssize_t start       # NOWHERE if there is none
    int inside             # the element that is open, or NOWHERE
    Quotes quotes

cdef struct Context:
    Quotes quotes
    Fences fences
    Parity marks_on_line
    Parity fence_lines
    Span next_fence_line


@cython.final
@cython.no_gc
cdef class Splitter:
    cdef readonly object text
    cdef readonly bint truncated
    cdef DelimiterTable table
    cdef const Needles* needles
    cdef Piece* pieces  # in order; delimiters lie between them, and none is blank
    cdef Py_ssize_t count
    cdef Py_ssize_t capacity
    cdef Piece first_pieces[FIRST_PIECES]
    cdef Context context
    cdef FinalRun run
    cdef Py_ssize_t position
    cdef Py_ssize_t settled  # before the end: the open piece keeps its kind up to here, unless a lone closer comes
    cdef Py_ssize_t piece_start
    cdef Span mention   # an opener that counts only if it is closed
    cdef uint64_t mentioned  # each mask: a set of dialects
    cdef uint64_t open
    cdef uint64_t nested
    cdef uint64_t seen

    cdef int advance(self, object text, Py_ssize_t n, bint final) except -1


cdef Splitter new_splitter(DelimiterTable table, bint starts_in_thought)
cdef Splitter split_if_needed(object text, const char_t* s, DelimiterTable table, bint starts_in_thought,
                              Py_ssize_t quiet_to)
cpdef Splitter split(object text, DelimiterTable table, bint starts_in_thought)


cdef inline Span only_answer(Splitter reply) noexcept:
    """The answer if it is one piece, with no thought after it. Otherwise an empty span where the answer starts."""
    cdef Py_ssize_t index
    for index in range(reply.count):
        if reply.pieces[index].kind == PIECE_ANSWER:
            return Span(reply.pieces[index].start,
                        reply.pieces[index].end if index + 1 == reply.count else reply.pieces[index].start)
    return Span(length_of(reply.text), length_of(reply.text))
