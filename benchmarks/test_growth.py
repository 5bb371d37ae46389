import pytest

from benchmarks.growth import FAILING_LIMIT, FUNCTIONS, RUNS, measure
from benchmarks.isolation import isolated

SECONDS_PER_ROW = 20


@pytest.mark.parametrize("run", RUNS)
@pytest.mark.parametrize("function", FUNCTIONS)
def test_linear(function, run, request):
    growth = isolated(lambda: measure(function, run), SECONDS_PER_ROW)
    request.node.user_properties.append(("growth", growth))
    assert growth.time_ratio <= FAILING_LIMIT
    assert growth.memory_ratio <= FAILING_LIMIT
