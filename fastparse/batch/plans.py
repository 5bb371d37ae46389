"""Where the records of one outline keep their replies. `_outlines` explains outlines.

The table of shapes is asked about a stand-in record, whose holes hold markers. Where the markers come out is the plan.
"""

import json
from collections.abc import Sequence
from functools import partial
from itertools import chain, count
from typing import Any, NamedTuple

from fastparse.batch import shapes
from fastparse.batch._outlines import OTHER_MARKS, STRING_MARK, Hole, OutlineReader
from fastparse.batch._paths import Paths
from fastparse.batch.replies import find_replies, kept_value


class Plan(NamedTuple):
    """Each part is a `Hole`, or else the same in every record."""

    id: Any
    kept: tuple[Any, ...]
    replies: tuple[tuple[Any, Any, bool], ...]  # the text, the thoughts, and whether it is cut off

    def holes(self) -> list[Hole]:
        return [part for part in chain([self.id], self.kept, *self.replies) if isinstance(part, Hole)]


def outline_reader(text_field: str | None, keep: Sequence[str]) -> OutlineReader:
    chosen = [*keep] if text_field is None else [text_field, *keep]  # each may also be the name of one key
    uses = [use for paths in (*shapes.all_paths(), Paths(*chosen)) for use in paths.key_uses()]
    interpreted = {use.key for paths in shapes.INTERPRETED for use in paths.key_uses() if use.is_last}
    return OutlineReader(
        partial(_plan_for, text_field, keep),
        keys={use.key for use in uses},
        top_keys={use.key for use in uses if use.is_on_top}.union(chosen),
        compared_keys={use.key for use in uses if use.is_compared} | interpreted,
        telling_words=shapes.ENVELOPE_WORDS,
    )


def _plan_for(text_field: str | None, keep: Sequence[str], outline: bytes) -> Plan | None:
    """None unless every part is one value of the record, as it stands or stripped."""
    if b"\\u0000" in outline:  # it could pass for a marker
        return None
    try:
        record, holes = _stand_in(outline)
    except UnicodeDecodeError:
        return None
    record_id, replies = find_replies(record, text_field)
    values = [record_id, *(kept_value(record, path) for path in keep)]
    texts = [text for reply in replies for text in (reply.text, reply.thoughts) if text]
    if any(reply.failure or reply.calls for reply in replies) or not all(text in holes for text in texts):
        return None
    if any(isinstance(value, dict | list) for value in values):
        return None
    record_id, *kept = (holes.get(value, value) for value in values)
    planned = [(holes.get(text, text), holes.get(thoughts, ""), is_cut) for text, thoughts, _, is_cut, _ in replies]
    return Plan(record_id, tuple(kept), tuple(planned))


def _stand_in(outline: bytes) -> tuple[Any, dict[Any, Hole]]:
    """The record, and the hole of each marker. An outline is strict JSON, which leaves its constants free for holes."""
    numbers, holes = count(), {}

    def fill(constant: str) -> str | Hole:
        number = next(numbers)
        if constant == "NaN":
            return Hole(number)
        marker = f" \0{number}\0 "
        holes.update({marker: Hole(number), marker.strip(): Hole(number, is_stripped=True)})
        return marker

    for mark in OTHER_MARKS:
        outline = outline.replace(bytes([mark]), b"NaN")
    return json.loads(outline.replace(STRING_MARK, b"Infinity").decode(), parse_constant=fill), holes
