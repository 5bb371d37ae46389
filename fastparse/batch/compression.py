"""Compression, by a file's suffix.

These are the standard library's codecs. ISA-L inflates faster, but loses the last lines of a cut-off archive.
"""

import sys
from importlib import import_module
from typing import IO, Any

CODECS = {
    ".gz": "gzip",
    ".bz2": "bz2",
    ".xz": "lzma",
    ".zst": "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd",
}
WRITE_OPTIONS = {".gz": {"compresslevel": 6}}  # as the gzip command; Python's 9 is much slower for little gain


def compression_of(name: str) -> str | None:
    return next((suffix for suffix in CODECS if name.lower().endswith(suffix)), None)


def decompressing(file: IO[bytes], compression: str | None) -> Any:
    return import_module(CODECS[compression]).open(file, "rb") if compression else file


def compressing(file: IO[bytes], compression: str) -> Any:
    return import_module(CODECS[compression]).open(file, "wb", **WRITE_OPTIONS.get(compression, {}))
