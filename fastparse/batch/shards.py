"""The plan: the inputs cut into shards, each a run of pieces that one worker turns into one part.

The plan depends only on the inputs and the shard size, so that any engine can finish what another began. It is made
while the workers run. To cut a plain file it reads only the lines at the cuts, unless it is told to number them all.
"""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from fastparse.batch._records import count_lines
from fastparse.batch.inputs import Source, is_url
from fastparse.batch.pieces import DamageError, LineCounter, Piece, is_utf8, look_at_start, read_chunks

Shard = tuple[Piece, ...]

LINE_FORMATS = ("jsonl", "lines")
TYPICAL_COMPRESSION = 4
COST_OF_OPENING = 1 << 14  # as so many bytes: this bounds the files in a shard
# Only the planner can cut an archive, by unpacking it alone. That pays only where there are few files to share out.
FEW_FILES = 8


def weight(source: Source) -> float:
    """About how many bytes of records a file holds."""
    if source.size is None:
        return float("inf")
    is_packed = source.compression or source.format == "parquet"
    return source.size * (TYPICAL_COMPRESSION if is_packed else 1) + COST_OF_OPENING


def plan(sources: list[Source], encoding: str, shard_bytes: int, scratch: Path, counts_lines: bool) -> Iterator[Shard]:
    total = sum(map(weight, sources))
    copies = (scratch / f"input-{number}" for number in count())
    group: list[Piece] = []
    filled = 0.0
    for source in sources:
        size = weight(source)
        if group and filled + size > shard_bytes:
            yield tuple(group)
            group, filled = [], 0
        is_plain = not (source.is_pipe or source.compression or is_url(source.path)) and is_utf8(encoding)
        if size <= shard_bytes:
            group.append(Piece(source))
            filled += size
        elif source.format == "parquet":
            yield from ((piece,) for piece in _row_group_ranges(source, shard_bytes))
        elif is_plain or size * FEW_FILES >= total:
            pieces = _cut(source, encoding, shard_bytes, None if is_plain else copies)
            yield from ((piece,) for piece in (_numbered(pieces) if counts_lines else pieces))
        else:
            yield (Piece(source),)
    if group:
        yield tuple(group)


def _row_group_ranges(source: Source, shard_bytes: int) -> Iterator[Piece]:
    from fastparse.batch.parquet import row_groups

    piece, line, filled = Piece(source), 1, 0
    for group, (rows, size) in enumerate(row_groups(source)):
        if filled >= shard_bytes:
            yield piece._replace(end=group)
            piece, filled = Piece(source, start=group, line=line), 0
        line += rows
        filled += size
    yield piece


def _cut(source: Source, encoding: str, shard_bytes: int, copies: Iterator[Path] | None) -> Iterator[Piece]:
    """Ranges of a plain file, or else copies of stretches of it."""
    whole = Piece(source)
    try:
        layout, chunks = look_at_start(whole, read_chunks(whole, encoding))
    except DamageError as damage:
        yield Piece(source, end=0, damage=str(damage))
        return
    if layout not in LINE_FORMATS and not source.is_pipe:
        yield whole
        return
    source = source._replace(format=layout)
    if copies is None:
        yield from _ranges(source, shard_bytes)
        return
    stretches = _Stretches(chunks, shard_bytes if layout in LINE_FORMATS else None)
    while stretches.remain:
        line, copy = stretches.line, next(copies)
        with copy.open("wb") as file:
            file.writelines(stretches.next_stretch())
        yield Piece(source, line=line, copy=str(copy), damage=stretches.damage)


def _ranges(source: Source, shard_bytes: int) -> Iterator[Piece]:
    """Each ends with the first line to reach the size."""
    piece = Piece(source)
    while True:
        end = piece.start + shard_bytes - 1
        for chunk in read_chunks(Piece(source, end), "utf-8"):
            cut = chunk.find(b"\n") + 1
            end += cut or len(chunk)
            if cut:
                break
        if end >= (source.size or 0):
            yield piece
            return
        yield piece._replace(end=end)
        piece = Piece(source, end, line=None)


def _numbered(pieces: Iterator[Piece]) -> Iterator[Piece]:
    counter = LineCounter()
    for piece in pieces:
        yield piece._replace(line=piece.line or counter.line_at(piece.source, piece.start))


class _Stretches:
    """Deals chunks out in stretches that end with the first line to reach a size, wherever the chunks end."""

    def __init__(self, chunks: Iterator[bytes], size: int | None) -> None:
        self.chunks, self.size = chunks, size
        self.offset, self.line = 0, 1
        self.damage: str | None = None
        self.remain = True
        self.chunk = b""

    def next_stretch(self) -> Iterator[bytes]:
        start, is_full = self.offset, False
        try:
            while chunk := self.chunk or next(filter(None, self.chunks), b""):
                self.chunk = chunk
                if is_full:
                    return
                cut = chunk.find(b"\n", max(0, start + self.size - self.offset - 1)) + 1 if self.size else 0
                if cut:
                    chunk, is_full = chunk[:cut], True
                self.chunk = self.chunk[len(chunk) :]
                self.offset += len(chunk)
                self.line += count_lines(chunk)
                yield chunk
        except DamageError as damage:
            self.damage = str(damage)
        self.remain = False
