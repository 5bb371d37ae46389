"""Builds a value in place from valid JSON that arrives in parts. A part never ends inside a number or an escape.

Only the nesting is followed here: the standard decoder reads every string and scalar. O(n), since the string being
read is extended where it lies unless the caller has kept a reference to it.
"""

cimport cython
from cpython.ref cimport PyObject
from libc.stdint cimport uint32_t

from .._scan.text cimport char_at, length_of, substring

from json import JSONDecoder
from json.decoder import scanstring

cdef extern from "Python.h":
    void PyUnicode_Append(PyObject** left, object right)
    void Py_INCREF(object value)
    void Py_DECREF(object value)

cdef object scan_once = JSONDecoder().scan_once

cdef enum:
    CHEAP_TO_COPY = 400


cdef inline int store(GrowingValue self, object value) except -1:
    cdef Py_ssize_t last = len(self.open) - 1
    container = self.open[last]
    if isinstance(container, dict):
        (<dict>container)[self.slots[last]] = value
    elif self.slots[last] >= len(container):
        raise RuntimeError("stream.json was changed while it was growing; change a snapshot instead")
    else:
        container[self.slots[last]] = value
    return 0


cdef int add(GrowingValue self, object value) except -1:
    cdef Py_ssize_t last = len(self.open) - 1
    if last < 0:
        self.root = value
    elif isinstance(self.open[last], list):
        self.slots[last] = len(self.open[last])
        self.open[last].append(value)
    else:
        self.overwrites += self.slots[last] in self.open[last]
        store(self, value)
    return 0


cdef int extend_in_place(GrowingValue self, str part) except -1:
    """Appending is done in place only to a string that has no other owner."""
    if not self.expects_key:
        store(self, "")
    cdef PyObject* string = <PyObject*>self.string
    Py_INCREF(self.string)
    self.string = ""
    PyUnicode_Append(&string, part)
    if string == NULL:
        raise MemoryError
    self.string = <object>string
    Py_DECREF(self.string)
    return 0


cdef inline int extend_string(GrowingValue self, str part) except -1:
    if length_of(self.string) < CHEAP_TO_COPY:
        self.string = <str>self.string + part
    else:
        extend_in_place(self, part)
    return 0 if self.expects_key else store(self, self.string)


cdef Py_ssize_t read_string(GrowingValue self, str json, Py_ssize_t start) except -1:
    cdef Py_ssize_t at = start, n = length_of(json)
    cdef uint32_t ch
    cdef bint has_escape = False
    while at < n and (ch := char_at(json, at)) != c'"':
        has_escape |= ch == c'\\'
        at += 1 + (ch == c'\\')
    if at > start:
        part = json if start == 0 and at >= n else substring(json, start, min(at, n))
        extend_string(self, scanstring(part + '"', 0)[0] if has_escape else part)
    if at < n:
        if self.expects_key:
            self.slots[len(self.slots) - 1] = self.string
        self.string = None
    return at + 1


cdef bint extends(object whole, object part) except -1:
    if type(whole) is not type(part):
        return False
    if isinstance(part, dict):
        return all([key in whole and extends(whole[key], item) for key, item in part.items()])
    if isinstance(part, list):
        return len(part) <= len(whole) and all([extends(one, other) for one, other in zip(whole, part)])
    return whole.startswith(part) if isinstance(part, str) else whole == part


@cython.final
cdef class GrowingValue:
    def __cinit__(self):
        self.open, self.slots = [], []

    cdef int read(self, str json) except -1:
        cdef Py_ssize_t at = 0
        cdef uint32_t ch
        while at < length_of(json):
            if self.string is not None:
                at = read_string(self, json, at)
                continue
            ch = char_at(json, at)
            at += 1
            if ch == c'"':
                self.string = ""
                if not self.expects_key:
                    add(self, "")
            elif ch in (c'{', c'['):
                container = {} if ch == c'{' else []
                add(self, container)
                self.open.append(container)
                self.slots.append(None)
                self.expects_key = ch == c'{'
            elif ch in (c'}', c']'):
                self.open.pop()
                self.slots.pop()
            elif ch in (c',', c':'):
                self.expects_key = ch == c',' and isinstance(self.open[len(self.open) - 1], dict)
            elif ch > c' ':
                scalar, at = scan_once(json, at - 1)
                add(self, scalar)
        return 0

    cdef object snapshot(self):
        """Only the open containers can still change, so only they are copied."""
        inner = None
        for depth in range(len(self.open) - 1, -1, -1):
            copy = self.open[depth].copy()
            if inner is not None:
                copy[self.slots[depth]] = inner
            inner = copy
        return self.root if inner is None else inner

    cdef bint grow_into(self, object whole) except -1:
        """Become the whole value, if that only adds to this one."""
        if not isinstance(self.root, (dict, list)) or not extends(whole, self.root):
            return False
        if self.root != whole:
            if not self.open:  # a snapshot may share it
                return False
            self.root.clear()
            (self.root.update if isinstance(whole, dict) else self.root.extend)(whole)
        self.open = []
        return True
