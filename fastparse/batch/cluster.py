"""The Ray Data engine. Only tasks and counts travel through Ray: workers read and write the shared files themselves."""

# An extra is untyped, or not installed:
# mypy: disable-error-code="import"

import logging
import pickle
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from itertools import islice
from typing import Any

import ray
import ray.data
from ray.exceptions import RayError

from fastparse.batch.errors import BatchError, UsageError
from fastparse.batch.summary import Summary
from fastparse.batch.worker import Task, run_task

TASKS_PER_CPU = 32  # in one dataset: a dataset needs all its items at the start, and the plan is made as it goes
RETRIES = 3  # Ray Data's default is to retry for ever, which would hang on a shard that kills its worker


def run_on_ray(tasks: Iterator[Task], address: str | None) -> Generator[tuple[Task, Summary]]:
    with ExitStack() as cleanup:
        if not ray.is_initialized():
            try:
                ray.init(address or "auto", logging_level=logging.ERROR, log_to_driver=False)
            except (ConnectionError, ValueError) as error:
                raise UsageError(f"no Ray cluster was found: start one, or pass --ray-address ({error})") from error
            cleanup.callback(ray.shutdown)
            context = ray.data.DataContext.get_current()
            context.enable_progress_bars = context.print_on_execution_start = False
        while wave := list(islice(tasks, TASKS_PER_CPU * int(ray.cluster_resources().get("CPU", 1)))):
            try:
                yield from _run_wave(wave)
            except RayError as error:
                cause = str(error).strip().splitlines()[-1]
                raise BatchError(
                    f"a Ray task failed; every node must see the inputs and the output: {cause}"
                ) from error


def _run_wave(wave: list[Task]) -> Iterator[tuple[Task, Summary]]:
    items = [{"position": position, "task": pickle.dumps(task)} for position, task in enumerate(wave)]
    dataset = ray.data.from_items(items, override_num_blocks=len(items)).map(_run_item, max_retries=RETRIES)
    results = iter(dataset.iter_rows())
    finished: dict[int, Summary] = {}
    for position, task in enumerate(wave):
        while position not in finished:
            result = next(results)
            finished[result["position"]] = pickle.loads(result["summary"])
        yield task, finished.pop(position)


def _run_item(item: dict[str, Any]) -> dict[str, Any]:
    return {"position": item["position"], "summary": pickle.dumps(run_task(pickle.loads(item["task"])))}
