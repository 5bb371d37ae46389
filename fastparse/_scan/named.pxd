from .delimiters cimport DelimiterTable
from .splitter cimport Splitter


cdef list inner_spans(object text, str lower_case, DelimiterTable table, bint starts_in_thought)
cpdef list extract(text, name, DelimiterTable table, bint starts_in_thought, bint include_thoughts, bint closed_only,
                   Splitter reply=*)
