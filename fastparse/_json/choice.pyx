"""Which of several candidates is the answer. Each rule removes some, and records why; none removes them all."""

from .._scan.candidate cimport IN_SENTENCE, MARKED, ON_OWN_LINES, Candidate, JsonMatch
from .._scan.finder cimport sole_answer
from .._scan.text cimport char_at, substring
from .echoes cimport Identities, echoes_prompt, field_names, is_blank_form
from .readings cimport Options, Reading, answer_elements, candidates_in, outcome_of, readings_of

from .._scan.places import place
from ..errors import AmbiguousError
from . import cues

cdef object signal_between = cues.signal_between, ANNOUNCES_LATER = cues.ANNOUNCES_LATER

cdef enum:
    PLACES_LISTED = 4

cdef tuple PRESENTS = (":", "：", "是", "为", " is", " be", " meant")  # as opposed to mentioning a value in passing


cdef list without(list readings, list losers, str reason):
    cdef Reading reading
    if not losers or len(losers) == len(readings):
        return readings
    for reading in losers:
        reading.lost_because = reason
    return [reading for reading in readings if reading.lost_because is None]


cdef inline bint is_announced(Reading earlier, Reading later, object text) except -1:
    return signal_between(text, earlier.end, later.start) == ANNOUNCES_LATER


cdef inline int best_setting(list readings) noexcept:
    cdef Reading reading
    cdef int best = 0
    for reading in readings:
        best = max(best, reading.setting)
    return best


cdef list without_filled_in(list readings, list echoes):
    """A blank form loses, even in a fence, to a value on lines of its own that fills it in."""
    cdef Reading other, echo
    filled = {field_names(other.plain.value) for other in set(readings).difference(echoes)
              if other.plain is not None and other.setting >= ON_OWN_LINES}
    filled.discard(frozenset())
    losers = [echo for echo in echoes if is_blank_form(echo.whole_value) and field_names(echo.whole_value) in filled]
    return without(readings, losers, "it is a template that another value fills in")


cdef list without_misfits(list readings, object text, Options options):
    """A correction that does not fit stays, so that its error is raised and the withdrawn draft is not returned."""
    cdef Reading later, earlier = None
    cdef list misfits = []
    for later in readings:
        if not later.could_fit(text, options) and not (
                earlier is not None and earlier.match is not None and later.misfit is not None
                and field_names(earlier.whole_value) & field_names(later.whole_value)
                and is_announced(earlier, later, text)):
            misfits.append(later)
        earlier = later
    return without(readings, misfits, "it does not fit the type")


cdef int mark_answer_elements(list readings, list elements) except -1:
    cdef Reading reading
    from bisect import bisect_left  # few replies need it

    starts = [reading.start for reading in readings]
    for start, end in elements:
        inside = readings[bisect_left(starts, start):bisect_left(starts, end)]
        best = best_setting(inside)
        for reading in inside:
            if reading.setting == best:
                reading.setting = MARKED
    return 0


cdef int promote_corrections(list readings, object text) except -1:
    """A value that takes the place of an earlier one is its equal, whatever its own setting."""
    cdef Reading earlier, later
    for index in range(1, len(readings)):
        earlier, later = readings[index - 1], readings[index]
        if earlier.setting > later.setting >= IN_SENTENCE and (
                char_at(text, earlier.start) == char_at(text, later.start)):
            lead_in = substring(text, max(later.start - 16, 0), later.start).rstrip(" \t\r\n*`")
            if (later.setting > IN_SENTENCE or lead_in.endswith(PRESENTS)) and (
                    signal_between(text, earlier.end, later.start)):
                later.setting = earlier.setting
    return 0


cdef list superseded(list readings, object text):
    for index in range(len(readings) - 1, 0, -1):
        if is_announced(readings[index - 1], readings[index], text):
            return readings[:index]
    return []


cdef inline str source_of(Reading reading, object text):
    return substring(text, reading.start, reading.end)


cdef bint are_verbatim_copies(list readings, object text) except -1:
    cdef Reading reading, first = readings[0]
    for reading in readings:
        if reading.end - reading.start != first.end - first.start:
            return False
    return len({source_of(reading, text) for reading in readings}) == 1


cdef list among_equals(list readings, list echoes, object text):
    cdef Reading reading
    if are_verbatim_copies(readings, text):
        return without(readings, readings[1:], "it is a copy")
    cdef Identities identities = Identities.__new__(Identities)
    for reading in readings:
        reading.identity = (
            (None, source_of(reading, text)) if reading.whole_value is None else identities.of(reading.whole_value))
    if echoes:
        losers = [reading for reading in echoes if reading.lost_because is None]
        readings = without(readings, losers, "it is a schema or template")
    if identities.nested:
        losers = [reading for reading in readings if reading.identity in identities.nested]
        readings = without(readings, losers, "it is part of another value")
    readings = without(readings, superseded(readings, text), "a later value is announced as the answer")
    cdef dict first = {}
    losers = [reading for reading in readings if first.setdefault(reading.identity, reading) is not reading]
    return without(readings, losers, "it is a copy")


cdef Reading picked(list tied, object pick):
    cdef Reading reading, chosen = tied[len(tied) - 1 if pick == "last" else 0]
    if pick == "largest":
        for reading in tied:
            if reading.end - reading.start > chosen.end - chosen.start:
                chosen = reading
    return chosen


cpdef list finalists(list readings, object text, Options options):
    """The one that gives the outcome, or those that are tied. There must be some."""
    cdef Reading reading
    cdef int best
    if options.shape is not None:
        readings = without_misfits(readings, text, options)
    cdef list echoes = [reading for reading in readings if echoes_prompt(reading.whole_value)]
    if echoes:
        readings = without_filled_in(readings, echoes)
    if any([reading.setting < MARKED for reading in readings]):
        if elements := answer_elements(text, options):
            mark_answer_elements(readings, elements)
        promote_corrections(readings, text)
        best = best_setting(readings)
        worse = [reading for reading in readings if reading.setting < best]
        readings = without(readings, worse, "another value has a better setting")
    if len(readings) > 1:
        readings = among_equals(readings, echoes, text)
    if len(readings) == 1 or not any([reading.could_fit(text, options) for reading in readings]):
        return readings[len(readings) - 1:]
    if options.pick is None:
        return readings
    chosen = picked(readings, options.pick)
    return without(readings, [reading for reading in readings if reading is not chosen], f"pick is {options.pick}")


cdef object ambiguity(list tied, object text):
    cdef Reading reading
    places = "; ".join([place(text, reading.start) for reading in tied[:PLACES_LISTED]])
    error = AmbiguousError.__new__(  # its `__init__` is slow, being Python
        AmbiguousError,
        f"{len(tied)} JSON values could be the answer, at {places}{'; ...' if len(tied) > PLACES_LISTED else ''}. "
        'pick="first", "last" or "largest" chooses one, and find_all_json returns them all')
    error.matches = [reading.match for reading in tied if reading.match is not None]
    return error


cdef object outcome_among(object candidates, object text, Options options):
    """The answer as a match, the error for the caller to raise, or None if there is no JSON."""
    if len(candidates) < 2 and not options.wants_scalar:
        return outcome_of(<Candidate?>candidates[0], text, options) if candidates else None
    cdef list readings = readings_of(candidates, text, options)
    if not readings:
        return None
    readings = finalists(readings, text, options)
    return (<Reading>readings[0]).outcome(text, options) if len(readings) == 1 else ambiguity(readings, text)


cpdef object outcome_in(object text, Options options, bint as_match):
    """The same for a reply. Without `as_match`, the answer may come as its bare value."""
    if options.is_usual:
        found = sole_answer(text, options.table, options.repair, as_match)
        if isinstance(found, tuple):
            return outcome_among(found, text, options)
        if options.shape is None or isinstance((<JsonMatch>found).value if as_match else found, dict):
            return found
    return outcome_among(candidates_in(text, options), text, options)
