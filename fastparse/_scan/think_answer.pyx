"""Joins the splitter's pieces into the two strings that users read."""

cimport cython

from .delimiters cimport DelimiterTable
from .slicing cimport slice_of
from .slots cimport make_slot
from .splitter cimport PIECE_ANSWER, Piece, Splitter, split
from .text cimport NOWHERE, Span, char_at, choose_vector_level, find_in, substring

choose_vector_level()


cdef Py_ssize_t indentation_start(object text, Py_ssize_t floor, Py_ssize_t first) noexcept:
    """Where the indentation before a first word starts; `first` if there is none. One space is only padding."""
    cdef Py_ssize_t start = first
    while start > floor and char_at(text, start - 1) in (c' ', c'\t'):
        start -= 1
    if (start and char_at(text, start - 1) != c'\n') or (start + 1 == first and char_at(text, start) == c' '):
        return first
    return start


cdef Py_ssize_t answer_start(object text, Py_ssize_t floor, Span span) noexcept:
    """The first line keeps its indentation when the next line is indented too: it is part of a block."""
    if span.start == floor or char_at(text, span.start - 1) == c'\n':
        return span.start
    cdef Py_ssize_t start = indentation_start(text, floor, span.start)
    if start == span.start:
        return start
    cdef Py_ssize_t following = find_in(text, span.start, span.end, c'\n')
    while following < span.end and char_at(text, following) in (c'\r', c'\n'):
        following += 1
    return start if following < span.end and char_at(text, following) in (c' ', c'\t') else span.start


cdef str joint(str left, str right):
    """What stays of the white space on both sides of a block: one space in a line, else the larger break."""
    if "\n" not in right:
        return left if "\n" in left else " "
    breaks = max(right, left, key=lambda gap: gap.count("\n"))
    return breaks.rpartition("\n")[0] + "\n" + right.rpartition("\n")[2]


cdef str thoughts_of(Splitter reply):
    cdef Py_ssize_t index, last = NOWHERE, count = 0
    for index in range(reply.count):
        if reply.pieces[index].kind != PIECE_ANSWER:
            last, count = index, count + 1
    if count == 1:
        return slice_of(reply.text, reply.pieces[last].visible)
    return "\n".join([slice_of(reply.text, reply.pieces[index].visible) for index in range(reply.count)
                      if reply.pieces[index].kind != PIECE_ANSWER]) if count else ""


cdef str with_later_pieces(Splitter reply, Py_ssize_t first, str text):
    cdef Py_ssize_t index
    cdef Piece* piece
    cdef Piece* previous = &reply.pieces[first]
    cdef list parts = [text]
    for index in range(first + 1, reply.count):
        piece = &reply.pieces[index]
        if piece.kind == PIECE_ANSWER:
            parts.append(joint(substring(reply.text, previous.visible.end, previous.end),
                               substring(reply.text, piece.start, piece.visible.start)))
            parts.append(slice_of(reply.text, piece.visible))
            previous = piece
    return "".join(parts)


cdef str answer_of(Splitter reply):
    cdef Py_ssize_t index
    cdef Piece* piece
    for index in range(reply.count):
        piece = &reply.pieces[index]
        if piece.kind == PIECE_ANSWER:
            text = slice_of(reply.text, Span(answer_start(reply.text, piece.start, piece.visible), piece.visible.end))
            return text if index + 1 == reply.count else with_later_pieces(reply, index, text)
    return ""


@cython.final
@cython.no_gc
@cython.freelist(2)
cdef class ThinkAnswer:
    """A reply's reasoning, its answer, and whether it was cut off inside the reasoning."""

    cdef readonly str thoughts
    cdef readonly str answer
    cdef readonly bint truncated

    def __init__(self, str thoughts, str answer, bint truncated=False):
        self.thoughts, self.answer, self.truncated = thoughts, answer, truncated

    def __reduce__(self):
        return ThinkAnswer, (self.thoughts, self.answer, self.truncated)

    def __eq__(self, other):
        return self.__reduce__() == other.__reduce__() if isinstance(other, ThinkAnswer) else NotImplemented

    def __hash__(self):
        return hash(self.__reduce__())

    def __repr__(self):
        return f"ThinkAnswer(thoughts={self.thoughts!r}, answer={self.answer!r}, truncated={self.truncated})"


make_slot(ThinkAnswer("sample", ""), b"thoughts")
make_slot(ThinkAnswer("", "sample"), b"answer")


cpdef think_answer(text, DelimiterTable table, bint starts_in_thought):
    cdef Splitter splitter = split(text, table, starts_in_thought)
    cdef ThinkAnswer result = ThinkAnswer.__new__(ThinkAnswer)
    result.thoughts, result.answer, result.truncated = thoughts_of(splitter), answer_of(splitter), splitter.truncated
    return result
