"""The whole job: find the inputs, plan, run an engine, and put the parts in place."""

import os
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from fastparse.batch.errors import UsageError, require_extra
from fastparse.batch.inputs import Source, find_sources, is_url
from fastparse.batch.options import ENGINES, SHARD_BYTES, Options
from fastparse.batch.outputs import format_for, is_stream, open_output, refuse_to_overwrite
from fastparse.batch.pieces import Piece, is_utf8
from fastparse.batch.shards import plan, weight
from fastparse.batch.summary import Summary
from fastparse.batch.worker import Task, convert
from fastparse.batch.writers import join_parts

StrPath = str | os.PathLike[str]


def run(
    inputs: StrPath | Iterable[StrPath],
    output: StrPath | None = None,
    *,
    output_format: str | None = None,
    jobs: int | None = None,
    engine: Literal["local", "ray"] = "local",
    ray_address: str | None = None,
    shard_bytes: int = SHARD_BYTES,
    progress: Callable[[int, int | None], None] | None = None,
    **options: Any,
) -> Summary:
    """Write one row for each reply in the inputs, in order, and return the counts.

    `output` is a file, a folder (one that exists, or a name that ends with a slash) or None for standard output.
    `options` are `fields`, `tags`, `keep`, `text_field`, `format`, `encoding`, `max_record_bytes`, and the keywords
    of `fastparse.parse`. `progress` is called with the bytes done and their total, if it is known.
    A wrong call raises `UsageError`; a run that cannot finish raises `BatchError` or `OSError`.
    """
    started = time.perf_counter()
    row_options = Options(**options)
    names = [os.fspath(inputs)] if isinstance(inputs, str | os.PathLike) else [os.fspath(name) for name in inputs]
    file, folder = _destination(output)
    if engine not in ENGINES:
        raise UsageError(f"no engine is named {engine!r}: choose from {', '.join(ENGINES)}")
    if shard_bytes < 1 or (jobs is not None and jobs < 1):
        raise UsageError("jobs and shard_bytes must be at least 1")
    if engine == "ray":
        require_extra("ray", "ray")
        if folder is None and is_stream(file):
            raise UsageError("Ray's workers write the output themselves: pass -o, on a disk that every node sees")
    elif ray_address:
        raise UsageError("--ray-address goes with --engine ray")
    job = Job(
        find_sources(names, row_options.format, folder),
        row_options,
        format_for(file or folder, output_format),
        jobs or _usable_cores(),
        engine,
        ray_address,
        shard_bytes,
        progress,
    )
    summary = job.write_folder(folder) if folder else job.write_file(file)
    summary.seconds = time.perf_counter() - started
    return summary


def _destination(output: StrPath | None) -> tuple[Path | None, Path | None]:
    """A file, or a folder, or neither for standard output."""
    name = "-" if output is None else os.fspath(output)
    if is_url(name):
        raise UsageError(f"{name}: the output must be a local or mounted path")
    if name.endswith(("/", os.sep)) or Path(name).is_dir():
        return None, Path(name).resolve()
    return None if name == "-" else Path(name), None


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass
class Job:
    sources: list[Source]
    options: Options
    output_format: str
    jobs: int
    engine: str
    ray_address: str | None
    shard_bytes: int
    progress: Callable[[int, int | None], None] | None

    def __post_init__(self) -> None:
        self.bytes_done = 0
        self.spare_part: Path | None = None
        sizes = [None if source.compression or source.format == "parquet" else source.size for source in self.sources]
        self.bytes_in_all = sum(filter(None, sizes)) if None not in sizes and is_utf8(self.options.encoding) else None

    def write_file(self, output: Path | None) -> Summary:
        refuse_to_overwrite(self.sources, output)
        is_small = sum(map(weight, self.sources)) <= self.shard_bytes
        with open_output(output) as (file, scratch):
            if self.engine == "local" and (self.jobs == 1 or is_small):
                return convert(map(Piece, self.sources), file, self.output_format, self.options, self._advance)
            total = Summary()

            def parts(results: Iterable[tuple[Task, Summary]]) -> Iterator[Path]:
                for task, summary in results:
                    yield task.part
                    if self.spare_part:  # no task has taken the last one
                        self.spare_part.unlink()
                    self.spare_part = task.part
                    total.add(summary)
                    self._retire(task, summary.bytes_read)

            with closing(self._execute(self._tasks(scratch))) as results:
                join_parts(file, parts(results), self.output_format, self.options)
            return total

    def write_folder(self, path: Path) -> Summary:
        from fastparse.batch.folder import Folder

        folder, total = Folder(path, self.output_format), Summary()

        def missing(tasks: Iterator[Task]) -> Iterator[Task]:
            for task in tasks:
                if summary := folder.earlier_summary(task.number):
                    self._retire(task, summary.bytes_read)
                    summary.bytes_read = 0
                    total.add(summary)
                else:
                    yield task

        with (
            folder.open(self.sources, self.options, self.shard_bytes) as scratch,
            closing(self._execute(missing(self._tasks(scratch)))) as results,
        ):
            for task, summary in results:
                folder.commit(task.number, task.part, summary)
                total.add(summary)
                self._retire(task, summary.bytes_read)
        return total

    def _tasks(self, scratch: Path) -> Iterator[Task]:
        # A worker can count for itself when a message needs it, but over a network each would fetch the whole file.
        counts_lines = "line" in self.options.columns or self.engine == "ray"
        shards = plan(self.sources, self.options.encoding, self.shard_bytes, scratch, counts_lines)
        for number, shard in enumerate(shards):
            spare, self.spare_part = self.spare_part, None
            yield Task(number, shard, self.options, self.output_format, scratch / f"shard-{number}", spare)

    def _execute(self, tasks: Iterator[Task]) -> Generator[tuple[Task, Summary]]:
        if self.engine == "ray":
            from fastparse.batch.cluster import run_on_ray

            return run_on_ray(tasks, self.ray_address)
        from fastparse.batch.pool import run_locally

        return run_locally(tasks, self.jobs)

    def _retire(self, task: Task, size: int) -> None:
        for piece in task.pieces:
            if piece.copy:
                Path(piece.copy).unlink()
        self._advance(size)

    def _advance(self, size: int) -> None:
        self.bytes_done += size
        if self.progress:
            self.progress(self.bytes_done, self.bytes_in_all)
