"""Reading and writing Parquet."""

# An extra is untyped, or not installed:
# mypy: disable-error-code="import"

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from fastparse.batch.columns import schema_for, to_record_batch
from fastparse.batch.errors import UNREADABLE, Failure
from fastparse.batch.inputs import Source, open_binary
from fastparse.batch.options import MIB, Options
from fastparse.batch.pieces import Piece

BATCH_BYTES = MIB
MOST_BATCH_ROWS = 512  # a dictionary makes repeated text look small
ROW_GROUP_BYTES = 8 * MIB
DAMAGE = (pa.ArrowInvalid, OSError, UnicodeDecodeError)  # Arrow reports a corrupt page as an OSError
BEYOND_PYTHON = (ValueError, OverflowError)  # nanoseconds, or a year past 9999


def row_groups(source: Source) -> list[tuple[int, int]]:
    """The rows and bytes of each group; none if the file is damaged, which reading it will report."""
    with open_binary(source.path) as file:
        try:
            metadata = pq.read_metadata(file)
        except DAMAGE:
            return []
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    return [(group.num_rows, group.total_byte_size) for group in groups]


def read_parquet(piece: Piece, on_read: Callable[[int], None]) -> Iterator[list[tuple[int, Any]]]:
    """Records are numbered by row. A damaged row group costs no other."""
    with open_binary(piece.source.path) as file:
        try:
            table = pq.ParquetFile(file, buffer_size=MIB, pre_buffer=False)
        except DAMAGE as error:
            yield [(1, Failure(UNREADABLE, f"the file is cut off or is not Parquet ({error})"))]
            return
        line = piece.line or 1
        for group in range(table.num_row_groups)[piece.start : piece.end]:
            end = line + table.metadata.row_group(group).num_rows
            try:
                for batch in _batches_of(table, group):
                    on_read(batch.nbytes)
                    yield list(enumerate(_records(batch), line))
                    line += batch.num_rows
            except DAMAGE as error:
                yield [(line, Failure(UNREADABLE, f"rows {line} to {end - 1} are damaged ({error})"))]
            line = end


def _records(batch: pa.RecordBatch) -> list[dict[str, Any]]:
    names, columns = batch.schema.names, map(_values, batch.columns)
    return [dict(zip(names, values, strict=True)) for values in zip(*columns, strict=True)]


def _values(column: pa.Array) -> list[Any]:
    try:
        return list(column.to_pylist())
    except BEYOND_PYTHON:
        return [_value(scalar) for scalar in column]


def _value(scalar: pa.Scalar) -> Any:
    """A time that Python's classes cannot hold becomes Arrow's text for it."""
    try:
        return scalar.as_py()
    except BEYOND_PYTHON:
        if isinstance(scalar, pa.StructScalar):
            return {name: _value(item) for name, item in scalar.items()}
        if isinstance(scalar, pa.ListScalar):
            return _values(scalar.values)
        if not pa.types.is_temporal(scalar.type):
            raise
    try:
        return scalar.cast(pa.string()).as_py()
    except pa.ArrowException:  # an unknown time zone, or a year out of range
        return scalar.value


def write_parquet(file: IO[bytes], blocks: Iterable[list[list[Any]]], options: Options) -> None:
    schema = schema_for(options)
    _write(file, schema, (to_record_batch(rows, options, schema) for rows in _gathered(blocks)))


def join_parquet(file: IO[bytes], parts: Iterable[Path], options: Options) -> None:
    _write(file, schema_for(options), (batch for part in parts for batch in _batches_in(part)))


def _batches_in(part: Path) -> Iterator[pa.RecordBatch]:
    with pq.ParquetFile(part, pre_buffer=False) as table:
        for group in range(table.num_row_groups):
            yield from _batches_of(table, group)


def _batches_of(table: pq.ParquetFile, group: int) -> Iterator[pa.RecordBatch]:
    sizes = table.metadata.row_group(group)
    rows = min(MOST_BATCH_ROWS, 1 + BATCH_BYTES * sizes.num_rows // max(1, sizes.total_byte_size))
    yield from table.iter_batches(rows, row_groups=[group], use_threads=False)


def _gathered(blocks: Iterable[list[list[Any]]]) -> Iterator[list[list[Any]]]:
    """A block may be a single row, and each conversion to Arrow has a fixed cost."""
    rows: list[list[Any]] = []
    size = 0
    for block in blocks:
        rows += block
        size += sum(len(value) for row in block for value in row if isinstance(value, str | bytes))
        if len(rows) >= MOST_BATCH_ROWS or size >= BATCH_BYTES:
            yield rows
            rows, size = [], 0
    yield rows


def _write(file: IO[bytes], schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> None:
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        group, size = [], 0
        for batch in batches:
            group.append(batch)
            size += batch.nbytes
            if size >= ROW_GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group))
                group, size = [], 0
        if size:
            writer.write_table(pa.Table.from_batches(group))
