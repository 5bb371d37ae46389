"""Pieces in, rows out: the one function that every engine runs."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

from fastparse.batch._rows import Origin, RowMaker
from fastparse.batch.options import Options
from fastparse.batch.pieces import LineCounter, Piece
from fastparse.batch.plans import outliner_for
from fastparse.batch.readers import Reader
from fastparse.batch.summary import Summary
from fastparse.batch.writers import write_rows

_line_counter = LineCounter()  # of this process, whose tasks come in order


class Task(NamedTuple):
    number: int
    pieces: tuple[Piece, ...]
    options: Options
    output_format: str
    part: Path  # where to write
    spare: Path | None  # a part that is done with: writing over it saves the system finding room for a new one


def convert(
    pieces: Iterable[Piece],
    file: IO[bytes],
    output_format: str,
    options: Options,
    on_read: Callable[[int], None] | None = None,
) -> Summary:
    summary = Summary()

    def count(size: int) -> None:
        summary.bytes_read += size
        if on_read:
            on_read(size)

    reader, maker = Reader(options, count), RowMaker(options, outliner_for(options.text_field, options.keep))
    blocks = ((_origin(piece), records) for piece in pieces for records in reader.read(piece))
    write_rows(file, blocks, maker, output_format, options)
    summary.add(maker.summary())
    return summary


def _origin(piece: Piece) -> Origin:
    if piece.line:
        return Origin(piece.source.name)
    return Origin(piece.source.name, lambda: _line_counter.line_at(piece.source, piece.start) - 1)


def run_task(task: Task) -> Summary:
    # Ray runs a task again when it loses touch with a worker, and the first attempt may still be writing.
    attempt = task.part.with_name(f"{task.part.name}.{os.urandom(8).hex()}")
    if task.spare:
        with suppress(FileNotFoundError):
            task.spare.rename(attempt)
    with attempt.open("r+b" if attempt.exists() else "wb") as file:
        summary = convert(task.pieces, file, task.output_format, task.options)
        file.truncate()
    attempt.replace(task.part)
    return summary
