"""Seed Hypothesis, check the environment, and skip what needs an absent optional package, as a wheel's tests do."""

import os
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import settings

from fastparse._scan import quoting

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=300, database=None)
settings.load_profile("seeded")

OPTIONAL = ["fsspec", "pyarrow", "pydantic", "ray"]
OPTIONAL += ["jsonpatch", "langchain_core", "langchain_openai", "llama_index", "openai"]  # for tests/integrations
ABSENT = {name for name in OPTIONAL if find_spec(name) is None}


def pytest_configure():
    if ABSENT and os.environ.get("FASTPARSE_TEST_ALL"):
        raise pytest.UsageError(f"no test may be skipped for want of {sorted(ABSENT)}")
    if os.environ.get("FASTPARSE_SANITIZE") and b"__asan_init" not in Path(quoting.__file__).read_bytes():
        raise pytest.UsageError(f"{quoting.__file__} is not the instrumented build")


def absent_package(error):
    """The package that Python's error, or batch's, asks for."""
    while error is not None:
        for name in ABSENT:
            if f"No module named '{name}'" in str(error) or f"this needs {name}:" in str(error):
                return name
        error = error.__context__
    return None


def skipped_if_absent(report, call, node):
    if report.failed and call.excinfo and (name := absent_package(call.excinfo.value)):
        report.outcome, report.longrepr = "skipped", (str(node.path), 1, f"needs {name}")
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    return skipped_if_absent(report, report.call, collector)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    return skipped_if_absent((yield), call, item)
