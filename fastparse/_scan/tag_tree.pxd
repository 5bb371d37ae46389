cimport cython

from .quoting cimport Fences
from .tag_stack cimport Mark, TagStack
from .tag_syntax cimport TagKind
from .text cimport Span, char_t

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
    cdef Py_ssize_t count
    cdef Py_ssize_t end
    cdef readonly bint truncated


cdef TagTree build_tree(TagStack stack, Span marks, Py_ssize_t n)
cdef bint opens_for_sure(TagStack stack, Py_ssize_t index, Fences* fences, const char_t* s, Py_ssize_t n) noexcept
cdef bint is_named(object text, Span name, str lower_case) noexcept
