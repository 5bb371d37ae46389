# A scan cannot know its length in advance, so it lets go of the GIL once it has come a long way. Only pure C
# functions that are called with the GIL may use this, and they must call `end_scan` before they return.

cdef extern from "Python.h" nogil:
    ctypedef struct PyThreadState
    PyThreadState* PyEval_SaveThread()
    void PyEval_RestoreThread(PyThreadState* thread)

cdef enum:
    LONG_SCAN = 1 << 16  # a shorter one takes less time than winning the GIL back may

cdef struct Scan:
    Py_ssize_t long_from
    PyThreadState* thread


cdef inline Scan start_scan(Py_ssize_t at) noexcept nogil:
    return Scan(at + LONG_SCAN, NULL)


cdef inline void scanned_to(Scan* scan, Py_ssize_t at) noexcept nogil:
    if at > scan.long_from and scan.thread == NULL:
        scan.thread = PyEval_SaveThread()


cdef inline void end_scan(Scan* scan) noexcept nogil:
    if scan.thread != NULL:
        PyEval_RestoreThread(scan.thread)
