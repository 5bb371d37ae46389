"""How contestants are timed side by side: in turns, each round on strings that nobody has read before."""

import gc
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

import pytest

SECONDS_PER_CONTESTANT = 1.5  # in one race; a contestant that has used them sits out its remaining turns


class Reply(NamedTuple):
    text: str
    bare_json: str | None = None  # the valid JSON in the text, where it is known


def fresh(text: str) -> str:
    """An equal but new string. CPython keeps a string's UTF-8 form once a C or Rust library has asked for it."""
    return (text + " ")[:-1]


@dataclass(frozen=True)
class Contestant:
    name: str
    call: Callable[[Any], object]
    role: Literal["ours", "peer", "reference"] = "peer"  # a reference does less than the job: it is only shown
    prepare: Callable[[Reply], Any] = lambda reply: fresh(reply.text)  # makes the argument of `call`, untimed


class Race(Protocol):
    """A job or a cell of the grid."""

    @property
    def contestants(self) -> tuple[Contestant, ...]: ...


class Turn(NamedTuple):
    race: Race
    contestant: Contestant


class Lap(NamedTuple):
    """The outcome of one turn."""

    race: Race
    contestant: Contestant
    replies: int
    seconds_per_reply: float
    errors: int


def schedule(races: Iterable[Race], turns: int) -> Iterator[Any]:
    """Pytest parameters in which contestants alternate and each starts in turn, so that drift hits all alike."""
    for race in races:
        contestants = race.contestants
        for number in range(turns):
            first = number % len(contestants)
            for contestant in contestants[first:] + contestants[:first]:
                yield pytest.param(Turn(race, contestant), id=f"{race}-{contestants.index(contestant)}-{number}")


def prepare_round(contestant: Contestant, replies: list[Reply]) -> tuple[Callable[[Any], object], list[Any]]:
    """The arguments of `run_round`."""
    inputs = [contestant.prepare(reply) for reply in replies]
    settle_garbage()
    return contestant.call, inputs


def settle_garbage() -> None:
    """The collector stays on, as it is for users, but what follows pays only for its own objects."""
    gc.collect()
    gc.freeze()


def run_round(call: Callable[[Any], object], inputs: list[Any]) -> int:
    """The timed loop. Returns how many inputs were refused."""
    errors = 0
    for item in inputs:
        try:
            call(item)
        except (ValueError, RecursionError):
            errors += 1
    return errors
