"""A piece's records, in blocks of (line, record). A record that cannot be read is a `Failure`, and reading goes on."""

from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

from fastparse.batch._records import JsonLines, ValueSplitter, count_lines
from fastparse.batch.decoding import decode_text, too_large
from fastparse.batch.errors import UNREADABLE, Failure
from fastparse.batch.options import Options
from fastparse.batch.pieces import DamageError, Piece, look_at_start, read_chunks

Records = Iterable[tuple[int, Any]] | JsonLines


class Reader:
    """Reads pieces one after another, and tells `on_read` of the bytes."""

    def __init__(self, options: Options, on_read: Callable[[int], None]) -> None:
        self.options = options
        self.limit = options.max_record_bytes
        self.on_read = on_read
        self.line = 1  # where the next record starts

    def read(self, piece: Piece) -> Iterator[Records]:
        if piece.source.format == "parquet":
            from fastparse.batch.parquet import read_parquet

            yield from read_parquet(piece, self.on_read)
            return
        self.line = piece.line or 1
        try:
            layout, chunks = look_at_start(piece, read_chunks(piece, self.options.encoding))
            yield from READERS[layout](self, self._counted(chunks))
        except DamageError as damage:
            yield [(self.line, Failure(UNREADABLE, str(damage)))]

    def _counted(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            self.on_read(len(chunk))
            yield chunk

    def json_lines(self, chunks: Iterator[bytes]) -> Iterator[Records]:
        for block in whole_lines(chunks, self.limit):
            records = JsonLines(block, self.line, self.limit)
            yield records
            self.line = records.line + 1

    def json_values(self, chunks: Iterator[bytes]) -> Iterator[Records]:
        """Records are numbered by position, since an array may be all on one line."""
        splitter = ValueSplitter(self.limit)
        for chunk in chain([next(chunks).removeprefix(BOM_UTF8)], chunks):
            yield self._numbered(splitter.feed(chunk))
        records, array_is_open = splitter.close()
        yield self._numbered(records)
        if array_is_open:
            raise DamageError("the array is never closed: the file is cut off")

    def plain_lines(self, chunks: Iterator[bytes]) -> Iterator[Records]:
        for block in whole_lines(chunks, self.limit):
            lines = enumerate(block.split(b"\n"), self.line)
            yield [(number, self._text(line)) for number, line in lines if line.removeprefix(BOM_UTF8).strip()]
            self.line += count_lines(block)

    def whole_text(self, chunks: Iterator[bytes]) -> Iterator[Records]:
        data = bytearray()
        for chunk in chunks:
            if len(data) <= self.limit:
                data += chunk
        yield [(1, self._text(bytes(data)))]

    def table(self, chunks: Iterator[bytes]) -> Iterator[Records]:
        from fastparse.batch.tables import read_table

        lines = chain.from_iterable(block.splitlines(keepends=True) for block in whole_lines(chunks, self.limit))
        for line, next_line, record in read_table(lines, self.limit):
            self.line = next_line
            yield [(line, record)]

    def _text(self, data: bytes) -> str | Failure:
        if len(data) > self.limit:
            return too_large(self.limit)
        return decode_text(data.replace(b"\r\n", b"\n").replace(b"\r", b"\n"))  # as the one-reply commands read it

    def _numbered(self, records: list[Any]) -> Records:
        self.line += len(records)
        return list(enumerate(records, self.line - len(records)))


READERS = {
    "jsonl": Reader.json_lines,
    "json": Reader.json_values,
    "lines": Reader.plain_lines,
    "text": Reader.whole_text,
    "csv": Reader.table,
}


def whole_lines(chunks: Iterator[bytes], limit: int) -> Iterator[bytes]:
    """Blocks that end with a line. Of a line over the limit, only enough is kept to show that it is."""
    held = bytearray()
    for chunk in chunks:
        cut = chunk.rfind(b"\n") + 1
        if cut:
            block, held = b"".join((held, memoryview(chunk)[:cut])), bytearray(chunk[cut:])
            yield block
        elif len(held) <= limit:
            held += chunk
    if held:
        yield bytes(held)
