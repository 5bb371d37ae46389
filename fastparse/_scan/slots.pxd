# The interpreter reads a slot by itself, but makes a call for each attribute that Cython exposes.

from cpython.object cimport PyObject, PyTypeObject, Py_TYPE
from libc.stdlib cimport calloc

cdef extern from "structmember.h":
    ctypedef struct PyMemberDef:
        const char* name
        int type
        Py_ssize_t offset
        int flags
    enum:
        T_OBJECT_EX
        READONLY
    object PyDescr_NewMember(PyTypeObject* owner, PyMemberDef* member)
    void PyType_Modified(PyTypeObject* owner)


cdef inline int make_slot(object sample, const char* name) except -1:
    """Turn a read-only attribute into a slot. Cython gives no field's offset, so its value in `sample` shows it."""
    cdef PyObject** fields = <PyObject**><PyObject*>sample
    cdef Py_ssize_t index = 0
    value = getattr(sample, name.decode("ascii"))
    while fields[index] != <PyObject*>value:
        index += 1
    cdef PyMemberDef* member = <PyMemberDef*>calloc(1, sizeof(PyMemberDef))  # it lasts as long as the class
    if member == NULL:
        raise MemoryError
    member.name, member.type, member.offset, member.flags = name, T_OBJECT_EX, index * sizeof(PyObject*), READONLY
    (<dict>Py_TYPE(sample).tp_dict)[name.decode("ascii")] = PyDescr_NewMember(Py_TYPE(sample), member)
    PyType_Modified(Py_TYPE(sample))
    return 0
