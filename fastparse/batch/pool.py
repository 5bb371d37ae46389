"""The local engine: a pool of processes that gives results in order and leaves no worker behind."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from itertools import chain, islice
from multiprocessing.connection import Connection, wait

from fastparse.batch.errors import BatchError
from fastparse.batch.summary import Summary
from fastparse.batch.worker import Task, run_task

TASKS_AHEAD = 3  # for each worker; this bounds the scratch files


def run_locally(tasks: Iterator[Task], jobs: int) -> Generator[tuple[Task, Summary]]:
    first = list(islice(tasks, jobs))
    jobs, tasks = len(first), chain(first, tasks)
    if jobs <= 1:
        yield from ((task, run_task(task)) for task in tasks)
        return
    stop_signal, stop = multiprocessing.Pipe(duplex=False)
    with stop_signal, stop, ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(stop_signal,)) as pool:
        try:
            submitted = ((task, pool.submit(run_task, task)) for task in tasks)
            pending = deque(islice(submitted, jobs * TASKS_AHEAD))
            while pending:
                task, future = pending.popleft()
                yield task, future.result()
                pending.extend(islice(submitted, 1))
        except BrokenProcessPool as error:
            raise BatchError("a worker process died: it was killed, or ran out of memory") from error
        except BaseException:
            stop.send_bytes(b"")
            raise


def _start_worker(stop_signal: Connection) -> None:
    """Ctrl-C is the parent's to handle. A worker ends when the parent says so, or dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        wait([stop_signal, parent.sentinel])
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
