"""A place in a reply that may hold its JSON. Its value always comes from the standard decoder."""

cimport cython
from cpython.mem cimport PyMem_Free

from .mending cimport FIX_CONTROL_CHARACTER, STAGE_CUT_OFF, edited, kinds_of, repairs_of
from .slicing cimport narrowed, slice_of
from .text cimport MAX_DEPTH, Span, choose_vector_level, length_of

import sys
from json import JSONDecodeError, JSONDecoder

from ..errors import InvalidJsonError, LimitError
from .places import place

choose_vector_level()

cdef extern from "Python.h":
    object PyObject_Call(object function, tuple arguments, void* keywords)  # the scanner wants a tuple in any case

cdef object scan_once = JSONDecoder().scan_once
cdef object scan_with_controls = JSONDecoder(strict=False).scan_once
cdef object scan_and_discard = JSONDecoder(object_hook=len).scan_once

cdef enum:
    WORTH_DISCARDING = 1 << 14


cdef object decode(object text, Py_ssize_t start, object reply, Py_ssize_t offset):
    """The value at text[start], which stands for the one at reply[offset]."""
    return run(scan_once, text, start, reply, offset)


cdef int validate(object text, Span span) except -1:
    """Let the decoder judge a value that nobody wants. The objects of a long one are dropped as they are made."""
    run(scan_and_discard if span.end - span.start > WORTH_DISCARDING else scan_once, text, span.start, text, span.start)
    return 0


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


cdef JsonMatch match_of(object reply, Span span):
    cdef JsonMatch match = JsonMatch.__new__(JsonMatch)
    match.source, match.within, match.in_reply = reply, span, span
    if 4 * (span.end - span.start) < length_of(reply):  # a small match must not keep a long reply alive
        match.source, match.within = slice_of(reply, span), Span(0, span.end - span.start)
    match.value = decode(match.source, match.within.start, reply, span.start)
    return match


@cython.final
@cython.freelist(4)
cdef class JsonMatch:
    """A value, its valid JSON text, where the reply had it, what was repaired, and whether it was cut off."""

    def __init__(self, value, str text not None, span, repairs=(), bint truncated=False):
        self.value, self.source, self.listed, self.truncated = value, text, tuple(repairs), truncated
        self.within = Span(0, len(text))
        self.in_reply.start, self.in_reply.end = span

    @property
    def text(self):
        return "" if self.source is None else slice_of(self.source, self.within)

    @property
    def span(self):
        return self.in_reply.start, self.in_reply.end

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
@cython.freelist(4)
cdef class Candidate:
    def __dealloc__(self):
        PyMem_Free(self.edits)

    cdef inline str mended(self):
        return edited(self.reply, self.start, self.end, self.edits, self.edit_count)

    def text(self):
        return narrowed(self.mended())

    cdef inline bint decodes_in_place(self) noexcept:
        """The decoder reads raw control characters itself, and sooner than their escapes."""
        for index in range(self.edit_count):
            if self.edits[index].kind != FIX_CONTROL_CHARACTER:
                return False
        return True

    cdef object value(self):
        if not self.decodes_in_place():
            return decode(self.mended(), 0, self.reply, self.start)
        return run(scan_with_controls if self.edit_count else scan_once, self.reply, self.start, self.reply, self.start)

    cdef JsonMatch match(self):
        cdef Span span = Span(self.start, self.end)
        if not self.edit_count:
            return match_of(self.reply, span)
        cdef JsonMatch match = JsonMatch.__new__(JsonMatch)
        match.source = self.mended()
        match.value = self.value() if self.decodes_in_place() else decode(match.source, 0, self.reply, self.start)
        match.within, match.in_reply = Span(0, length_of(match.source)), span
        match.truncated, match.repaired = self.stage == STAGE_CUT_OFF, self
        return match
