from functools import cache, lru_cache

import pytest

from benchmarks.grid import CELLS, Cell
from benchmarks.isolation import NoResultError, isolated
from benchmarks.race import Contestant, schedule

SECONDS_TO_QUALIFY = 2
ROUNDS_PER_TURN = 3  # a round can be as short as 15 µs, and the first mostly times how pytest left the caches

questions_of = lru_cache(maxsize=1)(Cell.questions)  # the turns of one cell are consecutive


@cache
def fault_of(cell: Cell, contestant: Contestant) -> str | None:
    """Why the contestant is left out of the cell, if it is."""
    questions = questions_of(cell)

    def first_fault() -> str | None:
        for reply, right_answer in questions:
            try:
                result = contestant.call(contestant.prepare(reply))
            except (ValueError, RecursionError) as error:
                return f"{error!r} for {reply.text[:300]!r}"
            if cell.task.normalise(result) != right_answer:
                return f"a wrong answer for {reply.text[:300]!r}"
        return None

    try:
        return isolated(first_fault, SECONDS_TO_QUALIFY)
    except NoResultError as error:
        return str(error)


@pytest.mark.parametrize("turn", list(schedule(CELLS, turns=9)))
def test_speed(turn, take_turn):
    if fault := fault_of(*turn):
        (pytest.fail if turn.contestant.role == "ours" else pytest.skip)(fault)
    take_turn(turn, [reply for reply, _ in questions_of(turn.race)], ROUNDS_PER_TURN)
