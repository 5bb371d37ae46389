from .delimiters cimport DelimiterTable


cdef list inner_spans(object text, str key, DelimiterTable table, bint starts_in_thought)
