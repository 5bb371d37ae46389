"""Which of several candidates is the answer. Each rule removes some, and records why; none removes them all."""

from bisect import bisect_left
from collections.abc import Callable, Hashable
from itertools import pairwise

from .._scan.candidate import MARKED_SETTING, SENTENCE_SETTING
from .._scan.places import place
from .._scan.splitter import Splitter
from ..errors import AmbiguousError
from .cues import announces_answer
from .echoes import Identities, echoes_prompt, field_names
from .readings import Options, Reading, answer_elements

PICKS: dict[str, Callable[[list[Reading]], Reading]] = {
    "first": lambda tied: tied[0],
    "last": lambda tied: tied[-1],
    "largest": lambda tied: max(tied, key=lambda reading: reading.end - reading.start),
}
_PLACES_LISTED = 4


def _without(readings: list[Reading], loses: Callable[[Reading], object], reason: str) -> list[Reading]:
    verdicts = [loses(reading) for reading in readings] if len(readings) > 1 else [False]
    if all(verdicts):
        return readings
    for reading, lost in zip(readings, verdicts, strict=True):
        if lost:
            reading.lost_because = reason
    return [reading for reading in readings if not reading.lost_because]


def _echoes_prompt(reading: Reading) -> bool:
    return echoes_prompt(reading.whole_value)


def _without_filled_in_echoes(readings: list[Reading]) -> list[Reading]:
    """A schema or template loses to the value that fills it in, whatever their settings."""
    filled = {
        field_names(reading.plain.value)
        for reading in readings
        if reading.plain and reading.setting >= SENTENCE_SETTING and not _echoes_prompt(reading)
    } - {frozenset()}
    return _without(
        readings,
        lambda reading: field_names(reading.whole_value) in filled and _echoes_prompt(reading),
        "it is a schema or template that another value fills in",
    )


def _mark_answer_elements(readings: list[Reading], reply: Splitter) -> None:
    starts = [reading.start for reading in readings]
    for start, end in answer_elements(reply):
        inside = readings[bisect_left(starts, start) : bisect_left(starts, end)]
        best = max((reading.setting for reading in inside), default=None)
        for reading in inside:
            if reading.setting == best:
                reading.setting = MARKED_SETTING


def _promote_corrections(readings: list[Reading], text: str) -> None:
    """A value announced as replacing one with the same keys is its equal, even inside a sentence."""
    for earlier, later in pairwise(readings):
        if earlier.setting > later.setting >= SENTENCE_SETTING and earlier.plain and later.plain:
            keys = field_names(earlier.plain.value)
            if keys and keys == field_names(later.plain.value) and announces_answer(text, earlier.end, later.start):
                later.setting = earlier.setting


def _without_superseded(readings: list[Reading], text: str) -> list[Reading]:
    for earlier, later in reversed(list(pairwise(readings))):
        if announces_answer(text, earlier.end, later.start):
            break
    else:
        return readings
    return _without(readings, lambda reading: reading.start < later.start, "a later value is announced as the answer")


def _among_equals(readings: list[Reading], text: str) -> list[Reading]:
    identities = Identities()
    identity: dict[Reading, Hashable] = {
        reading: text[reading.start : reading.end]
        if reading.whole_value is None
        else identities.of(reading.whole_value)
        for reading in readings
    }
    readings = _without(readings, _echoes_prompt, "it is a schema or template")
    readings = _without(readings, lambda reading: identity[reading] in identities.nested, "it is part of another value")
    readings = _without_superseded(readings, text)
    first = {identity[reading]: reading for reading in reversed(readings)}
    return _without(readings, lambda reading: first[identity[reading]] is not reading, "it is a copy")


def choose(readings: list[Reading], reply: Splitter, options: Options) -> Reading:
    text = reply.text
    readings = _without(
        readings, lambda reading: not reading.could_fit(text, options.shape), "it does not fit the type"
    )
    readings = _without_filled_in_echoes(readings)
    _mark_answer_elements(readings, reply)
    _promote_corrections(readings, text)
    best = max(reading.setting for reading in readings)
    readings = _without(readings, lambda reading: reading.setting < best, "another value has a better setting")
    if len(readings) > 1:
        readings = _among_equals(readings, text)
    if len(readings) == 1 or not readings[-1].could_fit(text, options.shape):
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
    return _without(readings, lambda reading: reading is not picked, f"pick is {options.pick}")[0]
