cimport cython

cdef enum:
    SHORT_WAIT = 256


@cython.final
@cython.no_gc
cdef class Event:
    cdef readonly str kind
    cdef readonly str text
    cdef readonly object name
    cdef readonly object attrs


cdef Event new_event(str kind, str text, object name=*, object attrs=*)


cdef inline bint worth_retrying(Py_ssize_t stuck_at, Py_ssize_t* last_try, Py_ssize_t n) noexcept nogil:
    """A scanner that waits on a long stretch reads it again only once it has grown by an eighth: linear in all."""
    if n - stuck_at > SHORT_WAIT and last_try[0] > stuck_at and (n - last_try[0]) * 8 < last_try[0] - stuck_at:
        return False
    last_try[0] = n
    return True
