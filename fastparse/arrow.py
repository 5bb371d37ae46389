"""Parse a column of replies: one function for pandas, Polars, DuckDB, `datasets`, and whatever else speaks Arrow."""

# An extra is untyped, or not installed:
# mypy: disable-error-code="import"

from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from fastparse.batch._rows import Origin, RowMaker
from fastparse.batch.columns import schema_for, to_record_batch
from fastparse.batch.errors import UsageError
from fastparse.batch.options import PARSER_OPTIONS, Options

__all__ = ["parse_column", "result_type"]

FIELDS = ("thoughts", "answer", "json", "repairs", "truncated", "tags", "error")
SLICE_ROWS = 256  # how many replies are Python objects at once: few enough to stay in the processor's cache
TEXT_TYPES = (pa.string(), pa.large_string(), pa.string_view(), pa.null())


def parse_column(
    replies: pa.Array | pa.ChunkedArray, *, fields: Sequence[str] = FIELDS, tags: Sequence[str] = (), **options: Any
) -> pa.StructArray:
    """One struct for each reply, and null for a null. `json` is JSON text; `options` are those of `fastparse.parse`."""
    row_options = _options(fields, tags, options)
    column = replies if isinstance(replies, pa.Array | pa.ChunkedArray) else pa.chunked_array(replies)
    if (column.type.value_type if pa.types.is_dictionary(column.type) else column.type) not in TEXT_TYPES:
        raise TypeError(f"expected a column of strings, not of {column.type}")
    maker, schema = RowMaker(row_options), schema_for(row_options)
    structs = [pa.array([], pa.struct(schema))]
    for start in range(0, len(column), SLICE_ROWS):
        texts = column.slice(start, SLICE_ROWS).to_pylist()
        rows = maker.make(Origin(None), enumerate([text or "" for text in texts]))
        batch = to_record_batch(rows, row_options, schema)
        nulls = pa.array([text is None for text in texts])
        structs.append(pa.StructArray.from_arrays(batch.columns, fields=list(schema), mask=nulls))
    return pa.concat_arrays(structs)


def result_type(*, fields: Sequence[str] = FIELDS, tags: Sequence[str] = ()) -> pa.StructType:
    """The type that `parse_column` returns, for an engine that needs it in advance."""
    return pa.struct(schema_for(_options(fields, tags, {})))


def _options(fields: Sequence[str], tags: Sequence[str], parser_options: dict[str, Any]) -> Options:
    if unknown := parser_options.keys() - PARSER_OPTIONS:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    if not isinstance(fields, str) and (unknown := set(fields) - set(FIELDS)):
        raise UsageError(f"no field is named {min(unknown)!r}: choose from {', '.join(FIELDS)}")
    return Options(fields=fields, tags=tags, **parser_options)
