"""The JSON that the model meant."""

import builtins
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias, TypeVar, overload

from .._delimiters import DEFAULT_TABLE, Delimiters, table_for
from .._scan.candidate import Candidate, JsonMatch
from .._scan.delimiters import DelimiterTable
from .._scan.finder import candidates_of, sole_answer
from .._scan.splitter import Splitter, split
from ..errors import NoJsonError
from .choice import PICKS, choose
from .readings import Options, Reading, cut_off, read, scalars
from .shapes import shape_of

T = TypeVar("T")
Pick: TypeAlias = Literal["first", "last", "largest"]

_NO_JSON = (
    "the reply holds no JSON outside its thoughts; numbers in brackets within a sentence count only with type=list"
)


def options_of(wanted: Any, repair: bool, partial: bool, pick: str | None) -> Options:
    if pick is not None and pick not in PICKS:
        raise ValueError(f'pick must be "first", "last" or "largest", not {pick!r}')
    return Options(shape_of(wanted), repair, partial, pick)


DEFAULT_OPTIONS = options_of(None, repair=True, partial=False, pick=None)


def readings_of(candidates: Sequence[Candidate], reply: Splitter, options: Options) -> list[Reading]:
    readings = [read(candidate, options.shape) for candidate in candidates]
    if options.shape.wants_scalar:
        readings = sorted([*readings, *scalars(reply, options.shape)], key=lambda reading: reading.start)
    return readings


def answer_among(
    candidates: Sequence[Candidate], text: str, table: DelimiterTable, starts_in_thought: bool, options: Options
) -> JsonMatch | None:
    if len(candidates) < 2 and not options.shape.wants_scalar:
        return read(candidates[0], options.shape).result(text, options) if candidates else None
    reply = split(text, table, starts_in_thought)
    readings = readings_of(candidates, reply, options)
    return choose(readings, reply, options).result(text, options) if readings else None


def default_answer(candidates: Sequence[Candidate], text: str) -> JsonMatch | None:
    if len(candidates) == 1 and (only := candidates[0]).is_cut_off:
        raise cut_off(text, only.start, only.end, only.text)
    return answer_among(candidates, text, DEFAULT_TABLE, False, DEFAULT_OPTIONS)


def find_json(
    text: str,
    /,
    *,
    type: Any = None,
    repair: bool = True,
    partial: bool = False,
    pick: Pick | None = None,
    delimiters: Delimiters | None = None,
    starts_in_thought: bool = False,
) -> JsonMatch | None:
    """`parse_json` with the value's place and repairs, and None in place of `NoJsonError`."""
    if type is None and pick is None and delimiters is None and repair and not (starts_in_thought or partial):
        found: JsonMatch | tuple[Candidate, ...] = sole_answer(text, DEFAULT_TABLE, True)
        return default_answer(found, text) if isinstance(found, tuple) else found
    table, options = table_for(delimiters), options_of(type, repair, partial, pick)
    candidates = candidates_of(text, table, starts_in_thought, options.shape.wants_list, repair)
    return answer_among(candidates, text, table, starts_in_thought, options)


@overload
def parse_json(
    text: str,
    /,
    *,
    type: builtins.type[T],
    repair: bool = True,
    partial: bool = False,
    pick: Pick | None = None,
    delimiters: Delimiters | None = None,
    starts_in_thought: bool = False,
) -> T: ...
@overload
def parse_json(
    text: str,
    /,
    *,
    type: Any = None,
    repair: bool = True,
    partial: bool = False,
    pick: Pick | None = None,
    delimiters: Delimiters | None = None,
    starts_in_thought: bool = False,
) -> Any: ...
def parse_json(
    text: str,
    /,
    *,
    type: Any = None,
    repair: bool = True,
    partial: bool = False,
    pick: Pick | None = None,
    delimiters: Delimiters | None = None,
    starts_in_thought: bool = False,
) -> Any:
    """The JSON value that a reply gives as its answer, or a `ParseError` that says why there is none.

    `type` admits only a value that fits it. `repair=False` refuses broken syntax, `partial=True` accepts a value that
    was cut off, and `pick` settles a tie between several values.
    """
    if type is None and pick is None and delimiters is None and repair and not (starts_in_thought or partial):
        found = sole_answer(text, DEFAULT_TABLE, False)
        if found.__class__ is not tuple:
            return found
        match = default_answer(found, text) if found else None
    else:
        match = find_json(
            text,
            type=type,
            repair=repair,
            partial=partial,
            pick=pick,
            delimiters=delimiters,
            starts_in_thought=starts_in_thought,
        )
    if match is None:
        raise NoJsonError(_NO_JSON)
    return match.value


def find_all_json(
    text: str,
    /,
    *,
    type: Any = None,
    repair: bool = True,
    delimiters: Delimiters | None = None,
    starts_in_thought: bool = False,
) -> list[JsonMatch]:
    """Every readable candidate outside the thoughts that fits `type`, in order. Cut-off ones are flagged."""
    table, options = table_for(delimiters), options_of(type, repair, partial=True, pick=None)
    reply = split(text, table, starts_in_thought)
    candidates = candidates_of(text, table, starts_in_thought, options.shape.wants_list, repair, reply)
    matches = (reading.match for reading in readings_of(candidates, reply, options))
    return [match for match in matches if match and (repair or not match.repairs)]


class JSONOutputParser:
    """`parse_json` for one strictly valid object. Options are those of `parse_json`."""

    def __init__(self, **options: Any) -> None:
        self.options = {"type": dict, "repair": False, **options}
        find_json("", **self.options)  # a wrong option fails here, not at the first reply

    def parse(self, result: str) -> dict[str, Any]:
        value: dict[str, Any] = parse_json(result, **self.options)
        return value
