"""What a streaming parser yields: provisional outputs on the way, and the rest once the whole reply has been judged."""

import pickle
from collections.abc import Callable
from typing import Any, Protocol

from .._stream.events import Event
from .._stream.stream import Stream
from ..errors import ParseError
from ._json_patch import operations
from ._xml_stream import LeafFollower
from ._xml_values import Leaf

# A model is validated whole. Waiting until the answer has grown by this share keeps a stream's total cost linear.
_GROWTH_BETWEEN_VALIDATIONS = 1 / 256


class Outputs(Protocol):
    def after_chunk(self, stream: Stream, events: list[Event]) -> list[Any]: ...
    def at_end(self, reply: str) -> list[Any]: ...


class Values:
    """The value each time it changes, or with `diff` the patch that leads to it."""

    def __init__(self, parse: Callable[[str], Any], diff: bool) -> None:
        self._parse, self._diff = parse, diff
        self._sent: Any = None

    def after_chunk(self, stream: Stream, events: list[Event]) -> list[Any]:
        snapshot = stream.snapshot()
        return [] if snapshot is None else self._send(snapshot)

    def at_end(self, reply: str) -> list[Any]:
        value = self._parse(reply)
        # To Python 1, 1.0 and True are equal. Only the last value is worth the cost of telling them apart.
        return self._send(value) if repr(value) == repr(self._sent) else self._replace(value)

    def _send(self, value: Any) -> list[Any]:
        return [] if value == self._sent else self._replace(value)

    def _replace(self, value: Any) -> list[Any]:
        previous, self._sent = self._sent, value
        if not self._diff:
            return [value]
        patch = list(operations(previous, value))
        return [patch] if patch else []


class Models(Values):
    """The values that `validate` turns into a model; it returns None for the others."""

    def __init__(self, parse: Callable[[str], Any], diff: bool, validate: Callable[[Any], Any]) -> None:
        super().__init__(parse, diff)
        self._validate = validate
        self._validated: Any = None
        self._length = self._length_when_validated = 0

    def after_chunk(self, stream: Stream, events: list[Event]) -> list[Any]:
        self._length += sum(len(event.text) for event in events if event.kind == "answer")
        if self._length - self._length_when_validated < int(self._length * _GROWTH_BETWEEN_VALIDATIONS):
            return []
        snapshot = stream.snapshot()
        if snapshot is None or snapshot == self._validated:
            return []
        self._validated, self._length_when_validated = snapshot, self._length
        # Validators may change their input, and snapshots share parts. Pickling is a fast deep copy.
        model = self._validate(pickle.loads(pickle.dumps(snapshot)))
        return [] if model is None else self._send(model)


class Leaves:
    """Each leaf of an XML answer, in the form that `shape` gives it. Unless `eager`, all come at the end."""

    def __init__(self, parse: Callable[[str], list[Leaf]], shape: Callable[[Leaf], Any], eager: bool) -> None:
        self._parse, self._shape = parse, shape
        self._follower = LeafFollower() if eager else None
        self._sent: list[Leaf] = []

    def after_chunk(self, stream: Stream, events: list[Event]) -> list[Any]:
        leaves: list[Leaf] = []
        for event in events:
            if self._follower and event.kind == "answer":
                leaves += self._follower.feed(event.text)
            elif self._follower and event.kind == "reclassify":
                leaves, self._follower = [], None if self._sent else LeafFollower()
        self._sent += leaves
        return [self._shape(leaf) for leaf in leaves]

    def at_end(self, reply: str) -> list[Any]:
        leaves = self._parse(reply)
        if leaves[: len(self._sent)] != self._sent:  # these outputs add up, so none can be taken back
            raise ParseError(
                "elements that were already streamed proved not to be the answer; "
                "if they were reasoning whose opener is in the prompt, pass starts_in_thought=True"
            )
        return [self._shape(leaf) for leaf in leaves[len(self._sent) :]]
