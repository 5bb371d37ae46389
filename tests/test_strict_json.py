import json

import pytest
import reference
from hypothesis import given
from hypothesis import strategies as st
from samples import JSON_FRAGMENTS, containers, soup

from fastparse import JSONOutputParser, LimitError, extract_all_jsons, extract_json

NEARLY_JSON = [*'[]{},:" \n\\-+.eE019', '"a"', '"a":', "true", "null", "NaN", "Infinity", "\\u12aF", "\\u12", "\x1f"]
prose = st.text(st.characters(exclude_characters="{["))


@given(soup(JSON_FRAGMENTS) | soup(NEARLY_JSON))
def test_agrees_with_the_reference(text):
    assert extract_all_jsons(text) == reference.all_jsons(text)


@given(containers(st.text()), st.data())
def test_agrees_with_the_reference_after_one_change(value, data):
    text = json.dumps(value, ensure_ascii=False)
    at = data.draw(st.integers(0, len(text) - 1))
    text = text[:at] + data.draw(st.sampled_from(["", *NEARLY_JSON])) + text[at + data.draw(st.integers(0, 1)) :]
    assert extract_all_jsons(text) == reference.all_jsons(text)
    assert extract_json(text, start=at) == next(iter(reference.all_jsons(text, at)), None)


@given(prose, containers(st.text()), prose, st.booleans(), st.sampled_from([None, 2]))
def test_value_in_prose_comes_back_verbatim(before, value, after, ensure_ascii, indent):
    source = json.dumps(value, ensure_ascii=ensure_ascii, indent=indent)
    assert extract_all_jsons(before + source + after) == [source]
    assert extract_json(before + source + after) == source


def test_none_is_empty_text():
    assert (extract_all_jsons(None), extract_json(None)) == ([], None)


def test_start():
    text = '{"a": [1]} [2]'
    assert [extract_json(text, start=start) for start in (0, 1, 7, 12, 10**30)] == [
        '{"a": [1]}',
        "[1]",
        "[2]",
        None,
        None,
    ]
    with pytest.raises(ValueError, match="negative"):
        extract_json(text, start=-1)


def test_limits():
    deepest = "[" * 256 + "]" * 256
    assert extract_json(deepest) == deepest
    with pytest.raises(LimitError, match="more than 256 deep at line 1, column 257"):
        extract_json("[" * 40_000)
    with pytest.raises(LimitError, match="integer of more than"):
        extract_json("[" + "1" * 5000 + "]")
    with pytest.raises(LimitError, match="integer of more than"):
        extract_json('{"a": {"b": ' + "1" * 50_000 + "}}")


def test_output_parser():
    assert JSONOutputParser().parse('Data: [{"a": {"b": 1}}] ok') == {"a": {"b": 1}}
    assert JSONOutputParser(repair=True).parse("{'a': 1}") == {"a": 1}
    assert JSONOutputParser(pick="last").parse('{"a": 1} or {"b": 2}') == {"b": 2}
    for text, message in [("{'a': 1}", "repair=True"), ("[1, 2]", "type=dict"), ("none", "no JSON")]:
        with pytest.raises(ValueError, match=message):
            JSONOutputParser().parse(text)
    with pytest.raises(TypeError, match="colour"):
        JSONOutputParser(colour="red")
