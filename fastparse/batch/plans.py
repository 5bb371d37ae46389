"""Where the records of one outline keep their replies. `_outlines` explains outlines.

The table of shapes is asked about a stand-in record, whose holes hold markers. Where the markers come out is the plan.
"""

import json
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import count
from typing import Any

from fastparse.batch import shapes
from fastparse.batch._outlines import Hole, Outliner, Plan
from fastparse.batch._paths import Paths
from fastparse.batch.replies import find_replies, kept_value


def outliner_for(text_field: str | None, keep: Sequence[str]) -> Outliner:
    vocabulary = _vocabulary(*keep) if text_field is None else _vocabulary(text_field, *keep)
    plan_for = partial(_plan_for, text_field, keep)
    return Outliner(plan_for, as_word=shapes.as_word, telling_words=shapes.ENVELOPE_WORDS, **vocabulary)


@lru_cache(maxsize=8)
def _vocabulary(*chosen: str) -> dict[str, set[str]]:
    """The keys and words of the table of shapes, and of the user's paths."""
    uses = [use for paths in (*shapes.all_paths(), Paths(*chosen)) for use in paths.key_uses()]
    interpreted = {use.key for paths in shapes.INTERPRETED for use in paths.key_uses() if use.is_last}
    followed = {use.key for use in uses if use.values is None}.union(chosen)  # a whole path may name one key
    return {
        "keys": {use.key for use in uses} | followed,
        "followed_keys": followed,
        "compared_keys": {use.key for use in uses if use.values} | interpreted,
        "words": {word for use in uses for word in use.values or () if isinstance(word, str)} | shapes.KNOWN_WORDS,
    }


def _plan_for(text_field: str | None, keep: Sequence[str], outline: bytes) -> Plan | None:
    """None unless every part is one value of the record, as it stands or stripped."""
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
    """The record, and the hole of each string's marker."""
    numbers, holes = count(), {}

    def fill(constant: str) -> object:
        if constant == "-Infinity":
            return object()
        number = next(numbers)
        if constant == "NaN":
            return Hole(number)
        marker = f" \0{number}\0 "
        holes.update({marker: Hole(number), marker.strip(): Hole(number, is_stripped=True)})
        return marker

    return json.loads(outline.decode(), parse_constant=fill), holes
