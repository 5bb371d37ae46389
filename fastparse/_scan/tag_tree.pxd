cimport cython

from .quoting cimport Fences
from .tag_stack cimport Mark, TagStack
from .tag_syntax cimport TAG_OPENER, Key, TagKind, is_named
from .text cimport Span, char_t

cdef enum:
    FIRST_ELEMENTS = 2

cdef struct Element:
    Span span
    Span inner
    Span name
    Py_ssize_t after    # the first element that is not inside this one
    TagKind kind        # TAG_OPENER for every real element
    bint closed


@cython.final
@cython.no_gc
cdef class TagTree:
    cdef object text
    cdef Element* elements  # parents before their children
    cdef Element first_elements[FIRST_ELEMENTS]
    cdef Py_ssize_t count
    cdef Py_ssize_t end
    cdef readonly bint truncated


cdef TagTree build_tree(TagStack stack, Span marks, Py_ssize_t n)
cdef bint opens_for_sure(TagStack stack, Py_ssize_t index, Fences* fences, const char_t* s, Py_ssize_t n) noexcept


cdef inline Py_ssize_t next_named(TagTree tree, Py_ssize_t index, Py_ssize_t after, const Key* key) noexcept:
    while index < after and not (
            tree.elements[index].kind == TAG_OPENER and is_named(tree.text, tree.elements[index].name, key)):
        index += 1
    return index
