"""What to say when a framework is not installed."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise ImportError(f"this integration needs its extra: pip install 'fastparse-llm[{extra}]'") from error
