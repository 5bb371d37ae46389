"""The compiled reader and writer against the standard library."""

import json
import re

from hypothesis import example, given, settings
from hypothesis import strategies as st

from fastparse.batch import shapes
from fastparse.batch._encode import on_one_line, to_json
from fastparse.batch._flat import FlatReader, FlatRecord
from fastparse.batch._records import ValueSplitter, decode_lines
from fastparse.batch._rows import RowMaker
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
        return RowMaker(Options()).make("file", decode_lines(line, 1, 1 << 20, reader)[0])

    assert to_json(rows(flat_reader())) == to_json(rows(None))


def test_the_short_cut_is_taken():
    line = b'{"id": 1, "usage": {"tokens": [1, 2.5e-3, null]}, "text": "a\\n\\u00e9"}\r\n'
    [(_, record)], _ = decode_lines(line, 1, 1000, flat_reader())
    assert (type(record), record.id, record.text) == (FlatRecord, 1, "a\né")


@given(st.lists(VALUES), st.sampled_from([None, 1]), st.integers(1, 50))
def test_an_array_splits_into_its_items(items, indent, size):
    data = json.dumps(items, indent=indent).encode()
    splitter = ValueSplitter(1 << 20)
    found = [item for at in range(0, len(data), size) for item in splitter.feed(data[at : at + size])]
    assert (found, splitter.close()) == (json.loads(data), ([], False))
