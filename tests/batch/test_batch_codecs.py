"""The compiled reader and writer against the standard library."""

import io
import json
import re
from itertools import product

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from fastparse.batch import shapes
from fastparse.batch._encode import RowEncoder, on_one_line, to_json
from fastparse.batch._flat import FlatReader
from fastparse.batch._records import JsonLines, ValueSplitter
from fastparse.batch._rows import Origin, RowMaker
from fastparse.batch.options import Options

ODD = st.sampled_from(
    [*'"\\\n\t\x00\x1f\x7f\x85\xffĀ\u2028\u8000\ud800\udfff😀[]{},', "a run of plain text, long enough"]
)
TEXTS = st.text() | st.lists(ODD).map("".join)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=6,
)
KEYS = st.sampled_from(["id", "custom_id", "key", "model", "meta", "", "output", "error", "finish_reason", "reasoning"])
UNPRINTABLE = re.compile("[\x00-\x1f\x80-\x9f\u2028\u2029\ud800-\udfff]")


def flat_reader():
    return FlatReader(shapes.TEXT_KEYS, shapes.ID_KEYS, shapes.telling_keys())


@given(VALUES, st.sampled_from([None, 2, "\t"]))
def test_written_json_is_one_printable_line_with_the_same_value(value, indent):
    for written in to_json(value), on_one_line(json.dumps(value, indent=indent, ensure_ascii=False)):
        assert json.loads(written) == json.loads(json.dumps(value))
        assert not UNPRINTABLE.search(written)


@st.composite
def lines(draw):
    """Records, some with a repeated key and some with a few bytes replaced."""
    members = draw(st.permutations([("text", draw(TEXTS)), *draw(st.lists(st.tuples(KEYS, VALUES), max_size=3))]))
    line = "{" + ", ".join(json.dumps(dict([pair]), ensure_ascii=draw(st.booleans()))[1:-1] for pair in members) + "}"
    if draw(st.booleans()):
        at = draw(st.integers(0, len(line)))
        line = line[:at] + draw(st.text('"\\,:{}[]0-.eu \t', max_size=2)) + line[at + draw(st.integers(0, 2)) :]
    return line.encode("utf-8", "backslashreplace")


@settings(max_examples=500, deadline=None)
@given(lines())
@example(b'{"text": "a", "n": 01}')
@example(b'{"text": "a", "n": [1,]}')
@example(b'{"text": "a",}')
@example(b'{"text": "a"} x')
@example(b'{"te\\u0078t": "\\ud83d\\ude00\\u00e9\\/", "id": -0}')
def test_the_short_cut_changes_no_row(line):
    def rows(reader):
        return RowMaker(Options()).make(Origin("file"), JsonLines(line, 1, 1 << 20, reader))

    assert to_json(rows(flat_reader())) == to_json(rows(None))


def flat_rows(line):
    """The table of shapes knows neither key, so only the short cut can give such a row."""
    lines = JsonLines(line, 1, 1 << 20, FlatReader(["said"], ["number"], []))
    return RowMaker(Options(fields=["id", "answer"], delimiters=[("<never>", "</never>")])).make(Origin("file"), lines)


def test_the_short_cut_is_taken():
    line = b'{"number": 1, "usage": {"tokens": [1, 2.5e-3, null]}, "said": "a\\n\\u00e9"}\r\n'
    assert flat_rows(line) == [[1, "a\né", None]]


@pytest.mark.parametrize("escaped", ["\\", '"', "\n", "\\\\\\", '\\"', "\x00", "\\\x00", "\né", "😀"])
def test_an_escape_at_every_place_in_a_block(escaped):
    for length, ensure_ascii in product(range(140), [False, True]):
        text = f"a\n{'b' * length}{escaped}c{escaped}d"
        line = json.dumps({"said": text, "number": 1}, ensure_ascii=ensure_ascii).encode()
        assert flat_rows(line) == [[1, text, None]]


@pytest.mark.parametrize("fault", [b"\\x", b"\\\xee", b"\t", b"\\u12"])
def test_a_fault_at_every_place_in_a_block(fault):
    for length in range(140):
        [[*values, error]] = flat_rows(b'{"said": "a\\n' + b"b" * length + fault + b'"}')
        assert (values, error["kind"]) == ([None, None], "unreadable")


def test_a_row_that_is_stopped_halfway_is_not_written():
    class Interrupting:
        def __str__(self):
            raise KeyboardInterrupt

    options = Options(fields=["json"], keep=["n"])
    encoder, rows = RowEncoder(options.columns), io.BytesIO()
    records = [(1, {"text": "[1]", "n": 1}), (2, {"text": "[2]", "n": Interrupting()})]
    with pytest.raises(KeyboardInterrupt):
        RowMaker(options).encode(Origin("file"), records, encoder)
    encoder.write_to(rows)
    assert rows.getvalue() == b'{"json":[1],"error":null,"n":1}\n'


@given(st.lists(VALUES), st.sampled_from([None, 1]), st.integers(1, 50))
def test_an_array_splits_into_its_items(items, indent, size):
    data = json.dumps(items, indent=indent).encode()
    splitter = ValueSplitter(1 << 20)
    found = [item for at in range(0, len(data), size) for item in splitter.feed(data[at : at + size])]
    assert (found, splitter.close()) == (json.loads(data), ([], False))
