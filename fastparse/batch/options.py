"""Everything that decides what the rows hold."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from fastparse._json import readings
from fastparse.batch.compression import CODECS
from fastparse.batch.errors import UsageError

FIELDS = (
    *("id", "file", "line", "index"),
    *("thoughts", "answer", "json", "repairs", "truncated", "tags", "tool_calls", "error"),
)
FORMATS = ("jsonl", "json", "csv", "parquet", "lines", "text")
OUTPUT_FORMATS = ("jsonl", *(f"jsonl{suffix}" for suffix in CODECS), "parquet")
ENGINES = ("local", "ray")
PARSER_OPTIONS = ("delimiters", "starts_in_thought", "type", "repair", "partial", "pick")
MIB = 1 << 20
SHARD_BYTES = 16 * MIB


@dataclass(frozen=True, kw_only=True)
class Options:
    """How to read records and which columns to write. Each is the command's option of the same name."""

    fields: Sequence[str] = FIELDS
    tags: Sequence[str] = ()
    keep: Sequence[str] = ()
    text_field: str | None = None
    format: str | None = None
    encoding: str = "utf-8"
    max_record_bytes: int = 64 * MIB
    delimiters: Sequence[tuple[str, str]] | None = None
    starts_in_thought: bool = False
    type: Any = None
    repair: bool = True
    partial: bool = False
    pick: Literal["first", "last", "largest"] | None = None

    def __post_init__(self) -> None:
        for name in ("fields", "tags", "keep"):
            names = getattr(self, name)
            if isinstance(names, str):
                raise UsageError(f"{name} takes a list of names, not one string")
            object.__setattr__(self, name, tuple(dict.fromkeys(names)))
        if unknown := [name for name in self.fields if name not in FIELDS]:
            raise UsageError(f"no field is named {unknown[0]!r}: choose from {', '.join(FIELDS)}, or use --keep")
        if clashes := [path for path in self.keep if path in FIELDS]:
            raise UsageError(f"--keep {clashes[0]} is the name of a field of the row: write --keep .{clashes[0]}")
        if self.format not in (None, *FORMATS):
            raise UsageError(f"no format is named {self.format!r}: choose from {', '.join(FORMATS)}")
        if self.type not in (None, dict, list):
            raise UsageError("type must be dict, list or None")
        try:
            "a".encode(self.encoding)
            self.for_parser(self.starts_in_thought)  # a wrong option should fail now, not on every row
        except (LookupError, ValueError) as error:
            raise UsageError(str(error)) from error

    @property
    def columns(self) -> tuple[str, ...]:
        """The names in a row, in order."""
        chosen = dict.fromkeys([*self.fields, *(["tags"] if self.tags else []), "error"])
        return (*chosen, *self.keep)

    def for_parser(self, starts_in_thought: bool) -> readings.Options:
        return readings.options_for(self.delimiters, starts_in_thought, self.type, self.repair, self.partial, self.pick)
