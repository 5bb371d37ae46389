"""What fastparse raises when it cannot give the right answer."""

import functools
import json
from collections.abc import Callable

from ._hints import Any


class ParseError(ValueError):
    """The reply does not hold what was asked for. `kind` names the subclass in logs and batch rows."""

    kind = "parse"


class NoJsonError(ParseError):
    """The answer holds no JSON."""

    kind = "no_json"


class InvalidJsonError(ParseError):
    """The answer's JSON has no single safe reading, or does not fit `type`."""

    kind = "invalid_json"


class TruncatedError(ParseError):
    """The answer's JSON was cut off; `partial` is what was there."""

    kind = "truncated"

    def __init__(self, message: str, partial_text: Callable[[], str] = lambda: "null") -> None:
        self.args = (message,)
        self._partial_text = partial_text  # such a value is long as a rule, and few callers want it

    @functools.cached_property
    def partial(self) -> Any:
        try:
            return json.loads(self._partial_text())
        except ValueError as error:
            raise LimitError(f"the value that was cut off holds an integer that is too long: {error}") from None

    def __reduce__(self) -> tuple[Any, ...]:
        return TruncatedError, (*self.args, functools.partial(str, self._partial_text()))


class AmbiguousError(ParseError):
    """Several values could be the answer; `matches` holds a `JsonMatch` for each readable one."""

    kind = "ambiguous"

    def __init__(self, message: str, matches: list[Any] | None = None) -> None:
        self.args = (message,)
        self.matches = matches or []


class LimitError(ParseError):
    """The input is past a documented limit."""

    kind = "limit"
