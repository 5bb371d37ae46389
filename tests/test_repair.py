import json
import re

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from samples import JSON_FRAGMENTS, containers, soup

from fastparse import InvalidJsonError, Repair, TruncatedError, find_all_json, find_json, parse_json

MENDED = [
    ('{"a": "x\ny\x01"}', {"a": "x\ny\x01"}, "control_character"),
    (r'{"a": "\d \( \_ \u12"}', {"a": r"\d \( \_ \u12"}, "invalid_escape"),
    (r'{"a": "\bword\b \d"}', {"a": r"\bword\b \d"}, "invalid_escape"),
    (r'{"a": "\x41\U0001f642"}', {"a": "A🙂"}, "invalid_escape"),
    (r'{"a": "C:\Users\new\table.txt"}', {"a": r"C:\Users\new\table.txt"}, "invalid_escape"),
    (r'{"a": "in D:\new\Data\", "b": 1}', {"a": "in D:\\new\\Data\\", "b": 1}, "invalid_escape"),
    (r'{"a": "\\host\share\new"}', {"a": r"\\host\share\new"}, "invalid_escape"),
    (r'{"a": "Option A:\nuse \(x\)"}', {"a": "Option A:\nuse \\(x\\)"}, "invalid_escape"),
    (r'{"a": "\boxed{1}\n$x \ne \nu$, x \to 0"}', {"a": "\\boxed{1}\n$x \\ne \\nu$, x \\to 0"}, "latex"),
    (r'{"a": "\begin{x} a \\ b\neq c"}', {"a": r"\begin{x} a \\ b\neq c"}, "latex"),
    (r'{"a": "Edit src\utils\test.py now.\nThen"}', {"a": "Edit src\\utils\\test.py now.\nThen"}, "invalid_escape"),
    (r'{"a": "HKLM\Software\test"}', {"a": r"HKLM\Software\test"}, "invalid_escape"),
    (r'{"a": "\lVert x \rVert"}', {"a": r"\lVert x \rVert"}, "invalid_escape"),
    ('{"a": "  "k": "x"}", "b": 1}', {"a": '  "k": "x"}', "b": 1}, "inner_quote"),
    ('{"a": "", b": "y"}', {"a": "", "b": "y"}, "missing_quote"),
    ('{"a": \u22125}', {"a": -5}, "number"),
    ('{"a": [#fff,\n #000]}', {"a": ["#fff", "#000"]}, "bare_value"),
    (r'["say \"hi\"" "b"]', ['say "hi"', "b"], "missing_comma"),
    ('{"a": [1, 2, "b": 3}', {"a": [1, 2], "b": 3}, "bracket"),
    ('[{"a": 1, {"a": 2}]', [{"a": 1}, {"a": 2}], "bracket"),
    ('> {"a": [\n> 1,\n> 2]}', {"a": [1, 2]}, "space"),
    (r'{"a": "x"\n}', {"a": "x"}, "space"),
    ('{"a": "print({"k": "v", "l": "w"})", "b": 1}', {"a": 'print({"k": "v", "l": "w"})', "b": 1}, "inner_quote"),
    ('{"a": "x.split(",")"}', {"a": 'x.split(",")'}, "inner_quote"),
    ('{"a": "print("}")"}', {"a": 'print("}")'}, "inner_quote"),
    ('{"a": "the \'"\' mark"}', {"a": "the '\"' mark"}, "inner_quote"),
    ('{"a": "gives ["x", " #y"] here",\n"b": 1}', {"a": 'gives ["x", " #y"] here', "b": 1}, "inner_quote"),
    ('["open(f"{name}.zip", "w")", "x"]', ['open(f"{name}.zip", "w")', "x"], "inner_quote"),
    ('{"a": """"}', {"a": '""'}, "inner_quote"),
    ('{"the "big" one": 1}', {'the "big" one': 1}, "inner_quote"),
    ('["say "a", "b" now"]', ['say "a", "b" now'], "inner_quote"),
    ("{'a': 'say \"hi\" \\'x\\''}", {"a": "say \"hi\" 'x'"}, "quote_style"),
    ("{‘a’: ‘it’s’}", {"a": "it’s"}, "quote_style"),
    ('{"a": """say "hi" now"""}', {"a": 'say "hi" now'}, "quote_style"),
    ('{"a": `x "y"`}', {"a": 'x "y"'}, "quote_style"),
    (r"{\"a\": \"x\"}", {"a": "x"}, "quote_style"),
    ('{"a": "x”, "b": 1}', {"a": "x", "b": 1}, "quote_style"),
    ('{"a": "x, "b": 1}', {"a": "x", "b": 1}, "missing_quote"),
    ('{a": 1, "b: "x"}', {"a": 1, "b": "x"}, "missing_quote"),
    ('[\n"x,\n"y"\n]', ["x", "y"], "missing_quote"),
    ('```json\n{"a": "x}\n```', {"a": "x"}, "missing_quote"),
    ('{\n"a": "x\n}', {"a": "x"}, "missing_quote"),
    ('{"a": [True, FALSE, None]}', {"a": [True, False, None]}, "literal"),
    ('{"a": ((1, 2), (), ("x", 3))}', {"a": [[1, 2], [], ["x", 3]]}, "tuple"),
    ("{a: 1, first name: 2, 3: 4}", {"a": 1, "first name": 2, "3": 4}, "bare_key"),
    ('{"a": 1/2, "b": yes, please, "c": 007}', {"a": "1/2", "b": "yes, please", "c": "007"}, "bare_value"),
    (r'{"a": \frac{1}{2}, "b": (1 + 2) * 3}', {"a": r"\frac{1}{2}", "b": "(1 + 2) * 3"}, "bare_value"),
    ('{"a": https://example.org/#x}', {"a": "https://example.org/#x"}, "bare_value"),
    ('{"a": [+1, 2., -.5e1, 1_000]}', {"a": [1, 2.0, -5.0, 1000]}, "number"),
    ('{ // "x": 1,\n"a": 1, # one\n/* } */ "b": "x" // two\n}', {"a": 1, "b": "x"}, "comment"),
    ('{"a": "x" "b": [1 2 "y" {}]}', {"a": "x", "b": [1, 2, "y", {}]}, "missing_comma"),
    ('{,"a": [1,,2,],}', {"a": [1, 2]}, "extra_comma"),
    ('{"a": [1, 2}', {"a": [1, 2]}, "bracket"),
    ('[{"a": 1]}', [{"a": 1}], "bracket"),
    ('[{"a": 1}}, {"b": 2}]', [{"a": 1}, {"b": 2}], "bracket"),
    ('{"a": {"b": 1}}, "c": 2}', {"a": {"b": 1}, "c": 2}, "bracket"),
    ('```json\n{"a": [1, 2\n```', {"a": [1, 2]}, "missing_closer"),
    ('<answer>{"a": "x"</answer>', {"a": "x"}, "missing_closer"),
    ('{"a": [1, 2, ..., 9], …}', {"a": [1, 2, 9]}, "ellipsis"),
    ('{"a"：［1，2］}', {"a": [1, 2]}, "full_width"),
    ('{\xa0"a":\u30001\u200b}', {"a": 1}, "space"),
    (r'{\n  "a": "x",\n  "b": 1\n}', {"a": "x", "b": 1}, "space"),
]


@pytest.mark.parametrize(("text", "value", "kind"), MENDED)
def test_repair(text, value, kind):
    match = find_json(text)
    assert repr(match.value) == repr(json.loads(match.text)) == repr(parse_json(text)) == repr(value)
    assert {repair.kind for repair in match.repairs} == {kind}
    assert not match.truncated


@pytest.mark.parametrize(
    "text",
    [
        '{"a": }',
        '{"a", "b": 1}',
        '{"a": "x", "b"}',
        '{"a": "x": "y"}',
        '{"a": "x" + "y"}',
        '{"a": "x" oops, "b": "y"}',
        '{"a": 1,000}',
        '{"a": [1,000]}',
        '{"a": NaN}',
        '{"a": -Infinity}',
        '{"a": new Date("x")}',
        '{"a": x b: y}',
        '{"a": [0, 5)}',
        '{"x": {"f": ["a"}, "n": 1}}',
        '["He said "hi", "next"]',
        '{"a": {"b": 1}, oops {"c": 2}}',
        '"a": {"b": 1}, "c": 2}',
        '[John, {"a": 1}]',
        '[{"a": 1}], {"a": 2}]',
        '{"a": "x"; "b": "y"}',
        '{a: "x, b: "y"}',
        """{"a": 'x", "b": 'y'}""",
        '{"a": ("x")}',
        '{"a": ("x" "y")}',
        r"{'a': r'\d'}",
        '{"a": [New York, NY", "x"]}',
        '{"a": "x")}',
        '{"a": {"b": {"c": 1}}, "d": 2}, "e": 3}',
        '{"a": ["x", "y": 2]}',
        '{score" ["x"]}',
        'Result: {score ["x"]}',
    ],
)
def test_no_single_reading_is_an_error(text):
    with pytest.raises(InvalidJsonError, match=r"cannot be repaired safely: .* at line 1, column \d+"):
        parse_json(text)


@pytest.mark.parametrize(
    "string",
    [
        "a\ne) b\nu = 1",
        "C:\new\table",
        "x\tan apple\tto go",
        "$5\nu $6",
        "\f\b\r",
        "lo = 0\nmid = 1 \neq = 2",
        "Size\text\n1\tpy",
    ],
)
def test_real_control_characters_in_valid_json_stay(string):
    assert find_json(json.dumps([string])).value == [string]


def test_a_stray_brace_after_a_fenced_array_is_prose():
    assert parse_json('```json\n["x"]}\n```') == ["x"]


def test_a_hash_just_after_an_inner_quote_starts_no_comment():
    assert parse_json('{\n  "a": "<a href="# top">"\n}') == {"a": '<a href="# top">'}


def test_members_after_a_slip_are_not_lost():
    assert parse_json('{"a": "```x```", "b”: "y", "c": 2}') == {"a": "```x```", "b": "y", "c": 2}
    assert parse_json('{\n  name: "Paris,\n  n: 42\n}') == {"name": "Paris", "n": 42}
    assert parse_json('{a: "x" b: "y"}') == {"a": "x", "b": "y"}
    assert parse_json('{"a": "x"}\n"b": "y"\n}') == {"a": "x", "b": "y"}
    assert parse_json('{"a": "  b: "x"\n}\n", "d": 1}') == {"a": '  b: "x"\n}\n', "d": 1}


@pytest.mark.parametrize(
    "text",
    [
        '{"a": ""k": "v"\n};\n}"}',
        '{"a": ""x": 1,\n"y": 2"\n}',
        '[\n""x",\n"y"",\n"z"\n]',
        '[\n"1. "x"\n2. "y"",\n"z"\n]',
        '{\n  "a": "unit = "%"\n  }\n  add(unit)",\n  "n": 1\n}',
        '{\n  "a": "}\n```\nThat is all."\n}',
        '{\n  "a": "b: "x",\n  "c": "y"",\n  "n": 1\n}',
        '{\n  "a": "<b>6\'2"</b>\n<i>tall</i>"\n}',
    ],
)
def test_lines_of_json_inside_a_string_do_not_become_members(text):
    with pytest.raises(InvalidJsonError, match="where the string ends"):
        parse_json(text)


def test_a_closer_is_not_supplied_against_the_layout():
    with pytest.raises(InvalidJsonError, match="what this bracket closes at line 6"):
        parse_json('```json\n{\n  "a": {\n    "b": 1,\n  "c": 2\n}\n```')


def test_repairs_give_their_offsets():
    assert find_json("So: {'a': None,}").repairs == (
        Repair("quote_style", 5),
        Repair("literal", 10),
        Repair("extra_comma", 14),
    )


def test_without_repair_a_value_is_what_json_loads_gives():
    assert parse_json(r'{"a": "\frac"}', repair=False) == {"a": "\frac"}
    with pytest.raises(InvalidJsonError, match=r"extra_comma at line 2, column 7\); repair=True"):
        parse_json('{\n"a": 1,}', repair=False)


@pytest.mark.parametrize(
    ("text", "partial"),
    [
        ("{", {}),
        ('{"a": 1, "b', {"a": 1}),
        ('{"a": 1, "b":', {"a": 1}),
        ('{"a": 1, "b": tr', {"a": 1}),
        ('{"a": [{"b": 12', {"a": [{"b": 12}]}),
        ('{"a": "x\\ud83d', {"a": "x"}),
        ('{"a": "x\\u00', {"a": "x"}),
        ("{'a': True, 'b': 'x", {"a": True, "b": "x"}),
        ('```json\n{"a": 1,\n```', {"a": 1}),
        ("[1, 2,", [1, 2]),
    ],
)
def test_cut_off(text, partial):
    with pytest.raises(TruncatedError, match="partial=True") as raised:
        parse_json(text)
    assert raised.value.partial == parse_json(text, partial=True) == partial


strings = st.text() | soup(JSON_FRAGMENTS, max_size=8)
values = containers(strings)


def looks_like_latex(source):
    return re.search(r"\\[bfnrt][a-z]", source)


@given(values, st.booleans(), st.sampled_from([None, 2]), st.sampled_from(["{}", "Here:\n```json\n{}\n```\nDone."]))
def test_valid_json_is_left_alone(value, ensure_ascii, indent, frame):
    source = json.dumps(value, ensure_ascii=ensure_ascii, indent=indent)
    assume(not looks_like_latex(source))
    match = find_json(frame.format(source))
    assert (match.value, match.text, match.repairs) == (json.loads(source), source, ())


@given(values, st.sampled_from([None, 2]))
def test_content_survives_a_repair_elsewhere(value, indent):
    source = json.dumps({"first": value, "big": 2**70}, ensure_ascii=False, indent=indent)
    assume(not looks_like_latex(source))
    match = find_json(source[:-1] + ",}")
    assert (match.value, [repair.kind for repair in match.repairs]) == (json.loads(source), ["extra_comma"])


@given(containers(st.text(st.characters(exclude_categories=["Cs"]))))
def test_python_repr_is_read(value):
    assume(not looks_like_latex(repr(value)))
    assert parse_json(repr({"key": value})) == {"key": value}


@given(values, st.sampled_from([None, 2]))
def test_no_proper_prefix_is_whole(value, indent):
    source = json.dumps({"key": value}, ensure_ascii=False, indent=indent)
    for end in range(1, len(source)):
        with pytest.raises(TruncatedError):
            parse_json(source[:end])


@given(soup(JSON_FRAGMENTS), st.sampled_from(["", '{"a": ', '{"a": "', "```json\n["]))
def test_text_always_loads_to_value(rest, start):
    for match in find_all_json(start + rest):
        assert json.loads(match.text) == match.value
        assert all(match.span[0] <= repair.offset <= match.span[1] for repair in match.repairs)
