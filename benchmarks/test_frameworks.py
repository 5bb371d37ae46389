import pytest

from benchmarks.frameworks import JOBS
from benchmarks.race import schedule


@pytest.mark.parametrize("turn", list(schedule(JOBS, turns=9)))
def test_speed(turn, replies_by_kind, take_turn):
    take_turn(turn, turn.race.select(replies_by_kind))
