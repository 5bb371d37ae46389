cimport cython
from libc.stdint cimport uint32_t

from .quoting cimport Quotes
from .splitter cimport Splitter
from .tag_syntax cimport Key, Tag

cdef enum:
    FIRST_BUCKETS = 8
    FIRST_MARKS = 4

cdef struct Mark:
    Tag tag
    Py_ssize_t floor       # the end of the markup before it
    Py_ssize_t closer      # of an opener: the mark that closes it, or NOWHERE
    Py_ssize_t below       # the opener under it on the stack; of a closer: its opener
    Py_ssize_t in_bucket   # the next one down with the same bucket
    Py_ssize_t namesake    # the nearest open tag of its name, if the stack is asked to note that
    uint32_t hash          # 0 until it is in a bucket
    bint is_raw
    bint is_rejected


@cython.final
@cython.no_gc
cdef class TagStack:
    cdef object text
    cdef frozenset names
    cdef frozenset raw
    cdef object accept
    cdef set never_closed
    cdef bint notes_namesakes
    cdef Key wanted        # if set, a top-level element that holds no opener of this name is forgotten
    cdef Py_ssize_t last_wanted
    cdef bint has_stray_closer
    cdef Mark* marks       # in order of offset
    cdef Py_ssize_t count
    cdef Py_ssize_t capacity
    cdef Mark first_marks[FIRST_MARKS]
    cdef Py_ssize_t top
    cdef Py_ssize_t* buckets
    cdef Py_ssize_t bucket_count
    cdef Py_ssize_t first_buckets[FIRST_BUCKETS]
    cdef Quotes quotes
    cdef Py_ssize_t position
    cdef Py_ssize_t markup_end
    cdef Py_ssize_t no_cdata_end_before

    cdef int advance(self, object text, Py_ssize_t n, bint final) except -1
    cdef int hide(self, Py_ssize_t end) except -1


cdef TagStack new_tag_stack()
cdef Py_ssize_t read_answer(TagStack stack, Splitter reply) except -1
