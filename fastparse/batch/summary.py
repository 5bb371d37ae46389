"""The counts that a run reports."""

from collections import Counter
from dataclasses import dataclass, field

from fastparse.batch.errors import NOT_READ


@dataclass
class Summary:
    """What a run wrote. The counts cover only the work that the chosen fields called for."""

    rows: int = 0
    with_json: int = 0
    repaired: int = 0
    cut_off: int = 0
    repairs: Counter[str] = field(default_factory=Counter)  # rows, by kind of repair
    errors: Counter[str] = field(default_factory=Counter)
    first_unread: str | None = None  # the message of the first record that could not be read
    bytes_read: int = 0  # in this run, after decompression
    parts_reused: int = 0
    seconds: float = field(default=0.0, compare=False)

    @property
    def unread(self) -> int:
        """How many records could not be read, or held no reply."""
        return sum(self.errors[kind] for kind in NOT_READ)

    def add(self, later: "Summary") -> None:
        for name in ("rows", "with_json", "repaired", "cut_off", "repairs", "errors", "bytes_read", "parts_reused"):
            setattr(self, name, getattr(self, name) + getattr(later, name))
        self.first_unread = self.first_unread or later.first_unread

    def __str__(self) -> str:
        speed = self.bytes_read / 1e6 / self.seconds if self.seconds else 0
        lines = [
            f"{self.rows:,} rows: {self.with_json:,} with JSON, {self.repaired:,} repaired, {self.cut_off:,} cut off, "
            f"{self.errors.total():,} with an error ({self.seconds:.2f} s, {speed:,.1f} MB/s)"
        ]
        for label, counts in (("repairs", self.repairs), ("errors", self.errors)):
            if counts:
                lines.append(f"{label}: " + ", ".join(f"{kind} {count:,}" for kind, count in counts.most_common()))
        if self.parts_reused:
            lines.append(f"parts kept from an earlier run: {self.parts_reused:,}")
        if self.first_unread:
            lines.append(f"first record not read: {self.first_unread}")
        return "\n".join(lines)
