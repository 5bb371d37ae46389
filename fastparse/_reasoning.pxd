# What the compiled module calls and reads without going through Python.

from ._scan.delimiters cimport DelimiterTable
from ._scan.think_answer cimport think_answer

cdef DelimiterTable DEFAULT_TABLE
