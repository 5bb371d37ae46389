"""A place in a reply that may hold its JSON. Its value always comes from the standard decoder."""

cimport cython
from cpython.mem cimport PyMem_Free

from .mending cimport (
    FIX_CONTROL_CHARACTER, STAGE_CUT_OFF, STAGE_FAILED, STAGE_WHOLE, canonical, describe, edited, kinds_of, repairs_of,
)
from .text cimport MAX_DEPTH, substring

import sys
from json import JSONDecodeError, JSONDecoder

from ..errors import InvalidJsonError, LimitError
from .places import place

cdef extern from "Python.h":
    object PyObject_Call(object function, tuple arguments, void* keywords)  # the scanner wants a tuple in any case

SENTENCE_SETTING = <int>IN_SENTENCE
OWN_LINES_SETTING = <int>ON_OWN_LINES
MARKED_SETTING = <int>MARKED

cdef object scan_once = JSONDecoder().scan_once
cdef object scan_with_controls = JSONDecoder(strict=False).scan_once


cdef object decode(object text, Py_ssize_t start, object reply, Py_ssize_t offset):
    """The value at text[start], which stands for the one at reply[offset]."""
    return run(scan_once, text, start, reply, offset)


cdef inline object run(object scanner, object text, Py_ssize_t start, object reply, Py_ssize_t offset):
    try:
        return (<tuple>PyObject_Call(scanner, (text, start), NULL))[0]
    except (JSONDecodeError, StopIteration) as error:
        raise InvalidJsonError(f"the JSON at {place(reply, offset)} does not decode") from error
    except ValueError:
        raise LimitError(
            f"the JSON at {place(reply, offset)} holds an integer of more than {sys.get_int_max_str_digits()} digits; "
            "sys.set_int_max_str_digits raises the limit") from None


cdef int too_deep(object reply, Py_ssize_t offset) except -1:
    raise LimitError(f"brackets are nested more than {<int>MAX_DEPTH} deep at {place(reply, offset)}")


cdef JsonMatch match_of(str json_text, object reply, Py_ssize_t start, Py_ssize_t end):
    cdef JsonMatch match = JsonMatch.__new__(JsonMatch)
    match.text, match.start, match.end = json_text, start, end
    match.value = decode(json_text, 0, reply, start)
    return match


@cython.final
cdef class JsonMatch:
    """A value, its valid JSON text, where the reply had it, what was repaired, and whether it was cut off."""

    def __init__(self, value, str text, span, repairs=(), bint truncated=False):
        self.value, self.text, self.listed, self.truncated = value, text, tuple(repairs), truncated
        self.start, self.end = span

    @property
    def span(self):
        return self.start, self.end

    @property
    def repairs(self):
        if self.repaired is not None:
            return repairs_of(self.repaired.edits, self.repaired.edit_count)
        return self.listed or ()

    cdef tuple kinds(self):
        """Each kind of repair once, in order of first use."""
        if self.repaired is not None:
            return kinds_of(self.repaired.edits, self.repaired.edit_count)
        return tuple({repair.kind: None for repair in self.listed}) if self.listed else ()

    def __reduce__(self):
        return JsonMatch, (self.value, self.text, self.span, self.repairs, self.truncated)

    def __eq__(self, other):
        return self.__reduce__() == other.__reduce__() if isinstance(other, JsonMatch) else NotImplemented

    def __hash__(self):
        return hash((self.text, self.span))

    def __repr__(self):
        return f"JsonMatch(value={self.value!r}, span={self.span}, repairs={self.repairs}, truncated={self.truncated})"


@cython.final
@cython.no_gc
cdef class Candidate:
    def __dealloc__(self):
        PyMem_Free(self.edits)

    @property
    def is_whole(self):
        return self.stage == STAGE_WHOLE

    @property
    def is_cut_off(self):
        return self.stage == STAGE_CUT_OFF

    @property
    def problem(self):
        """Why no repair is safe; None if one is."""
        return describe(self.fault) if self.stage == STAGE_FAILED else None

    cpdef str text(self):
        if self.edit_count:
            return canonical(edited(self.reply, self.start, self.end, self.edits, self.edit_count))
        return substring(self.reply, self.start, self.end)

    cpdef object value(self):
        cdef Py_ssize_t index = 0
        while index < self.edit_count and self.edits[index].kind == FIX_CONTROL_CHARACTER:
            index += 1
        if index == self.edit_count:  # the decoder reads raw control characters itself, sooner than their escapes
            return run(scan_with_controls if index else scan_once, self.reply, self.start, self.reply, self.start)
        return decode(edited(self.reply, self.start, self.end, self.edits, self.edit_count), 0, self.reply, self.start)

    cpdef object match(self):
        cdef JsonMatch match = match_of(self.text(), self.reply, self.start, self.end)
        match.truncated = self.stage == STAGE_CUT_OFF
        if self.edit_count:
            match.repaired = self
        return match
