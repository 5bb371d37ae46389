"""What can go wrong: with a run, which stops it, and with a record, which becomes a row."""

from importlib.util import find_spec
from typing import NamedTuple


class BatchError(Exception):
    """The run stopped before its end."""


class UsageError(BatchError, ValueError):
    """The call is wrong, and nothing was written."""


class Failure(NamedTuple):
    """A row's `error`. A reader yields one in place of a record that it cannot read."""

    kind: str
    message: str


UNREADABLE = "unreadable"
NO_REPLY = "no_reply"
REQUEST_FAILED = "request_failed"
REFUSAL = "refusal"
NOT_READ = (UNREADABLE, NO_REPLY)  # the kinds that are about the log, not about what the model said


def require_extra(extra: str, module: str) -> None:
    if find_spec(module) is None:
        raise UsageError(f"this needs {module}: install fastparse-llm with its [{extra}] extra")
