cimport cython


@cython.final
cdef class GrowingValue:
    cdef object root
    cdef list open             # the containers that are still open
    cdef list slots            # for each, the key or index of its latest value
    cdef object string         # the string being read, or None
    cdef bint expects_key
    cdef Py_ssize_t overwrites  # by a key that came twice

    cdef int read(self, str json) except -1
    cdef object snapshot(self)
    cdef bint grow_into(self, object whole) except -1
