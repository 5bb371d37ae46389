from functools import cache

import pytest

from benchmarks.jobs import JOBS
from benchmarks.race import schedule


@pytest.fixture(scope="module")
def replies_of(replies_by_kind):
    return cache(lambda job: job.select(replies_by_kind))


@pytest.mark.parametrize("turn", list(schedule(JOBS, turns=31)))
def test_speed(turn, replies_of, take_turn):
    replies = replies_of(turn.race)
    assert replies, f"none of the replies suits the job: {turn.race}"
    take_turn(turn, replies)
