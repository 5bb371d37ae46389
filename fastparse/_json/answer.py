"""The JSON that the model meant."""

from __future__ import annotations

import builtins
from collections.abc import Sequence

from .._delimiters import DEFAULT_TABLE, table_for
from .._scan.candidate import Candidate, JsonMatch
from .._scan.finder import candidates_of, sole_answer
from ..errors import NoJsonError, ParseError
from .choice import outcome_among
from .readings import Options, readings_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import overload

    from .._hints import Any, Delimiters, Pick, T

DEFAULT_OPTIONS = Options(DEFAULT_TABLE, False, None, True, False, None)
_NO_JSON = (
    "the reply holds no JSON outside its thoughts; numbers in brackets within a sentence count only with type=list"
)


def answer_among(candidates: Sequence[Candidate], text: str, options: Options) -> JsonMatch | None:
    outcome = outcome_among(candidates, text, options)
    if isinstance(outcome, ParseError):
        raise outcome
    return outcome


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
        return answer_among(found, text, DEFAULT_OPTIONS) if isinstance(found, tuple) else found
    options = Options(table_for(delimiters), starts_in_thought, type, repair, partial, pick)
    candidates = candidates_of(text, options.table, starts_in_thought, options.wants_list, repair)
    return answer_among(candidates, text, options)


if TYPE_CHECKING:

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
        if not isinstance(found, tuple):
            return found
        match = answer_among(found, text, DEFAULT_OPTIONS) if found else None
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
    options = Options(table_for(delimiters), starts_in_thought, type, repair, True, None)
    candidates = candidates_of(text, options.table, starts_in_thought, options.wants_list, repair)
    matches = (reading.match for reading in readings_of(candidates, text, options))
    return [match for match in matches if match and (repair or not match.repairs)]


class JSONOutputParser:
    """`parse_json` for one strictly valid object. Options are those of `parse_json`."""

    def __init__(self, **options: Any) -> None:
        self.options = {"type": dict, "repair": False, **options}
        find_json("", **self.options)  # a wrong option fails here, not at the first reply

    def parse(self, result: str) -> dict[str, Any]:
        value: dict[str, Any] = parse_json(result, **self.options)
        return value
