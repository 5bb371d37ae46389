"""Find the replies in a decoded record, by the table of shapes."""

import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from fastparse.batch import shapes
from fastparse.batch._encode import to_json
from fastparse.batch._paths import Paths
from fastparse.batch.calls import decode_calls
from fastparse.batch.decoding import decode_json
from fastparse.batch.errors import NO_REPLY, REFUSAL, REQUEST_FAILED, Failure

MOST_FIELDS_LISTED = 30
ENVELOPE_WORD = re.compile(f'"(?:{"|".join(shapes.ENVELOPE_WORDS)})"')
BESIDE_PATHS = (*shapes.BESIDE_TEXT, shapes.THOUGHT_MARKS, shapes.ANY_STOP)
BESIDE_KEYS = {use.key for paths in BESIDE_PATHS for use in paths.key_uses() if use.is_on_top}
paths_for = cache(Paths)


class Reply(NamedTuple):
    """What the log says about one reply. The text is None where the model gave none."""

    text: str | None
    thoughts: str = ""
    calls: Sequence[dict[str, Any]] = ()
    truncated: bool = False
    failure: Failure | None = None


NOTHING_SAID = Reply(None, failure=Failure(NO_REPLY, "the message holds no text of the assistant's"))


def find_replies(record: Any, text_field: str | None) -> tuple[Any, list[Reply]]:
    """A record's id, and at least one reply."""
    holder = record
    if text_field is not None:
        replies = _in_field(record, text_field)
    elif isinstance(record, dict):
        holder, replies = _in_object(record)
    else:
        replies = _in_value(record, {})
    if failure := _logged_error(record) or (None if replies else _why_empty(record, text_field)):
        replies = _failed(replies, failure)
    ids = shapes.IDS(record) or shapes.IDS(holder)
    return ids[0] if ids else None, replies


def select(record: Any, path: str) -> list[Any]:
    """What a user's path selects. A column may be named `a.b`, so the whole path as one key comes first."""
    if isinstance(record, dict) and path in record:
        return [] if record[path] is None else [record[path]]
    return paths_for(path)(record)


def kept_value(record: Any, path: str) -> Any:
    values = select(record, path)
    return values if "[]" in path else values[0] if values else None


def _in_field(record: Any, path: str) -> list[Reply]:
    """An item that lacks its text still gives a reply, so that the others keep their index."""
    is_key = isinstance(record, dict) and path in record
    places = [(record[path], (record,), True)] if is_key else paths_for(path).places(record)
    is_found = any(exists for _, _, exists in places)
    replies = []
    for value, holders, _ in places:
        beside = {key: item for holder in holders for key, item in holder.items() if item}  # the nearest wins
        found = _in_value(_unpacked(value), beside) if is_found else []
        replies += _failed(found, _logged_error(beside)) or [NOTHING_SAID]
    return replies if any(reply is not NOTHING_SAID for reply in replies) else []


def _in_object(record: dict[str, Any]) -> tuple[Any, list[Reply]]:
    """The replies, and the object that holds them: the record, or the response that it wraps."""
    shape = _shape_of(record)
    if shape and not shape.is_conversation:
        return record, _in_shape(record, shape)
    texts = {key: _unpacked(record[key]) for key in record.keys() & shapes.TEXT_KEYS}
    if responses := _responses_in(record | texts):
        response, *rivals = responses
        return (record, []) if any(rival != response for rival in rivals) else (response, _in_value(response, record))
    turns = _in_shape(record, shape) if shape else []
    if not texts:
        return record, turns
    if len(texts) > 1 or any(turn.text is not None for turn in turns):  # they may be examples in the text's prompt
        return record, []
    return record, _in_value(texts.popitem()[1], record)


def _responses_in(record: Any) -> list[Any]:
    return [payload for payload in shapes.PAYLOADS(record) if _shape_of(payload)]


def _unpacked(value: Any) -> Any:
    """The response that a text unmistakably is, or else the value as it was."""
    if isinstance(value, str) and value.startswith("{") and ENVELOPE_WORD.search(value):
        with suppress(ValueError):
            decoded = decode_json(value)
            if any(map(shapes.ENVELOPE, (decoded, *shapes.PAYLOADS(decoded)))):
                return decoded
    return value


def _in_value(value: Any, beside: dict[str, Any]) -> list[Reply]:
    """The replies in a field: a text, several texts, a response, a conversation, or the parts of a message."""
    if value is None or isinstance(value, str):
        reply = _with_beside(value, beside)
        return [] if reply is NOTHING_SAID else [reply]
    if isinstance(value, list):
        if all(item is None or isinstance(item, str) for item in value):
            return [_with_beside(item, beside) for item in value]
        readings = [{"conversations": value}, {"output": value}, {"type": "message", "content": value}]
        reading = next(filter(_shape_of, readings))
    else:
        wrapped = [] if _shape_of(value) else _responses_in(value)
        reading = wrapped[0] if len(wrapped) == 1 else value
    replies = []
    if shape := _shape_of(reading):
        replies = _in_shape(reading, shape)
        if all(reply is NOTHING_SAID for reply in replies):
            replies = []
        elif not shape.is_conversation:  # there, nothing says which turn is meant
            replies = _completed(replies, beside)
    return _failed(replies, _logged_error(value) or (None if replies else _silent_failure(value)))


def _with_beside(text: str | None, beside: dict[str, Any]) -> Reply:
    return _read(beside, shapes.BESIDE_TEXT, shapes.ANY_STOP(beside), text)


def _completed(replies: list[Reply], beside: dict[str, Any]) -> list[Reply]:
    """Add what only the fields beside a response say."""
    if beside.keys().isdisjoint(BESIDE_KEYS):
        return replies
    completed = []
    for reply in replies:
        outer = _with_beside(reply.text, beside)
        thoughts = "\n".join(dict.fromkeys(filter(None, (outer.thoughts, reply.thoughts))))
        calls, is_cut_off = reply.calls or outer.calls, reply.truncated or outer.truncated
        merged = Reply(outer.text, thoughts, calls, is_cut_off, reply.failure or outer.failure)
        completed.append(reply if reply.text is None else merged)
    return completed


def _failed(replies: list[Reply], failure: Failure | None) -> list[Reply]:
    return [reply._replace(failure=failure) for reply in replies or [Reply(None)]] if failure else replies


def _shape_of(record: Any) -> shapes.Shape | None:
    if isinstance(record, dict):
        for shape in shapes.SHAPES.values():
            if shape.marker(record):
                return shape
    return None


def _in_shape(record: Any, shape: shapes.Shape) -> list[Reply]:
    replies = []
    for choice in shape.each(record):
        bodies = shape.body(choice)
        reply = _read(bodies[0] if bodies else None, shape.layout, shape.stop(choice), None, shape.is_chunk)
        replies += [reply] if choice is record else _failed([reply], _stated_error(choice))
    return replies or ([Reply("")] if shape.is_chunk else [])


def _read(body: Any, layout: shapes.Layout, stops: list[Any], text: str | None, may_be_empty: bool = False) -> Reply:
    texts = _strings(layout.text(body)) if text is None else [text]
    texts = texts or [to_json(value) for value in layout.decoded(body) if isinstance(value, dict)]
    answer, reasoning = "".join(texts), _strings(layout.thoughts(body))
    if shapes.THOUGHT_MARKS(body):
        answer, reasoning = "", [*reasoning, answer]
    thoughts = "\n".join(filter(None, map(str.strip, reasoning)))
    calls, failure = decode_calls(layout.calls(body))
    stop = shapes.as_word(stops[0]) if stops else ""
    is_cut_off = stop in shapes.CUT_OFF_STOPS
    is_explained = any(texts) or calls or may_be_empty or is_cut_off or stop in shapes.NORMAL_STOPS
    if refusal := "".join(_strings(layout.refusal(body))):
        failure = Failure(REFUSAL, refusal)
    elif stop in shapes.FAILED_STOPS or not is_explained:
        kind = shapes.FAILED_STOPS.get(stop, REQUEST_FAILED)
        failure = Failure(kind, f"the reply stopped with the reason {stops[0]}")
    elif not (texts or thoughts or calls or stop or may_be_empty):
        return NOTHING_SAID
    return Reply(answer, thoughts, calls, is_cut_off, failure)


def _strings(values: list[Any]) -> list[str]:
    return [value for value in values if isinstance(value, str)]


def _stated_error(record: Any) -> Failure | None:
    for error in shapes.ERRORS(record):
        if error and isinstance(error, str | dict):
            messages = _strings(shapes.ERROR_MESSAGE(error))
            return Failure(REQUEST_FAILED, messages[0] if messages else to_json(error))
    return None


def _logged_error(record: Any) -> Failure | None:
    """A failure that counts even beside a reply."""
    if failure := _stated_error(record):
        return failure
    for code in shapes.HTTP_STATUS(record):
        if not str(code).startswith("2"):
            return Failure(REQUEST_FAILED, f"HTTP status {code}")
    for status in shapes.VERTEX_STATUS(record):
        payloads = filter(None, shapes.PAYLOADS(record))
        is_vertex = all(_shape_of(payload) is shapes.SHAPES["Gemini"] for payload in payloads)
        if is_vertex and isinstance(status, str) and status.lower() not in shapes.GOOD_STATUSES:
            return Failure(REQUEST_FAILED, status)
    return None


def _silent_failure(record: Any) -> Failure | None:
    for holder in (record, *shapes.PAYLOADS(record)):
        for paths, kind, message in shapes.SILENT_FAILURES:
            if signs := paths(holder):
                return Failure(kind, message.format(signs[0]))
    return None


def _why_empty(record: Any, text_field: str | None) -> Failure:
    if failure := _silent_failure(record):
        return failure
    if not isinstance(record, dict):
        hint = "; for an array of records pass --format json" if isinstance(record, list) else ""
        return Failure(NO_REPLY, f"the record is {to_json(record)[:40]}, not an object{hint}")
    return Failure(NO_REPLY, _advice(record, text_field))


def _advice(record: dict[str, Any], text_field: str | None) -> str:
    """Say which fields a record has, and which `--text-field` would read it."""
    fields = "the record's fields are " + (", ".join(map(to_json, islice(record, MOST_FIELDS_LISTED))) or "none")
    rivals = [key for key in record if key in shapes.TEXT_KEYS or _holds_reply({key: record[key]})]
    if text_field is None and len(rivals) > 1:
        flags = " or ".join(f"--text-field {key}" for key in rivals)
        return f"more than one field could be the reply: pass {flags}; {fields}"
    if text_field is None and _shape_of(record):
        return f"the record holds no turn of the assistant's; {fields}"
    problem = "no field is known to hold the reply" if text_field is None else f"there is no text at {text_field}"
    if text_field is None and rivals:
        problem = f"there is no text at {rivals[0]}"
    _, longest = max(_texts_within(record, ""), default=(0, "PATH"))
    return f"{problem}; {fields}; name the reply's, as in --text-field {shlex.quote(to_json(longest)[1:-1])}"


def _holds_reply(record: dict[str, Any]) -> bool:
    return bool(_shape_of(record) or _responses_in(record))


def _texts_within(node: Any, path: str, depth: int = 6) -> Iterator[tuple[int, str]]:
    """The length and path of each string."""
    if isinstance(node, str):
        yield len(node), path.removeprefix(".")
    elif isinstance(node, dict) and depth:
        for key, value in node.items():
            yield from _texts_within(value, f"{path}.{key}", depth - 1)
    elif isinstance(node, list) and node and depth:
        yield from _texts_within(node[0], f"{path}[]", depth - 1)
