# What the compiled module calls and reads without going through Python.

from ._scan.delimiters cimport DelimiterTable
from ._scan.named cimport extract
from ._scan.nodes cimport top_level, tree_of

cdef DelimiterTable DEFAULT_TABLE
