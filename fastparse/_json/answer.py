"""The JSON that the model meant."""

from .._hints import Any, Delimiters, Pick
from .._scan.candidate import JsonMatch
from ..errors import NoJsonError, ParseError
from .choice import outcome_in
from .readings import candidates_in, options_for, readings_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    import builtins
    from typing import TypeVar, overload

    T = TypeVar("T")

_NO_JSON = (
    "the reply holds no JSON outside its thoughts; numbers in brackets within a sentence count only with type=list",
)


def _value_of(outcome: Any) -> Any:
    if isinstance(outcome, (dict, list)):
        return outcome
    if isinstance(outcome, JsonMatch):
        return outcome.value
    raise NoJsonError(*_NO_JSON) if outcome is None else outcome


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
    options = options_for(delimiters, starts_in_thought, type, repair, partial, pick)
    outcome: JsonMatch | ParseError | None = outcome_in(text, options, True)
    if isinstance(outcome, ParseError):
        raise outcome
    return outcome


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
    options = options_for(delimiters, starts_in_thought, type, repair, partial, pick)
    outcome = outcome_in(text, options, False)
    if outcome is None:
        raise NoJsonError(*_NO_JSON)  # here, since each level makes an error cost more
    return _value_of(outcome)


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
    options = options_for(delimiters, starts_in_thought, type, repair, True, None)
    matches = [reading.match for reading in readings_of(candidates_in(text, options), text, options)]
    return [match for match in matches if match and (repair or not match.repairs)]


class JSONOutputParser:
    """`parse_json` for one strictly valid object. Options are those of `parse_json`."""

    def __init__(
        self,
        *,
        type: Any = dict,
        repair: bool = False,
        partial: bool = False,
        pick: Pick | None = None,
        delimiters: Delimiters | None = None,
        starts_in_thought: bool = False,
    ) -> None:
        self._options = options_for(delimiters, starts_in_thought, type, repair, partial, pick)

    def parse(self, result: str) -> dict[str, Any]:
        value: dict[str, Any] = _value_of(outcome_in(result, self._options, False))
        return value
