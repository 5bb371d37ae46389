"""Rows to an open file, in each output format."""

from collections.abc import Iterable
from contextlib import nullcontext
from itertools import starmap
from pathlib import Path
from typing import IO

from fastparse.batch._encode import RowEncoder
from fastparse.batch._rows import Origin, RowMaker
from fastparse.batch.compression import compressing, compression_of
from fastparse.batch.options import Options
from fastparse.batch.readers import Records

WRITE_BYTES = 1 << 16  # whole, aligned pieces of this size cost the kernel a third less than ragged ones


def write_rows(
    file: IO[bytes], blocks: Iterable[tuple[Origin, Records]], maker: RowMaker, output_format: str, options: Options
) -> None:
    if output_format == "parquet":
        from fastparse.batch.parquet import write_parquet

        write_parquet(file, starmap(maker.make, blocks), options)
        return
    compression = compression_of(output_format)
    # Whoever reads a pipe may be waiting for the rows of a growing log.
    is_followed = not compression and not file.seekable()
    encoder = RowEncoder(options.columns)
    with compressing(file, compression) if compression else nullcontext(file) as lines:
        try:
            for origin, records in blocks:
                maker.encode(origin, records, encoder)
                encoder.write_to(lines, 1 if is_followed else WRITE_BYTES)
                if is_followed:
                    file.flush()
        finally:  # a run that is stopped still ends with a whole row
            encoder.write_to(lines)


def join_parts(file: IO[bytes], parts: Iterable[Path], output_format: str, options: Options) -> None:
    """Write the rows of parts, which have this format themselves. Archives of all four kinds can be concatenated."""
    if output_format == "parquet":
        from fastparse.batch.parquet import join_parquet

        join_parquet(file, parts, options)
        return
    buffer = memoryview(bytearray(4 * WRITE_BYTES))
    written = 0
    for part in parts:
        with part.open("rb", buffering=0) as rows:
            while size := rows.readinto(buffer[written % WRITE_BYTES :]):
                file.write(buffer[written % WRITE_BYTES :][:size])
                written += size
        file.flush()
