"""Find the replies in a decoded record, by the table of shapes."""

import shlex
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from fastparse import ParseError, parse_json
from fastparse.batch import shapes
from fastparse.batch._encode import to_json
from fastparse.batch._paths import Paths
from fastparse.batch.decoding import decode_json
from fastparse.batch.errors import NO_REPLY, REFUSAL, REQUEST_FAILED, Failure

MOST_FIELDS_LISTED = 30
IDS = Paths(*shapes.ID_KEYS)
ARGUMENTS = Paths("arguments|args|input")
paths_for = cache(Paths)


class Reply(NamedTuple):
    """What the log says about one reply. The text is None where the model gave none."""

    text: str | None
    thoughts: str = ""
    calls: Sequence[dict[str, Any]] = ()
    truncated: bool = False
    failure: Failure | None = None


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
        replies = [reply._replace(failure=failure) for reply in replies or [Reply(None)]]
    ids = IDS(record) or IDS(holder)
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
    return [reply for value in select(record, path) for reply in _in_value(value, record)]


def _in_object(record: dict[str, Any]) -> tuple[Any, list[Reply]]:
    """The replies, and the object that holds them: the record, or the response that it wraps."""
    shape = _shape_of(record)
    if shape and not shape.is_conversation:
        return record, _in_shape(record, shape)
    for payload in shapes.PAYLOADS(record):
        if inner_shape := _shape_of(payload):
            return payload, _in_shape(payload, inner_shape)
    keys = list(record.keys() & shapes.TEXT_KEYS)
    if shape and (turns := _in_shape(record, shape)):
        return record, [] if keys else turns  # beside a text, the turns may be examples in its prompt
    return record, _in_value(record[keys[0]], record) if len(keys) == 1 else []


def _in_value(value: Any, record: Any) -> list[Reply]:
    """The replies in a field: a text, several texts, a response, a conversation, or the parts of a message."""
    if isinstance(value, str):
        return [_read(record, shapes.BESIDE_TEXT, shapes.ANY_STOP(record), value)]
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return [Reply(item) for item in value]
    readings = [value]
    if isinstance(value, list):
        readings = [{"conversations": value}, {"output": value}, {"type": "message", "content": value}]
    for reading in readings:
        if shape := _shape_of(reading):
            return [reply for reply in _in_shape(reading, shape) if reply.text is not None]
    return []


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
        replies.append(_read(bodies[0] if bodies else None, shape.layout, shape.stop(choice), None, shape.is_chunk))
    return replies or ([Reply("")] if shape.is_chunk else [])


def _read(body: Any, layout: shapes.Layout, stops: list[Any], text: str | None, may_be_empty: bool = False) -> Reply:
    texts = _strings(layout.text(body)) if text is None else [text]
    texts = texts or [to_json(value) for value in layout.decoded(body) if isinstance(value, dict)]
    thoughts = "\n".join(filter(None, map(str.strip, _strings(layout.thoughts(body)))))
    calls, failure = _decode_calls(layout.calls(body))
    stop = str(stops[0]).lower() if stops else ""
    if refusal := "".join(_strings(layout.refusal(body))):
        failure = Failure(REFUSAL, refusal)
    elif stop in shapes.FAILED_STOPS:
        failure = Failure(shapes.FAILED_STOPS[stop], f"the reply stopped with the reason {stops[0]}")
    elif not (texts or thoughts or calls or stop or may_be_empty):
        return Reply(None, failure=Failure(NO_REPLY, "the message holds no text of the assistant's"))
    return Reply("".join(texts), thoughts, calls, stop in shapes.CUT_OFF_STOPS, failure)


def _strings(values: list[Any]) -> list[str]:
    return [value for value in values if isinstance(value, str)]


def _decode_calls(logged: list[Any]) -> tuple[list[dict[str, Any]], Failure | None]:
    """Arguments that are not valid JSON stay text, with an error: a tool must not run on a guess."""
    calls: list[dict[str, Any]] = []
    failure = None
    for entry in logged:
        if isinstance(entry, str):  # ShareGPT writes the whole call, or a list of them, as text
            try:
                entry = parse_json(entry, repair=False)  # noqa: PLW2901
            except ParseError as error:
                failure = Failure("invalid_json", f"a tool call cannot be read: {error}")
        for call in entry if isinstance(entry, list) else [entry]:
            if not isinstance(call, dict):
                calls.append({"name": None, "arguments": call})
                continue
            arguments = next(iter(ARGUMENTS(call)), None)
            if isinstance(call.get("arguments"), str):  # a custom tool's `input` is free text
                try:
                    arguments = decode_json(arguments) if arguments else None
                except ValueError as error:
                    failure = Failure("invalid_json", f"the arguments of {call.get('name')} are not JSON: {error}")
            calls.append({"name": call.get("name"), "arguments": arguments})
    return calls, failure


def _logged_error(record: Any) -> Failure | None:
    for error in shapes.ERRORS(record):
        if error and isinstance(error, str | dict):
            messages = _strings(shapes.ERROR_MESSAGE(error))
            return Failure(REQUEST_FAILED, messages[0] if messages else to_json(error))
    return None


def _why_empty(record: Any, text_field: str | None) -> Failure:
    for holder in (record, *shapes.PAYLOADS(record)):
        for paths, kind, message in shapes.SILENT_FAILURES:
            if signs := [sign for sign in paths(holder) if sign != 200]:
                return Failure(kind, message.format(signs[0]))
    if not isinstance(record, dict):
        hint = "; for an array of records pass --format json" if isinstance(record, list) else ""
        return Failure(NO_REPLY, f"the record is {to_json(record)[:40]}, not an object{hint}")
    echo, status = shapes.VERTEX_STATUS
    if echo in record and not record.get("response") and record.get(status) and isinstance(record[status], str):
        return Failure(REQUEST_FAILED, record[status])
    return Failure(NO_REPLY, _advice(record, text_field))


def _advice(record: dict[str, Any], text_field: str | None) -> str:
    """Say which fields a record has, and which `--text-field` would read it."""
    fields = "the record's fields are " + (", ".join(map(to_json, islice(record, MOST_FIELDS_LISTED))) or "none")
    rivals = [key for key in record if key in shapes.TEXT_KEYS or _shape_of({key: record[key]})]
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


def _texts_within(node: Any, path: str, depth: int = 6) -> Iterator[tuple[int, str]]:
    """The length and path of each string."""
    if isinstance(node, str):
        yield len(node), path.removeprefix(".")
    elif isinstance(node, dict) and depth:
        for key, value in node.items():
            yield from _texts_within(value, f"{path}.{key}", depth - 1)
    elif isinstance(node, list) and node and depth:
        yield from _texts_within(node[0], f"{path}[]", depth - 1)
