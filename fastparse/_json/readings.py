"""Each candidate of a reply, decoded and held against the caller's options."""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from .._scan.candidate import MARKED_SETTING, Candidate, JsonMatch
from .._scan.nodes import inner_spans
from .._scan.places import place
from .._scan.splitter import Splitter
from ..errors import InvalidJsonError, LimitError, ParseError, TruncatedError
from .shapes import ANY, MisfitError, Shape

_JSON_FENCE = r"(?is)```json\b(.*?)(?:```|$)"


class Options(NamedTuple):
    shape: Shape
    repair: bool
    partial: bool
    pick: str | None


class Reading:
    """`plain` is the decoded value, if any; `match` is that value as the type, if it fits."""

    __slots__ = ("candidate", "end", "lost_because", "match", "misfit", "plain", "setting", "start", "whole_value")

    def __init__(self, span: tuple[int, int], setting: int, plain: JsonMatch | None, shape: Shape) -> None:
        self.start, self.end = span
        self.setting = setting
        self.plain = plain
        self.whole_value = None if plain is None or plain.truncated else plain.value
        self.candidate: Candidate | None = None
        self.match: JsonMatch | None = None
        self.misfit: MisfitError | None = None
        self.lost_because = ""
        try:
            self.match = plain if plain is None or shape is ANY else shape.fit(plain)
        except MisfitError as error:
            self.misfit = error

    def could_fit(self, text: str, shape: Shape) -> bool:
        """What is broken or cut off cannot be validated, so its bracket decides."""
        if self.match is not None:
            return True
        return (self.plain is None or self.plain.truncated) and text[self.start] in shape.openers

    def result(self, text: str, options: Options) -> JsonMatch:
        if self.plain is None or (not options.repair and self.plain.repairs):
            raise self._invalid(text)
        if self.plain.truncated and not options.partial:
            raise cut_off(text, self.start, self.end, partial(str, self.plain.text))
        if self.match is None:
            message = f"the JSON at {place(text, self.start)} does not fit type={options.shape.name}: {self.misfit}"
            raise InvalidJsonError(message) from self.misfit.__cause__ if self.misfit else None
        return self.match

    def _invalid(self, text: str) -> ParseError:
        subject = f"the JSON that starts at {place(text, self.start)}"
        if self.plain is not None:
            kind, offset = self.plain.repairs[0]
            return InvalidJsonError(f"{subject} is not valid ({kind} at {place(text, offset)}); repair=True mends it")
        assert self.candidate is not None
        offset = self.candidate.fault_offset
        return InvalidJsonError(
            f"{subject} cannot be repaired safely: {self.candidate.problem} at {place(text, offset)}, "
            f"near {text[max(offset - 20, self.start) : offset + 20]!r}"
        )


def cut_off(text: str, start: int, end: int, partial_text: Callable[[], str]) -> TruncatedError:
    where = f"the JSON that starts at {place(text, start)} is cut off at {place(text, end)}"
    return TruncatedError(f"{where}; partial=True returns what is there", partial_text)


def read(candidate: Candidate, shape: Shape) -> Reading:
    plain = None if candidate.problem else candidate.match()
    reading = Reading((candidate.start, candidate.end), candidate.setting, plain, shape)
    reading.candidate = candidate
    return reading


def answer_elements(reply: Splitter) -> list[tuple[int, int]]:
    return inner_spans(reply, "answer")


def _frames(reply: Splitter) -> Iterator[tuple[int, int]]:
    pieces = reply.spans(of_answer=True)
    if len(pieces) == 1:
        yield pieces[0]
    for start, end in pieces:
        yield from (fence.span(1) for fence in re.compile(_JSON_FENCE).finditer(reply.text, start, end))
    yield from answer_elements(reply)


def scalars(reply: Splitter, shape: Shape) -> Iterator[Reading]:
    """The valid scalars that fill the answer, a json fence or an <answer> element."""
    for start, end in _frames(reply):
        frame = reply.text[start:end]
        source = frame.removeprefix("\ufeff").strip()
        if not source or source[0] not in '"-0123456789tfn' or source == "-Infinity":
            continue
        first = start + frame.index(source[0])
        try:
            value = json.loads(source)
        except json.JSONDecodeError:
            continue
        except ValueError as error:
            raise LimitError(f"the integer at {place(reply.text, first)} is too long: {error}") from None
        span = (first, first + len(source))
        yield Reading(span, MARKED_SETTING, JsonMatch(value, source, span), shape)
