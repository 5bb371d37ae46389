"""Reading a record by its outline gives the rows that the decoder and the table of shapes give."""

import json
import random
from datetime import date
from decimal import Decimal
from itertools import product

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from test_batch_codecs import TEXTS, VALUES
from test_batch_shapes import CASES, USER, chat, claude, gemini, responses, said, text

from fastparse.batch import _rows, plans, shapes
from fastparse.batch._encode import to_json
from fastparse.batch._records import JsonLines
from fastparse.batch._rows import Origin, RowMaker
from fastparse.batch.options import Options
from fastparse.batch.plans import outliner_for
from fastparse.batch.replies import find_replies

KEYS = st.sampled_from(["id", "custom_id", "key", "model", "meta", "", "output", "error", "finish_reason", "reasoning"])
RECORDS = [record for record, _ in CASES.values() if isinstance(record, dict)]
KNOWN_KEYS = sorted({use.key for paths in shapes.all_paths() for use in paths.key_uses()})
LEAVES = [
    *(
        "other",
        "",
        " ",
        "\n\u3000",
        " padded ",
        "é",
        "\ud800",
        " \x000\x00 ",
        "\x001\x00",
        json.dumps(chat(content="in")),
    ),
    *(
        "length",
        "SAFETY",
        "assistant",
        "user",
        "thinking",
        "message",
        "ok",
        "200",
        "201",
        "FinishReason.MAX_TOKENS",
        "User",
    ),
    *(json.dumps(chat(content=wide), ensure_ascii=False) for wide in "字😀"),
    *(0, 1, -7, 200, 500, 0.0, 0.5, 1e-7, 10**30, True, False, None, [], {}, ["b"], {"unknown": 1}),
]
OPTIONS = [
    {},
    {"keep": ["model", "usage.total", "choices[0].finish_reason", "reasoning", ".id"]},
    {"keep": ["content[].text", "a.b"]},
    {"text_field": "text"},
    {"text_field": "choices[].message.content"},
    {"text_field": "content[type=text].text"},
    {"text_field": "role", "keep": ["status", "choices[finish_reason=other].index"]},
]


def rows(log, options, outliner):
    """Of JSON Lines, or of a list of records."""
    records = JsonLines(log, 1, 1 << 20) if isinstance(log, bytes) else enumerate(log, 1)
    return RowMaker(options, outliner).make(Origin("file"), records)


def by_outline(log, **chosen):
    options = Options(**chosen)
    return rows(log, options, outliner_for(options.text_field, options.keep))


def assert_same_rows(log, **chosen):
    assert list(map(to_json, by_outline(log, **chosen))) == list(map(to_json, rows(log, Options(**chosen), None)))


def log_of(records, **style):
    return "".join(json.dumps(record, **style) + "\r\n" for record in records).encode()


@pytest.fixture
def only_plans(monkeypatch):
    monkeypatch.setattr(_rows, "find_replies", lambda record, _: pytest.fail(f"no plan for {record}"))


@pytest.fixture(params=[log_of, list])
def as_log(request):
    return request.param


@st.composite
def lines(draw):
    """A record, perhaps with a repeated key, and then the same with a few bytes replaced."""
    members = draw(st.permutations([("text", draw(TEXTS)), *draw(st.lists(st.tuples(KEYS, VALUES), max_size=3))]))
    line = "{" + ", ".join(json.dumps(dict([pair]), ensure_ascii=draw(st.booleans()))[1:-1] for pair in members) + "}"
    at = draw(st.integers(0, len(line)))
    damaged = line[:at] + draw(st.text('"\\,:{}[]0-.eu \t\x01', max_size=2)) + line[at + draw(st.integers(0, 2)) :]
    return f"{line}\n{damaged}".encode("utf-8", "backslashreplace")


@settings(max_examples=500, deadline=None)
@given(lines())
@example(b'{"text": "a", "n": 1}\n{"text": "a", "n": 01}\n{"text": "a", "n": [1,]}\n{"text": "a", "n": \x03}')
@example(b'{"text": "a"}\n{"text": "a",}\n{"text": "a"} x\n{"text": "a"')
@example(b'{"te\\u0078t": "\\ud83d\\ude00\\u00e9\\/", "id": -0}')
def test_a_damaged_line_changes_no_row(data):
    assert_same_rows(data)


def altered(node, chance):
    """A copy in which some values are others, and some objects have one more member."""
    if chance.random() < 0.06:
        return chance.choice(LEAVES)
    if isinstance(node, list):
        return [altered(item, chance) for item in node]
    if not isinstance(node, dict):
        return node
    added = {chance.choice(KNOWN_KEYS): chance.choice(LEAVES)} if chance.random() < 0.2 else {}
    return {key: altered(item, chance) for key, item in node.items()} | added


@pytest.mark.parametrize("chosen", OPTIONS, ids=str)
def test_another_value_in_any_shape_changes_no_row(chosen, as_log):
    chance = random.Random(str(chosen))
    for record in RECORDS:
        labelled = {**record, "model": "m", "usage": {"total": 3}, "a.b": 0.5}
        assert_same_rows(as_log(each for _ in range(15) for each in (labelled, altered(labelled, chance))), **chosen)


LOGS = {
    "flat": lambda reply: {"id": 1, "usage": {"tokens": [1, 2.5e-3, None]}, "reason": reply, "text": reply},
    "chat": lambda reply: chat(content=reply),
    "batch": lambda reply: {"custom_id": reply, "response": {"status_code": 200, "body": chat(content=reply)}},
    "Anthropic": lambda reply: claude({"type": "thinking", "thinking": f" {reply} "}, text(reply)),
    "Gemini": lambda reply: gemini({"text": reply}),
    "Responses": lambda reply: responses(said(reply)),
    "conversation": lambda reply: {"messages": [USER, {"role": "assistant", "content": reply}]},
}


@pytest.mark.parametrize("record", LOGS.values(), ids=LOGS)
@pytest.mark.usefixtures("only_plans")
def test_common_logs_have_plans(record, as_log):
    replies = ["a", "b\né", "[1]"]
    assert by_outline(as_log(map(record, replies)), fields=["answer"]) == [[reply, None] for reply in replies]


@pytest.mark.usefixtures("only_plans")
def test_chosen_fields_have_plans(as_log):
    data = as_log({"at": {"said": reply}, "score": score} for reply, score in [("a", 0.25), ("b", -3), ("c", None)])
    found = by_outline(data, fields=["answer"], text_field="at.said", keep=["score"])
    assert found == [["a", None, 0.25], ["b", None, -3], ["c", None, None]]


@pytest.mark.usefixtures("only_plans")
def test_labels_make_no_new_outline(as_log, monkeypatch):
    """Or a plan would be made for nearly every record."""
    asked = []
    monkeypatch.setattr(plans, "find_replies", lambda *question: asked.append(question) or find_replies(*question))
    labels = [{f"label {each}": each for each in range(number, 200)} for number in range(100)]
    records = [
        {**each, "text": "a", "from": f"u{size}", "status": "ok", "request": {"messages": [USER] * size}}
        for size, each in enumerate(labels)
    ]
    assert (by_outline(as_log(records), fields=["answer"]), len(asked)) == ([["a", None]] * 100, 1)


def test_more_outlines_than_are_remembered(as_log):
    assert_same_rows(as_log({"text": "a", "type": number % 1100} for number in range(2300)))


def test_outlines_and_layouts_near_their_limits(as_log):
    records = [{"text": ["a"] * size} for size in range(60, 68)]
    records += [{"text": "a", "parts": [0] * size} for size in range(2025, 2045)]
    records += [{"k" * size: 1, "text": "a"} for size in range(65510, 65540)]
    assert_same_rows(as_log(records))


@pytest.mark.parametrize("value", [float("nan"), b"bytes", date(2024, 1, 2), Decimal(0), ("a",), {1: "a"}], ids=repr)
def test_a_value_that_json_lacks_changes_no_row(value):
    assert_same_rows([{"text": "a", key: value} for key in KNOWN_KEYS], keep=["type", "model"])


@pytest.mark.parametrize(
    ("line", "chosen"),
    [
        ('{"text": "a", "catégorie": "x"}', {"keep": ["catégorie"]}),
        ('{"turns": [{"by": "José", "text": "a"}]}', {"text_field": "turns[by!=José].text"}),
        ('{"role": "assistant", "content": [{"type": "réasoning", "text": "a"}]}', {}),
        ('{"text": "a", "finish_reason": "léngth"}', {}),
    ],
)
def test_a_key_or_a_compared_value_must_be_utf8(line, chosen):
    log = f"{line}\n".encode() + f"{line}\n".encode("cp1252")
    assert by_outline(log, fields=["answer"], **chosen)[-1][1]["kind"] == "unreadable"
    assert_same_rows(log, **chosen)


def test_a_row_does_not_depend_on_the_line_before():
    """Or it would depend on how the file is cut into shards."""
    line = b'{"id": "\xff", "custom_id": "c", "text": "a"}'
    assert by_outline(b'{"id": "i", "text": "b"}\n' + line, fields=["id"])[1:] == by_outline(line, fields=["id"])


@pytest.mark.parametrize("escaped", ["\\", '"', "\n", "\\\\\\", '\\"', "\x00", "\\\x00", "\né", "😀"])
@pytest.mark.usefixtures("only_plans")
def test_an_escape_at_every_place_in_a_block(escaped):
    replies = [f"a\n{'b' * length}{escaped}c{escaped}d" for length in range(140)]
    for ensure_ascii in False, True:
        data = log_of(({"text": reply, "id": 1} for reply in replies), ensure_ascii=ensure_ascii)
        assert by_outline(data, fields=["id"], keep=["text"]) == [[1, None, reply] for reply in replies]


def test_a_fault_at_every_place_in_a_block():
    faults = product(range(140), [b"\\x", b"\\\xee", b"\t", b"\\u12"])
    data = b"".join(b'{"text": "a\\n' + b"b" * length + fault + b'"}\n' for length, fault in faults)
    found = [(answer, error["kind"]) for answer, error in by_outline(data, fields=["answer"])]
    assert found == [(None, "unreadable")] * 560
