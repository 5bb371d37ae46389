"""The progress bar of `fastparse batch`."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

SECONDS_BETWEEN_DRAWINGS = 0.1


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int | None], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn, TransferSpeedColumn

    columns = (BarColumn(), DownloadColumn(), TransferSpeedColumn(), TimeRemainingColumn())
    # No thread draws it, because the pool may fork.
    bar = Progress(*columns, console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False)
    task = bar.add_task("", total=None)
    drawn = 0.0

    def show(done: int, total: int | None) -> None:
        nonlocal drawn
        if time.monotonic() - drawn >= SECONDS_BETWEEN_DRAWINGS:
            bar.update(task, completed=done, total=total, refresh=True)
            drawn = time.monotonic()

    with bar:
        yield show
