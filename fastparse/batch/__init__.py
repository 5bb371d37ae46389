"""Logs in, one row for each reply out. `run` is the job behind `fastparse batch`."""

from typing import TYPE_CHECKING

from fastparse.batch.errors import BatchError, UsageError

if TYPE_CHECKING:
    from fastparse.batch.job import run
    from fastparse.batch.summary import Summary

__all__ = ["BatchError", "Summary", "UsageError", "run"]

# Loaded on first use: the one-reply commands import this package for its JSON writer and must start quickly.
_MODULES = {"run": "job", "Summary": "summary"}


def __getattr__(name: str) -> object:
    from importlib import import_module

    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
