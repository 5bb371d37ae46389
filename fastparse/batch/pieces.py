"""A piece of an input, and its bytes as UTF-8."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from fastparse.batch._records import count_lines
from fastparse.batch.compression import compression_in, decompressing
from fastparse.batch.decoding import WRONG_ENCODING
from fastparse.batch.errors import BatchError
from fastparse.batch.inputs import Source, open_binary

CHUNK_BYTES = 1 << 17  # small enough that a chunk, its records and their rows stay in the processor's cache
HEAD_BYTES = 1 << 16

# An object spread over lines, or an array, unless it is only the first of several lines that each hold one.
# No object starts with a bracket: that is a broken line, and then a record.
MULTILINE_JSON = re.compile(rb'\s*(\{[ \t\r]*\n(?!\s*[{\[])|\[[ \t\r]*\n|\[(?=\s*[{\["\]])(?![^\n]*\][ \t\r]*\n\s*\[))')
LONE_BRACE = re.compile(rb"\{\s*")
WIDE_ENCODING = re.compile(rb"\xff\xfe|\xfe\xff|\x00\x00\xfe\xff|[^\x00]\x00[^\x00]\x00|\x00[^\x00]\x00[^\x00]")


class Piece(NamedTuple):
    """A whole file, a range of its bytes (of row groups, in Parquet), or a copy of a stretch of a stream."""

    source: Source
    start: int = 0
    end: int | None = None
    line: int | None = 1  # None if the plan did not count, since only a message could need it
    copy: str | None = None  # a scratch file, already decompressed and in UTF-8
    damage: str | None = None  # what stopped the reading, right after this piece


class DamageError(Exception):
    """The rest of a file is beyond reading."""


class LineCounter:
    """Numbers the lines of a plain file. Asked in order of offset, it reads the file once."""

    def __init__(self) -> None:
        self.known: Piece | None = None

    def line_at(self, source: Source, offset: int) -> int:
        known = self.known
        if known is None or known.source != source or known.start > offset:
            known = Piece(source)
        chunks = read_chunks(known._replace(end=offset), "utf-8") if known.start < offset else ()
        line = (known.line or 1) + sum(map(count_lines, chunks))
        self.known = Piece(source, offset, line=line)
        return line


def is_utf8(encoding: str) -> bool:
    return codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")


def read_chunks(piece: Piece, encoding: str) -> Iterator[bytes]:
    if piece.copy:
        yield from _stored_chunks(piece.copy, None, 0, None)
    elif piece.end != 0:
        chunks = _stored_chunks(piece.source.path, piece.source.compression, piece.start, piece.end)
        yield from chunks if is_utf8(encoding) else _transcoded(chunks, encoding)
    if piece.damage:
        raise DamageError(piece.damage)


def look_at_start(piece: Piece, chunks: Iterator[bytes]) -> tuple[str, Iterator[bytes]]:
    """The format, and the same chunks."""
    head = b""
    for chunk in chunks:
        head += chunk
        start = head.removeprefix(codecs.BOM_UTF8).lstrip()
        if (b"\n" in start and not LONE_BRACE.fullmatch(start)) or len(head) >= HEAD_BYTES:
            break
    if piece.line == 1 and (suffix := compression_in(head)):
        raise DamageError(f"the data is compressed: decompress it first, or pass a file whose name ends in {suffix}")
    if piece.line == 1 and WIDE_ENCODING.match(head):
        raise DamageError(WRONG_ENCODING.message)
    is_multiline = not piece.source.format and MULTILINE_JSON.match(head.removeprefix(codecs.BOM_UTF8))
    return piece.source.format or ("json" if is_multiline else "jsonl"), chain([head], chunks)


def _stored_chunks(path: str, compression: str | None, start: int, end: int | None) -> Iterator[bytes]:
    with open_binary(path) as file:
        if start:
            file.seek(start)
        stream = decompressing(file, compression)
        read = getattr(stream, "read1", stream.read)  # `read` would wait on a pipe, and lose the end of a cut archive
        while start != end:
            try:
                chunk = read(CHUNK_BYTES if end is None else min(CHUNK_BYTES, end - start))
            except Exception as error:  # each codec and file system has its own classes
                if not compression or not _is_from_codec(error):
                    raise BatchError(f"{path} cannot be read: {error}") from error
                raise DamageError(f"the archive is cut off or damaged here ({error})") from error
            if not chunk:
                break
            start += len(chunk)
            yield chunk
    if end is not None and start != end:
        raise BatchError(f"{path} became shorter during the run")


def _is_from_codec(error: Exception) -> bool:
    """A disk or network that fails is no fault of the data: it stops the run, which can then be resumed."""
    if type(error) is OSError:
        return error.errno is None  # as bz2 raises it
    return isinstance(error, EOFError) or type(error).__name__ in ("BadGzipFile", "error", "LZMAError", "ZstdError")


def _transcoded(chunks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    """A byte that the encoding lacks stays invalid, so that only its own record fails."""
    try:
        for text in codecs.iterdecode(chunks, encoding, "surrogateescape"):
            yield text.encode("utf-8", "surrogatepass")
    except UnicodeError as error:
        raise DamageError(f"the text is not {encoding} from about here on: check --encoding") from error
