from .delimiters cimport DelimiterTable
from .splitter cimport Splitter
from .text cimport Span


cdef Py_ssize_t indentation_start(object text, Py_ssize_t floor, Py_ssize_t first) noexcept
cdef Py_ssize_t answer_start(object text, Py_ssize_t floor, Span span) noexcept
cdef str joint(str left, str right)
cdef str thoughts_of(Splitter reply)
cdef str answer_of(Splitter reply)
cpdef think_answer(text, DelimiterTable table, bint starts_in_thought)
