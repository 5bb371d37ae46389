"""Compression, by a file's suffix.

These are the standard library's codecs. ISA-L inflates faster, but loses the last lines of a cut-off archive.
"""

import re
import sys
from collections.abc import Callable
from importlib import import_module
from typing import IO, Any

CODECS = {
    ".gz": "gzip",
    ".bz2": "bz2",
    ".xz": "lzma",
    ".zst": "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd",
}
WRITE_OPTIONS = {".gz": {"compresslevel": 6}}  # as the gzip command; Python's 9 is much slower for little gain
# The files of these two modules take whatever they cannot read after the first stream for junk, and end in silence.
STREAM_DECOMPRESSORS = {".bz2": "BZ2Decompressor", ".xz": "LZMADecompressor"}
SIGNATURES = {
    ".gz": rb"\x1f\x8b\x08",
    ".bz2": rb"BZh[1-9]1AY&SY",
    ".xz": rb"\xfd7zXZ\x00",
    ".zst": rb"\x28\xb5\x2f\xfd",
}
PACKED_BYTES = 1 << 13  # a decompressor that fails loses the output of that call


class Streams:
    """Reads compressed streams that follow each other. Only zeros may pad them."""

    def __init__(self, file: IO[bytes], new_decompressor: Callable[[], Any]) -> None:
        self.file, self.new_decompressor = file, new_decompressor
        self.decompressor = new_decompressor()

    def read(self, size: int) -> bytes:
        while True:
            packed = b""
            if self.decompressor.eof:
                packed = self.decompressor.unused_data
                while not (packed := packed.lstrip(b"\0")):
                    if not (packed := self.file.read(PACKED_BYTES)):
                        return b""
                self.decompressor = self.new_decompressor()
            elif self.decompressor.needs_input and not (packed := self.file.read(PACKED_BYTES)):
                raise EOFError("it ends in the middle of a stream")
            data: bytes = self.decompressor.decompress(packed, size)
            if data:
                return data


def compression_of(name: str) -> str | None:
    return next((suffix for suffix in CODECS if name.lower().endswith(suffix)), None)


def compression_in(head: bytes) -> str | None:
    return next((suffix for suffix, signature in SIGNATURES.items() if re.match(signature, head)), None)


def decompressing(file: IO[bytes], compression: str | None) -> Any:
    if compression in STREAM_DECOMPRESSORS:
        return Streams(file, getattr(import_module(CODECS[compression]), STREAM_DECOMPRESSORS[compression]))
    return import_module(CODECS[compression]).open(file, "rb") if compression else file


def compressing(file: IO[bytes], compression: str) -> Any:
    return import_module(CODECS[compression]).open(file, "wb", **WRITE_OPTIONS.get(compression, {}))
