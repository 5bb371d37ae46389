from collections import Counter
from collections.abc import Callable
from pathlib import Path

import pytest

from benchmarks import corpus
from benchmarks.race import SECONDS_PER_CONTESTANT, Lap, Reply, Turn, prepare_round, run_round


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--replies", type=Path, help="a folder of real replies")


@pytest.fixture(scope="session")
def replies_by_kind(pytestconfig: pytest.Config) -> corpus.Corpus:
    folder = pytestconfig.getoption("replies")
    try:
        return corpus.read(folder) if folder else corpus.generate()
    except (OSError, ValueError, KeyError) as error:
        pytest.exit(f"cannot read the replies in {folder}: {error!r}", pytest.ExitCode.USAGE_ERROR)


@pytest.fixture(scope="session")
def seconds_spent() -> Counter[Turn]:
    return Counter()


@pytest.fixture
def take_turn(request: pytest.FixtureRequest, benchmark, seconds_spent) -> Callable[..., None]:
    """Time one contestant over all the replies, and pass its fastest round to the report."""

    def take(turn: Turn, replies: list[Reply], rounds: int = 1) -> None:
        race, contestant = turn
        if seconds_spent[turn] > SECONDS_PER_CONTESTANT:
            pytest.skip("this contestant has used its time")
        benchmark.group = str(race)
        errors = benchmark.pedantic(run_round, setup=lambda: (prepare_round(contestant, replies), {}), rounds=rounds)
        seconds_spent[turn] += benchmark.stats["total"]
        lap = Lap(race, contestant, len(replies), benchmark.stats["min"] / len(replies), errors)
        request.node.user_properties.append(("lap", lap))

    return take
