from .tag_tree cimport TagTree
from .text cimport Span


cdef str own_text(TagTree tree, Span inside, Py_ssize_t first_child, Py_ssize_t after)
cdef str trimmed_inside(TagTree tree, Py_ssize_t index)
