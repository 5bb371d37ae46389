"""Each candidate of a reply, decoded and held against the caller's options.

An outcome is a match, or the error for the caller to raise: batch only reports it, and raising costs more than reading.
"""

cimport cython
from cpython.object cimport Py_TYPE

from .._scan.candidate cimport MARKED
from .._scan.finder cimport candidates_of
from .._scan.mending cimport STAGE_CUT_OFF, STAGE_FAILED, STAGE_WHOLE, describe
from .._scan.named cimport inner_spans
from .._scan.splitter cimport split
from .._scan.text cimport substring

import json
import re
from functools import lru_cache
from operator import attrgetter

from .._delimiters import frozen, table_for
from .._scan.places import place
from ..errors import InvalidJsonError, LimitError, TruncatedError

cdef str JSON_FENCE = r"(?is)```json\b(.*?)(?:```|$)"
cdef tuple PICKS = ("first", "last", "largest")


@cython.final
cdef class Options:
    def __cinit__(self, pairs, bint starts_in_thought, wanted, bint repair, bint partial, pick):
        if pick is not None and pick not in PICKS:
            raise ValueError(f'pick must be "first", "last" or "largest", not {pick!r}')
        self.settings = (pairs, starts_in_thought, wanted, repair, partial, pick)
        self.table, self.starts_in_thought = table_for(pairs), starts_in_thought
        self.repair, self.partial, self.pick = repair, partial, pick
        self.is_usual = pairs is None and not starts_in_thought and (wanted is None or wanted is dict)
        if wanted is not None:
            from .shapes import shape_of  # which loads typing

            self.shape = shape_of(wanted)
            self.wants_list, self.wants_scalar = self.shape.wants_list, self.shape.wants_scalar

    def __reduce__(self):
        return options_for, self.settings


cdef object usual_with(wanted):
    return Options(None, False, wanted, True, False, None)


cdef object remembered = lru_cache(maxsize=256)(Options), remembered_by_type = lru_cache(maxsize=256)(usual_with)
cdef Options DEFAULT_OPTIONS = usual_with(None)


cdef Options unusual_options(tuple settings):
    try:
        hash(settings)
    except TypeError:
        return Options(*settings)
    return remembered(*settings)


cpdef Options options_for(delimiters, bint starts_in_thought, wanted, bint repair, bint partial, pick):
    if delimiters is None and pick is None and repair and not (starts_in_thought or partial):
        if wanted is None:
            return DEFAULT_OPTIONS
        if isinstance(wanted, type) and Py_TYPE(wanted).tp_hash == Py_TYPE(type).tp_hash:  # so it can be hashed
            return remembered_by_type(wanted)
    return unusual_options((
        None if delimiters is None else frozen(delimiters), starts_in_thought, wanted, repair, partial, pick))


@cython.final
@cython.freelist(8)
cdef class Reading:
    cdef bint could_fit(self, object text, Options options) except -1:
        """What is broken or cut off cannot be validated, so its bracket decides."""
        if self.match is not None or options.shape is None:
            return True
        return (self.plain is None or self.plain.truncated) and text[self.start] in options.shape.openers

    cdef object outcome(self, object text, Options options):
        if self.plain is None:
            return beyond_repair(self.candidate, text)
        if not options.repair and (repairs := self.plain.repairs):
            kind, offset = repairs[0]
            return InvalidJsonError(f"the JSON that starts at {place(text, self.start)} is not valid "
                                    f"({kind} at {place(text, offset)}); repair=True mends it")
        if self.plain.truncated and not options.partial:
            return cut_off(self.candidate, text)
        if self.match is not None:
            return self.match
        error = InvalidJsonError(
            f"the JSON at {place(text, self.start)} does not fit type={options.shape.name}: {self.misfit.reason}")
        error.__cause__ = self.misfit.cause
        return error


cdef object beyond_repair(Candidate candidate, object text):
    cdef Py_ssize_t offset = candidate.fault_offset
    near = substring(text, max(offset - 20, candidate.start), offset + 20)
    return InvalidJsonError(f"the JSON that starts at {place(text, candidate.start)} cannot be repaired safely: "
                            f"{describe(candidate.fault)} at {place(text, offset)}, near {near!r}")


cdef object cut_off(Candidate candidate, object text):
    error = TruncatedError.__new__(  # its `__init__` is slow, being Python
        TruncatedError, f"the JSON that starts at {place(text, candidate.start)} is cut off at "
        f"{place(text, candidate.end)}; partial=True returns what is there")
    error._partial_text = candidate.text
    return error


cdef Reading new_reading(Py_ssize_t start, Py_ssize_t end, int setting, JsonMatch plain, Options options):
    cdef Reading reading = Reading.__new__(Reading)
    reading.start, reading.end, reading.setting, reading.plain = start, end, setting, plain
    if plain is not None:
        reading.whole_value = None if plain.truncated else plain.value
        fitted = plain if options.shape is None else options.shape.fit(plain)
        if isinstance(fitted, JsonMatch):
            reading.match = fitted
        else:
            reading.misfit = fitted
    return reading


cdef Reading read(Candidate candidate, Options options):
    plain = None if candidate.stage == STAGE_FAILED else candidate.match()
    cdef Reading reading = new_reading(candidate.start, candidate.end, candidate.setting, plain, options)
    reading.candidate = candidate
    return reading


cdef object outcome_of(Candidate candidate, object text, Options options):
    """For a reply's only candidate."""
    if candidate.stage == STAGE_CUT_OFF and options.repair and not options.partial:
        return cut_off(candidate, text)  # without decoding what is there
    if candidate.stage == STAGE_WHOLE and options.repair and options.shape is None:
        return candidate.match()
    return read(candidate, options).outcome(text, options)


cdef list answer_elements(object text, Options options):
    return inner_spans(text, "answer", options.table, options.starts_in_thought)


cdef list scalars(object text, Options options):
    """The valid scalars that fill the answer, a json fence or an <answer> element."""
    cdef list found = [], pieces = split(text, options.table, options.starts_in_thought).spans(of_answer=True)
    fences = [fence.span(1) for start, end in pieces for fence in re.compile(JSON_FENCE).finditer(text, start, end)]
    for start, end in [*(pieces if len(pieces) == 1 else ()), *fences, *answer_elements(text, options)]:
        frame = text[start:end]
        source = frame.removeprefix("\ufeff").strip()
        if not source or source[0] not in '"-0123456789tfn' or source == "-Infinity":
            continue
        first = start + frame.index(source[0])
        try:
            value = json.loads(source)
        except json.JSONDecodeError:
            continue
        except ValueError as error:
            raise LimitError(f"the integer at {place(text, first)} is too long: {error}") from None
        end = first + len(source)
        found.append(new_reading(first, end, MARKED, JsonMatch(value, source, (first, end)), options))
    return found


cpdef list candidates_in(object text, Options options, Splitter reply=None):
    """`reply` is the text already split, if the caller has it."""
    return candidates_of(text, options.table, options.starts_in_thought, options.wants_list, options.repair, reply)


cpdef list readings_of(object candidates, object text, Options options):
    cdef list readings = [read(<Candidate?>candidate, options) for candidate in candidates]
    if options.wants_scalar:
        readings += scalars(text, options)
        readings.sort(key=attrgetter("start"))
    return readings
