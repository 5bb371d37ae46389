"""A log's tool calls, each as a name and decoded arguments."""

import json
from typing import Any

from fastparse import ParseError, parse_json
from fastparse.batch._encode import is_finite
from fastparse.batch._paths import Paths
from fastparse.batch.decoding import decode_json
from fastparse.batch.errors import Failure

WRAPPED_CALL = Paths("function|custom[name|arguments|input!=null]")
ARGUMENTS = Paths("arguments|args|input")


def decode_calls(logged: list[Any]) -> tuple[list[dict[str, Any]], Failure | None]:
    """Arguments that are not valid JSON stay text, with an error: a tool must not run on a guess."""
    calls: list[dict[str, Any]] = []
    failure = None
    for entry in logged:
        if isinstance(entry, str):  # ShareGPT writes the whole call, or a list of them, as text
            try:
                entry = parse_json(entry, repair=False)  # noqa: PLW2901
            except ParseError as error:
                failure = Failure("invalid_json", f"a tool call cannot be read: {error}")
        for item in entry if isinstance(entry, list) else [entry]:
            call = next(iter(WRAPPED_CALL(item)), item) if isinstance(item, dict) else {"input": item}
            arguments, problem = _arguments(call)
            if problem:
                failure = Failure("invalid_json", f"the arguments of {call.get('name')} are not JSON: {problem}")
            calls.append({"name": call.get("name"), "arguments": arguments})
    return calls, failure


def _arguments(call: dict[str, Any]) -> tuple[Any, str | None]:
    """Their value, or else their text and what is wrong with it."""
    value = logged = next(iter(ARGUMENTS(call)), None)
    if isinstance(logged, str) and logged is not call.get("input"):  # a custom tool's `input` is free text
        try:
            value = decode_json(logged) if logged else None
        except ValueError as error:
            return logged, str(error)
    try:
        if is_finite(value):
            return value, None
    except RecursionError:
        return logged, "they are nested too deeply"
    return logged if isinstance(logged, str) else json.dumps(logged, default=str), "a number is NaN or infinite"
