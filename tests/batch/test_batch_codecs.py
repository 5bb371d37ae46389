"""The compiled splitter and writer against the standard library."""

import io
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastparse.batch._encode import RowEncoder, on_one_line, to_json
from fastparse.batch._records import ValueSplitter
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
UNPRINTABLE = re.compile("[\x00-\x1f\x80-\x9f\u2028\u2029\ud800-\udfff]")


@given(VALUES, st.sampled_from([None, 2, "\t"]))
def test_written_json_is_one_printable_line_with_the_same_value(value, indent):
    for written in to_json(value), on_one_line(json.dumps(value, indent=indent, ensure_ascii=False)):
        assert json.loads(written) == json.loads(json.dumps(value))
        assert not UNPRINTABLE.search(written)


@pytest.mark.parametrize("widest", "aé字😀")
def test_every_ascii_character_at_every_place_in_a_block(widest):
    characters = "".join(chr(code) for code in range(128) if chr(code) not in "\b\f")  # which json spells briefly
    for length in range(70):
        text = "b" * length + characters + '\\"\n' * length + widest
        assert to_json(text) == json.dumps(text, ensure_ascii=False)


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
