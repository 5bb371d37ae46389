"""Rows to an open file, in each output format."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

from fastparse.batch._encode import RowEncoder
from fastparse.batch.compression import compressing, compression_of
from fastparse.batch.options import Options


def write_rows(file: IO[bytes], blocks: Iterable[list[list[Any]]], output_format: str, options: Options) -> None:
    if output_format == "parquet":
        from fastparse.batch.parquet import write_parquet

        write_parquet(file, blocks, options)
        return
    encoded = map(RowEncoder(options.columns).encode, blocks)
    if compression := compression_of(output_format):
        with compressing(file, compression) as archive:
            archive.write(b"")  # with no rows, still a valid archive
            archive.writelines(encoded)
    else:
        is_followed = not file.seekable()  # whoever reads a pipe may be waiting for the rows of a growing log
        for lines in encoded:
            file.write(lines)
            if is_followed:
                file.flush()


def join_parts(file: IO[bytes], parts: Iterable[Path], output_format: str, options: Options) -> None:
    """Write the rows of parts, which have this format themselves. Archives of all four kinds can be concatenated."""
    if output_format == "parquet":
        from fastparse.batch.parquet import join_parquet

        join_parquet(file, parts, options)
        return
    for part in parts:
        with part.open("rb", buffering=0) as rows:
            shutil.copyfileobj(rows, file, 1 << 18)
