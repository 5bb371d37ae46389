"""Which of several candidates is the answer. Each rule removes some, and records why; none removes them all."""

from bisect import bisect_left
from collections.abc import Callable, Hashable
from itertools import pairwise

from .._scan.candidate import MARKED_SETTING, OWN_LINES_SETTING, SENTENCE_SETTING
from .._scan.places import place
from .._scan.splitter import Splitter
from ..errors import AmbiguousError
from .cues import signal_between
from .echoes import Identities, echoes_prompt, field_names, is_blank_form
from .readings import Options, Reading, answer_elements
from .shapes import ANY, Shape

PICKS: dict[str, Callable[[list[Reading]], Reading]] = {
    "first": lambda tied: tied[0],
    "last": lambda tied: tied[-1],
    "largest": lambda tied: max(tied, key=lambda reading: reading.end - reading.start),
}
_PLACES_LISTED = 4
_PRESENTS = (":", "：", "是", "为", " is", " be", " meant")  # as opposed to mentioning a value in passing


def _without(readings: list[Reading], losers: list[Reading], reason: str) -> list[Reading]:
    if not losers or len(losers) == len(readings):
        return readings
    for reading in losers:
        reading.lost_because = reason
    return [reading for reading in readings if not reading.lost_because]


def _without_filled_in(readings: list[Reading], echoes: list[Reading]) -> list[Reading]:
    """A blank form loses, even in a fence, to a value on lines of its own that fills it in."""
    others = set(readings).difference(echoes)
    filled = {field_names(other.plain.value) for other in others if other.plain and other.setting >= OWN_LINES_SETTING}
    forms = [echo for echo in echoes if is_blank_form(echo.whole_value)]
    losers = [form for form in forms if (names := field_names(form.whole_value)) and names in filled]
    return _without(readings, losers, "it is a template that another value fills in")


def _without_misfits(readings: list[Reading], text: str, shape: Shape) -> list[Reading]:
    """A correction that does not fit stays, so that its error is raised and the withdrawn draft is not returned."""
    misfits = [reading for reading in readings if not reading.could_fit(text, shape)]
    corrections = {
        later
        for earlier, later in pairwise(readings)
        if earlier.match and later.misfit and field_names(earlier.whole_value) & field_names(later.whole_value)
        if signal_between(text, earlier.end, later.start).announces_later
    }
    return _without(readings, [misfit for misfit in misfits if misfit not in corrections], "it does not fit the type")


def _mark_answer_elements(readings: list[Reading], reply: Splitter) -> None:
    starts = [reading.start for reading in readings]
    for start, end in answer_elements(reply):
        inside = readings[bisect_left(starts, start) : bisect_left(starts, end)]
        best = max((reading.setting for reading in inside), default=None)
        for reading in inside:
            if reading.setting == best:
                reading.setting = MARKED_SETTING


def _promote_corrections(readings: list[Reading], text: str) -> None:
    """A value that takes the place of an earlier one is its equal, whatever its own setting."""
    for earlier, later in pairwise(readings):
        if earlier.setting > later.setting >= SENTENCE_SETTING and text[earlier.start] == text[later.start]:
            lead_in = text[max(later.start - 16, 0) : later.start].rstrip(" \t\r\n*`")
            is_presented = later.setting > SENTENCE_SETTING or lead_in.endswith(_PRESENTS)
            if is_presented and any(signal_between(text, earlier.end, later.start)):
                later.setting = earlier.setting


def _superseded(readings: list[Reading], text: str) -> list[Reading]:
    for index in range(len(readings) - 1, 0, -1):
        if signal_between(text, readings[index - 1].end, readings[index].start).announces_later:
            return readings[:index]
    return []


def _among_equals(readings: list[Reading], echoes: list[Reading], text: str) -> list[Reading]:
    sources = [text[reading.start : reading.end] for reading in readings]
    if len(set(sources)) == 1:
        return _without(readings, readings[1:], "it is a copy")
    identities = Identities()
    identity: dict[Reading, Hashable] = {
        reading: (None, source) if reading.whole_value is None else identities.of(reading.whole_value)
        for reading, source in zip(readings, sources, strict=True)
    }
    if echoes:
        readings = _without(readings, [echo for echo in echoes if not echo.lost_because], "it is a schema or template")
    if nested := identities.nested:
        parts = [reading for reading in readings if identity[reading] in nested]
        readings = _without(readings, parts, "it is part of another value")
    readings = _without(readings, _superseded(readings, text), "a later value is announced as the answer")
    first = {identity[reading]: reading for reading in reversed(readings)}
    return _without(readings, [copy for copy in readings if first[identity[copy]] is not copy], "it is a copy")


def choose(readings: list[Reading], reply: Splitter, options: Options) -> Reading:
    text = reply.text
    if options.shape is not ANY:
        readings = _without_misfits(readings, text, options.shape)
    echoes = [reading for reading in readings if echoes_prompt(reading.whole_value)]
    if echoes:
        readings = _without_filled_in(readings, echoes)
    if len({reading.setting for reading in readings}) > 1 or readings[0].setting < MARKED_SETTING:
        _mark_answer_elements(readings, reply)
        _promote_corrections(readings, text)
        best = max([reading.setting for reading in readings])
        worse = [reading for reading in readings if reading.setting < best]
        readings = _without(readings, worse, "another value has a better setting")
    if len(readings) > 1:
        readings = _among_equals(readings, echoes, text)
    if len(readings) == 1 or not any(reading.could_fit(text, options.shape) for reading in readings):
        return readings[-1]
    if options.pick is None:
        places = "; ".join(place(text, reading.start) for reading in readings[:_PLACES_LISTED])
        more = "; ..." if len(readings) > _PLACES_LISTED else ""
        raise AmbiguousError(
            f"{len(readings)} JSON values could be the answer, at {places}{more}. "
            'pick="first", "last" or "largest" chooses one, and find_all_json returns them all',
            [reading.match for reading in readings if reading.match],
        )
    picked = PICKS[options.pick](readings)
    return _without(readings, [reading for reading in readings if reading is not picked], f"pick is {options.pick}")[0]
