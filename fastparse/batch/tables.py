"""CSV, as spreadsheets save it."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from fastparse.batch.decoding import WRONG_ENCODING, too_large
from fastparse.batch.errors import UNREADABLE, Failure
from fastparse.batch.pieces import DamageError

SEPARATORS = ",;\t|"
EXCEL_HINT = re.compile(rb'"?sep=(.)"?\s*')
QUOTED = re.compile(rb'"[^"]*"')
LARGEST_FIELD = (1 << 31) - 1  # the record's limit is enforced here, where the rest of it can be skipped


class Lines:
    """Feeds the csv module, and notes what is wrong with the record that it is reading."""

    def __init__(self, lines: Iterator[bytes], limit: int) -> None:
        self.lines, self.limit = lines, limit
        self.size = 0
        self.failure: Failure | None = None

    def __iter__(self) -> Iterator[str]:
        for line in self.lines:
            self.size += len(line)
            if self.size > self.limit:
                self.failure = too_large(self.limit)
                yield '"' * (line.count(b'"') % 2) + "\n"  # enough to find where the record ends
                continue
            try:
                yield line.decode()
            except UnicodeDecodeError:
                self.failure = WRONG_ENCODING
                yield line.decode(errors="replace")


def read_table(lines: Iterator[bytes], limit: int) -> Iterator[tuple[int, int, dict[str, str] | Failure]]:
    """Each record under the header, after its own line's number and the next one's."""
    skipped, separator, first = _find_header(lines)
    csv.field_size_limit(LARGEST_FIELD)
    feed = Lines(chain([first], lines), limit)
    rows = csv.reader(feed, delimiter=separator, strict=True)
    header = None
    while True:
        line, feed.size, feed.failure = skipped + rows.line_num + 1, 0, None
        try:
            cells = next(rows)
        except StopIteration:
            return
        except csv.Error as error:
            cells, feed.failure = [], feed.failure or Failure(UNREADABLE, f"the row's quotes do not match ({error})")
        if header is None:
            header = _checked_header(cells, feed.failure)
        elif feed.failure or any(map(str.strip, cells)):
            record, last = feed.failure or _record(header, cells), skipped + rows.line_num
            # An open quote may have swallowed rows, but to read them could make rows of the lines of one cell.
            if isinstance(record, Failure) and last > line:
                record = record._replace(message=f"{record.message}; lines {line} to {last} are not read")
            yield line, last + 1, record


def _find_header(lines: Iterator[bytes]) -> tuple[int, str, bytes]:
    """How many lines precede the header, the separator, and the header's first line."""
    named = None
    for skipped, raw in enumerate(lines):
        line = raw.removeprefix(b"\xef\xbb\xbf")
        if hint := EXCEL_HINT.fullmatch(line):
            named = chr(hint[1][0])
        elif line.strip(b" \r\n" + SEPARATORS.encode()):
            unquoted = QUOTED.sub(b"", line)
            return skipped, named or max(SEPARATORS, key=lambda mark: unquoted.count(mark.encode())), line
    return 0, SEPARATORS[0], b""


def _checked_header(cells: list[str], failure: Failure | None) -> list[str]:
    if failure:
        raise DamageError(f"in the header: {failure.message}")
    header = [cell.strip() for cell in cells]
    if repeated := [name for name, count in Counter(header).items() if name and count > 1]:
        raise DamageError(f"the header has more than one column named {repeated[0]!r}")
    return header


def _record(header: list[str], cells: list[str]) -> dict[str, str] | Failure:
    if len(cells) < len(header) or any(cells[len(header) :]):
        return Failure(UNREADABLE, f"the row has {len(cells)} cells, but the first row, the header, has {len(header)}")
    return dict(zip(header, cells, strict=False))
