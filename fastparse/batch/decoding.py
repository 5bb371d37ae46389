"""One record's bytes to its text or its value."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

from fastparse.batch.errors import UNREADABLE, Failure


@cache
def _strict_decoder() -> Callable[[bytes], Any]:
    import msgspec  # slow to load, and the commonest records never need it

    return msgspec.json.Decoder().decode


def decode_json(text: str) -> Any:
    """JSON as Python writes it, with NaN and lone surrogates."""
    try:
        return json.loads(text)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def decode_text(data: bytes) -> str | Failure:
    try:
        return data.decode("utf-8-sig")  # files that were joined have a byte-order mark in the middle
    except UnicodeDecodeError:
        return WRONG_ENCODING


def decode_record(data: bytes) -> Any:
    """The value of a JSON record, or a `Failure`."""
    try:
        return _strict_decoder()(data)
    except (ValueError, RecursionError):
        text = decode_text(data)
    if isinstance(text, Failure):
        return text
    try:
        return decode_json(text)
    except json.JSONDecodeError as error:
        hint = "" if text.lstrip().startswith("{") else "; if the file is not JSON, pass --format"
        return Failure(UNREADABLE, f"the record is not JSON ({error.msg}: character {error.pos + 1}){hint}")
    except ValueError as error:
        return Failure(UNREADABLE, f"the record cannot be decoded: {error}")


def too_large(limit: int) -> Failure:
    return Failure(UNREADABLE, f"the record is over {limit:,} bytes long: raise --max-record-mib")


WRONG_ENCODING = Failure(UNREADABLE, "the text is in another encoding: name it with --encoding (cp1252, utf-16, ...)")
