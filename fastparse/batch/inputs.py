"""From what the user named (files, folders, globs, URLs, standard input) to a list of files."""

# An extra is untyped, or not installed:
# mypy: disable-error-code="import"

import glob
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path, PurePath
from typing import IO, Any, NamedTuple, cast

from fastparse.batch.compression import compression_of
from fastparse.batch.errors import UsageError, require_extra

STDIN = "-"
DESCRIPTORS = ("/dev/stdin", "/dev/fd/", "/proc/self/")  # in a worker these would be other files
FORMAT_BY_SUFFIX = {
    **dict.fromkeys((".json", ".jsonl", ".ndjson")),  # people use these for either layout: the first line tells
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    **dict.fromkeys((".txt", ".md"), "text"),
    ".log": "lines",
    ".parquet": "parquet",
}
REMOTE_VERSION_KEYS = ("ETag", "etag", "md5Hash", "mtime", "LastModified", "Last-Modified", "last_modified", "updated")


class Source(NamedTuple):
    """One input file."""

    name: str  # as rows show it
    path: str  # as any worker can open it
    format: str | None  # None: JSON, in one layout or the other
    compression: str | None
    size: int | None = None
    version: str | None = None  # changes when the file does; None for a pipe, which can be read only once

    @property
    def is_pipe(self) -> bool:
        return self.version is None


def is_url(name: str) -> bool:
    return "://" in name


def find_sources(inputs: Iterable[str], chosen_format: str | None, skipped_folder: Path | None) -> list[Source]:
    """The files in the order given, and those of a folder or glob by name."""
    sources = []
    for name in inputs:
        found = list(_remote_files(name) if is_url(name) else _local_files(name, skipped_folder))
        if not found:
            raise UsageError(f"no file found at {name}")
        for shown, path, size, version in found:
            bare = shown.partition("?")[0] if is_url(shown) else shown
            sources.append(Source(shown, path, chosen_format or _format_of(bare), compression_of(bare), size, version))
    if not sources:
        raise UsageError("no input was given")
    for source in sources:
        if source.format == "parquet":
            require_extra("arrow", "pyarrow")
            if source.is_pipe or source.compression:
                raise UsageError(f"{source.name}: Parquet cannot be read from a pipe or an archive")
    return sources


def open_binary(path: str) -> AbstractContextManager[IO[bytes]]:
    if path == STDIN:
        return nullcontext(sys.stdin.buffer)
    if is_url(path):
        import fsspec

        filesystem, inner_path = fsspec.url_to_fs(path)
        return cast("IO[bytes]", filesystem.open(inner_path, "rb"))
    return Path(path).open("rb")


def _format_of(name: str) -> str | None:
    """The last suffix that names a format, as in `app.log.1.gz`."""
    suffixes = reversed(PurePath(name.lower()).suffixes)
    return next((FORMAT_BY_SUFFIX[suffix] for suffix in suffixes if suffix in FORMAT_BY_SUFFIX), None)


def _local_files(name: str, skipped_folder: Path | None) -> Iterator[tuple[str, str, int | None, str | None]]:
    if name == STDIN:
        yield name, name, None, None
        return
    if Path(name).is_dir():
        files = _files_under(name)
    elif Path(name).exists():
        files, skipped_folder = [name], None
    else:
        matches = glob.glob(name, recursive=True)  # noqa: PTH207 - pathlib takes no absolute pattern
        files = [file for match in matches for file in (_files_under(match) if Path(match).is_dir() else [match])]
    outside = [file for file in files if not (skipped_folder and Path(file).resolve().is_relative_to(skipped_folder))]
    if files and not outside:
        raise UsageError(f"the output folder holds the inputs ({name}): name another with -o")
    for file in sorted(set(outside)):
        path = Path(file).absolute()
        if not os.access(path, os.R_OK):
            raise UsageError(f"{file} cannot be read")
        status = path.stat()
        is_file = stat.S_ISREG(status.st_mode) and not file.startswith(DESCRIPTORS)
        yield file, str(path), status.st_size if is_file else None, str(status.st_mtime_ns) if is_file else None


def _files_under(folder: str) -> list[str]:
    """Every file that is not hidden."""

    def refuse(error: OSError) -> None:
        raise UsageError(f"{error.filename} cannot be read: {error.strerror}")

    files = []
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith(".")]
        files += [str(Path(parent, name)) for name in names if not name.startswith(".")]
    return files


def _remote_files(url: str) -> Iterator[tuple[str, str, int | None, str | None]]:
    require_extra("remote", "fsspec")
    import fsspec

    is_web = url.startswith(("http:", "https:"))  # a page is no folder, and `?` starts its query
    try:
        filesystem, path = fsspec.url_to_fs(url)
        details: dict[str, dict[str, Any]]
        if is_web:
            details = {url: filesystem.info(path)}
        else:
            find = filesystem.glob if glob.has_magic(path) else filesystem.find
            details = {filesystem.unstrip_protocol(name): info for name, info in find(path, detail=True).items()}
    except (ImportError, ValueError, OSError) as error:
        raise UsageError(f"{url} cannot be read: {error.__cause__ or error}") from error
    for name, info in sorted(details.items()):
        if info["type"] != "directory" and not PurePath(name).name.startswith("."):
            yield name, name, info.get("size"), str([info[key] for key in REMOTE_VERSION_KEYS if key in info])
