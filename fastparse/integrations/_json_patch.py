"""JSON Patch (RFC 6902) between two snapshots of a stream.

Snapshots share their finished parts, so those are skipped by identity; a general differ would read them all again.
"""

from collections.abc import Iterable, Iterator
from typing import Any


def operations(old: Any, new: Any, path: str = "") -> Iterator[dict[str, Any]]:
    kept: Iterable[Any]
    added: Iterable[Any]
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() <= new.keys():
        kept, added = old, [key for key in new if key not in old]
    elif isinstance(old, list) and isinstance(new, list) and len(old) <= len(new):
        kept, added = range(len(old)), range(len(old), len(new))
    else:
        if type(old) is not type(new) or old != new:
            yield {"op": "replace", "path": path, "value": new}
        return
    for key in added:
        yield {"op": "add", "path": _pointer(path, key), "value": new[key]}
    for key in kept:
        if old[key] is not new[key]:
            yield from operations(old[key], new[key], _pointer(path, key))


def _pointer(path: str, key: str | int) -> str:
    return f"{path}/{str(key).replace('~', '~0').replace('/', '~1')}"
