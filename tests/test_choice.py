import pytest

from fastparse import (
    AmbiguousError,
    InvalidJsonError,
    JsonMatch,
    NoJsonError,
    TruncatedError,
    find_all_json,
    find_json,
    parse_json,
)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "42",
        "Fill in {name} and {{other}}.",
        "As shown [1], in [0, 255] or [[1, 2], [3, 4]].",
        "The set {x : x > 0} and {1, 2, 3} and {}.",
        'Look up table["key"] or ["this"](https://example.org).',
        "$$\n[1, 2]\n$$",
        "[2031-04-09] started\n[INFO] done",
        "a { color: red; }\nb {\n  margin: 0;\n}",
        "```python\nx = {'a': 1}\ny = [1, 2]\n```",
        "def f():\n    return ['a', 'b']",
        "let x = {a: 1};",
        "```json\n{...}\n```",
        "<sup>[1]</sup>",
        'Use frame[["a", "b"]] with {width:10} here.',
        '<think>{"a": 1}</think>No.',
    ],
)
def test_prose_is_not_json(text):
    assert find_json(text) is None
    with pytest.raises(NoJsonError):
        parse_json(text)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("[]", []),
        ("\ufeff[1, 2]", [1, 2]),
        ("<|begin_of_box|>[1, 2]<|end_of_box|>", [1, 2]),
        ('```json\n["a"]\n```\nWait, that is wrong. Final answer:\n["b"]', ["b"]),
        ('```json\n{"a": 1}\n```\nI corrected it from the original {"a": 2}.', {"a": 1}),
        ('```json\n{"a": 1}\n```\n修正前的值是 {"a": 2}。', {"a": 1}),
        ('```json\n{"a": "[SAFE]"}\n```\nIf harmful I would give {"a": "bad"}', {"a": "[SAFE]"}),
        ('<think>```json\n{"a": 0}\n```</think>```json\n{"a": 1}\n```', {"a": 1}),
        ("So <answer>[1, 2]</answer>", [1, 2]),
        ("Scores:\n[1, 2]\nDone.", [1, 2]),
        ("```json\n[oak, ash]\n```", ["oak", "ash"]),
        ("I pick ['oak', 'ash'], then.", ["oak", "ash"]),
        ('```python\nx = {"a": 1}\n```', {"a": 1}),
        ('```python\nx = {"a": 1}\n```\nIt is {"b": 2}.', {"b": 2}),
        ('Like {"a": 1}, so:\n{"b": 2}', {"b": 2}),
        ('{"a": 1}\n```json\n{"b": 2}\n```\n{"c": 3}', {"b": 2}),
        ('{"a": 1}\n<answer>It is {"a": 2}.</answer>', {"a": 2}),
        ('{"a": 1, "b": 2}\n{"b": 2, "a": 1}', {"a": 1, "b": 2}),
        ('{"a": {"b": 1}}\nActually, note this part:\n{"b": 1}', {"a": {"b": 1}}),
        ('{"name": "string", "age": int}\n{"name": "Ash", "age": 3}', {"name": "Ash", "age": 3}),
        ('```json\n{"name": "..."}\n```\nFilled in:\n{"name": "Ash"}', {"name": "Ash"}),
        ('{"a": 1}\n更正：\n{"a": 2}', {"a": 2}),
        ('Draft:\n{"a": 1}\nFinal answer: {"a": 2}', {"a": 2}),
        ('{"a": }\nSorry:\n{"a": 2}', {"a": 2}),
        ('{"a": "x\n</think>\ny"}', {"a": "x\n</think>\ny"}),
        ('Well [\'tis said {"a": 1}', {"a": 1}),
    ],
)
def test_the_answer(text, value):
    assert parse_json(text) == value


@pytest.mark.parametrize(
    "between",
    [
        "Then wait for the result and call:",
        "That is my final answer. For comparison, a wrong one would be:",
        "No correction is needed. Another one:",
        "Sorry, the original was:",
    ],
)
def test_a_cue_word_alone_does_not_choose(between):
    with pytest.raises(AmbiguousError):
        parse_json(f'{{"a": 1}}\n{between}\n{{"a": 2}}')


def test_a_tie_is_an_error_that_pick_settles():
    text = '{"a": 1}\n{"bb": true}\n{"a": 1.0}'
    with pytest.raises(AmbiguousError, match=r"3 JSON values .* line 1, column 1; line 2, column 1; .*pick=") as raised:
        parse_json(text)
    assert raised.value.matches == find_all_json(text)
    assert [find_json(text, pick=pick).span for pick in ("first", "largest", "last")] == [(0, 8), (9, 21), (22, 32)]
    with pytest.raises(ValueError, match="pick must be"):
        parse_json('{"a": 1}', pick="best")


def test_a_draft_never_stands_in_for_a_broken_winner():
    with pytest.raises(InvalidJsonError, match="line 3, column 1"):
        parse_json('{"a": 1}\n```json\n{"a": }\n```')
    with pytest.raises(InvalidJsonError, match="repair=True"):
        parse_json('{"a": 1}\nCorrected:\n{"a": 2,}', repair=False)
    with pytest.raises(InvalidJsonError, match="does not fit"):
        parse_json('{"a": 1}\nCorrected:\n{"a": "two"}', type=dict[str, int])
    with pytest.raises(TruncatedError):
        parse_json('{"a": 1}\nCorrected:\n{"a": 2')


def test_a_string_that_was_given_up_does_not_swallow_the_next_block():
    assert parse_json('```json\n{"a": "x\n```\n\n```json\n{"a": "y"}\n```', pick="last") == {"a": "y"}


def test_find_all_json():
    text = '<think>[1]</think>{"a": 1} {"b": } [\'x\'] {"c": 2'
    assert [(match.value, match.truncated) for match in find_all_json(text)] == [
        ({"a": 1}, False),
        (["x"], False),
        ({"c": 2}, True),
    ]
    assert find_all_json(text, type=list, repair=False) == []
    assert find_all_json(text)[0] == JsonMatch({"a": 1}, '{"a": 1}', (18, 26))
