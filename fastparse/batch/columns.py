"""Rows as Arrow columns. The schema depends on the options alone, never on the data."""

# An extra is untyped, or not installed:
# mypy: disable-error-code="import"

from typing import Any

import pyarrow as pa

from fastparse.batch._encode import to_json
from fastparse.batch.options import Options

TEXT = pa.string()
TYPES = {
    "line": pa.int64(),
    "index": pa.int64(),
    "repairs": pa.list_(TEXT),
    "truncated": pa.bool_(),
    "tool_calls": pa.list_(pa.struct({"name": TEXT, "arguments": TEXT})),
    "error": pa.struct({"kind": TEXT, "message": TEXT}),
}


def schema_for(options: Options) -> pa.Schema:
    types = {**TYPES, "tags": pa.struct(dict.fromkeys(options.tags, pa.list_(TEXT)))}
    # Parquet cannot hold a struct with no fields.
    return pa.schema({name: types.get(name, TEXT) for name in options.columns if name != "tags" or options.tags})


def to_record_batch(rows: list[list[Any]], options: Options, schema: pa.Schema) -> pa.RecordBatch:
    arrays = []
    for field in schema:
        column = options.columns.index(field.name)
        values = [row[column] for row in rows]
        if convert := CONVERSIONS.get(field.name, _text if field.type == TEXT else None):
            values = [None if value is None else convert(value) for value in values]
        try:
            arrays.append(pa.array(values, field.type))
        except UnicodeEncodeError:
            arrays.append(pa.array(_without_surrogates(values), field.type))
    return pa.RecordBatch.from_arrays(arrays, schema=schema)


def _text(value: object) -> str | None:
    return value if value is None or isinstance(value, str) else to_json(value)


def _calls(calls: list[dict[str, Any]]) -> list[dict[str, str | None]]:
    return [{"name": _text(call["name"]), "arguments": to_json(call["arguments"])} for call in calls]


CONVERSIONS: dict[str, Any] = {"json": None, "tool_calls": _calls}  # JSON comes as UTF-8, which Arrow takes as text


def _without_surrogates(value: Any) -> Any:
    """Arrow text is UTF-8, which has no lone surrogates: they are spelled out as escapes."""
    if isinstance(value, str):
        return value.encode("utf-8", "backslashreplace").decode()
    if isinstance(value, dict):
        return {key: _without_surrogates(item) for key, item in value.items()}
    return [_without_surrogates(item) for item in value] if isinstance(value, list) else value
