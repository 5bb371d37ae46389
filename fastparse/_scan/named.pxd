from .delimiters cimport DelimiterTable


cdef list inner_spans(object text, str lower_case, DelimiterTable table, bint starts_in_thought)
