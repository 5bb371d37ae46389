"""The column function. The recipes for pandas, Polars, DuckDB and `datasets` run from docs/batch.md."""

import pickle
from functools import partial

import pyarrow as pa
import pytest

from fastparse.arrow import parse_column, result_type

TEXTS = ['<think>é</think>{"a": 1}', None, "", "a text too long to be inlined in a view 🙂"]
NOTHING = {"thoughts": "", "json": None, "repairs": [], "truncated": False, "error": None}
ROWS = [
    {**NOTHING, "thoughts": "é", "answer": '{"a": 1}', "json": '{"a": 1}'},
    None,
    {**NOTHING, "answer": ""},
    {**NOTHING, "answer": TEXTS[3]},
]


@pytest.mark.parametrize("layout", [pa.string(), pa.large_string(), pa.string_view()], ids=str)
def test_layouts_chunks_slices_and_nulls(layout):
    array = pa.array(TEXTS, layout)
    assert parse_column(array).to_pylist() == ROWS
    assert parse_column(array.slice(1, 2)).to_pylist() == ROWS[1:3]
    assert parse_column(pa.chunked_array([array.slice(3), array.slice(0, 0), array])).to_pylist() == ROWS[3:] + ROWS


def test_a_dictionary_of_views():
    column = pa.DictionaryArray.from_arrays(pa.array([0, None, 2, 3], pa.uint32()), pa.array(TEXTS, pa.string_view()))
    assert parse_column(column).to_pylist() == ROWS


def test_a_long_column_and_a_dictionary():
    assert parse_column(pa.array(TEXTS * 1500).dictionary_encode()).to_pylist() == ROWS * 1500


@pytest.mark.parametrize("column", [pa.array(TEXTS), pa.nulls(2), pa.chunked_array([], pa.string())])
def test_the_type_does_not_depend_on_the_data(column):
    result = parse_column(column, tags=["a"])
    assert (result.type, len(result)) == (result_type(tags=["a"]), len(column))


def test_options_survive_pickling():
    function = pickle.loads(pickle.dumps(partial(parse_column, fields=["json"], tags=["a"], pick="last")))
    assert function(pa.array(['<a>x</a>\n{"n": 1}\n\n{"n": 2}'])).to_pylist() == [
        {"json": '{"n": 2}', "tags": {"a": ["x"]}, "error": None}
    ]


def test_a_bad_reply_is_an_error_in_its_own_row():
    assert parse_column(pa.array(['{"a": [1, ', "[1]"])).field("error").field("kind").to_pylist()[0] == "truncated"


def test_wrong_calls():
    with pytest.raises(TypeError, match="not of int64"):
        parse_column(pa.array([1]))
    with pytest.raises(TypeError, match="'keep'"):
        parse_column(pa.array(["a"]), keep=["x"])
    with pytest.raises(ValueError, match="no field is named 'line'"):
        parse_column(pa.array(["a"]), fields=["line"])
