"""Where rows go when they go to one place: a file that appears only when whole, or a stream."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from fastparse.batch.compression import compression_of
from fastparse.batch.errors import UsageError, require_extra
from fastparse.batch.inputs import STDIN, Source, is_url
from fastparse.batch.options import OUTPUT_FORMATS

UNWRITTEN_SUFFIXES = {".csv", ".tsv", ".xlsx", ".zip"}  # JSON Lines under such a name would mislead


def format_for(file: Path | None, chosen: str | None) -> str:
    """The format that was chosen, or else the one that the file's name asks for."""
    name = file.name.lower() if file else ""
    if chosen is None and UNWRITTEN_SUFFIXES.intersection(Path(name).suffixes[-2:]):
        raise UsageError(f"{file}: rows are written as JSON Lines or Parquet; name the output .jsonl or .parquet")
    if (suffix := compression_of(name)) and name.removesuffix(suffix).endswith(".parquet"):
        raise UsageError(f"{file}: Parquet is compressed already; leave out {suffix}")
    chosen = chosen or ("parquet" if name.endswith(".parquet") else f"jsonl{compression_of(name) or ''}")
    if chosen not in OUTPUT_FORMATS:
        raise UsageError(f"no output format is named {chosen!r}: choose from {', '.join(OUTPUT_FORMATS)}")
    if chosen == "parquet":
        require_extra("arrow", "pyarrow")
    return chosen


def refuse_to_overwrite(sources: list[Source], output: Path | None) -> None:
    """Compares the files themselves, to see through links and the shell's redirections."""
    written = _status(output or sys.stdout)
    if written and stat.S_ISREG(written.st_mode):
        for source in sources:
            path = source.path.removeprefix("file://")
            read = None if is_url(path) else _status(sys.stdin if path == STDIN else Path(path))
            if read and os.path.samestat(read, written):
                raise UsageError(f"the output is also an input: {source.name}")


def _status(file: Path | IO[str]) -> os.stat_result | None:
    with suppress(OSError, ValueError):  # it does not exist, or is no real stream
        return file.stat() if isinstance(file, Path) else os.fstat(file.fileno())
    return None


def is_stream(output: Path | None) -> bool:
    """Standard output, a named pipe or a device."""
    return output is None or (output.exists() and not output.is_file())


@contextmanager
def open_output(output: Path | None) -> Iterator[tuple[IO[bytes], Path]]:
    """The file to write, and a scratch folder."""
    if is_stream(output):
        with TemporaryDirectory(prefix="fastparse-") as scratch:
            if output is None:
                sys.stdout.flush()
                yield sys.stdout.buffer, Path(scratch)
                sys.stdout.buffer.flush()
            else:
                with output.open("wb") as file:
                    yield file, Path(scratch)
        return
    assert output is not None
    output = output.resolve()
    if not os.access(output.parent, os.W_OK):
        raise UsageError(f"{output.parent} is not a folder that can be written to")
    with TemporaryDirectory(prefix=".fastparse-", dir=output.parent) as scratch:
        unfinished = Path(scratch, output.name)
        with unfinished.open("wb") as file:
            yield file, Path(scratch)
        if output.exists():
            unfinished.chmod(stat.S_IMODE(output.stat().st_mode))  # a private file stays private
        unfinished.replace(output)
