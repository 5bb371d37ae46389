import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
import streaming
from hypothesis import assume, example, given
from hypothesis import strategies as st
from samples import CASES, any_reply, containers
from test_reasoning import DIALECTS
from test_repair import MENDED, looks_like_latex, strings

from fastparse import Event, Stream, TruncatedError, parse


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case_at_every_split(case):
    text, tags = case["input"], [case.get("tag", "answer")]
    streaming.check(text, range(len(text)), tags)
    for point in range(len(text)):
        streaming.check(text, [point], tags)


@given(any_reply, st.sets(st.integers(0, 200)) | st.just(range(400)), st.booleans())
def test_any_reply_at_any_splits(text, points, starts_in_thought):
    points = [point for point in points if point < len(text)]
    streaming.check(text, points, ["a", "answer"], starts_in_thought=starts_in_thought)


@pytest.mark.parametrize("text", DIALECTS)
def test_no_thought_or_delimiter_is_sent_as_answer(text):
    assert list(Stream().events(text)) == [Event("thought", "T"), Event("answer", "A")]


@pytest.mark.parametrize(("text", "value"), [(text, value) for text, value, _ in MENDED])
def test_repaired_value_is_never_revised(text, value):
    stream = streaming.check(text, range(len(text)))
    assert (stream.json, stream.json_revision) == (value, 0)


@given(containers(strings), st.booleans())
@example({"𐀀" * 40: None}, True)
def test_valid_value_grows_in_place_to_the_whole(value, ensure_ascii):
    source = json.dumps({"key": value}, ensure_ascii=ensure_ascii)
    assume(not looks_like_latex(source))
    stream = Stream()
    stream.feed(source[:8])
    root = stream.json
    lag = " x" * (len(source) // 8)  # a long key is read again only once the text has grown by an eighth
    for character in source[8:] + "\nDone, then." + lag:
        stream.feed(character)
        assert stream.json is root
    assert root == json.loads(source)


def test_a_repeated_phrase_opener_is_not_sent_as_thought():
    text = "Here is my thought process: x Here is my response: y"
    assert streaming.check(text, range(len(text)), starts_in_thought=True).close().thoughts == "x"


def test_events_come_as_soon_as_they_are_known():
    stream = Stream(tags=["answer"])
    chunks = ["<th", "ink>a ", "b</thi", "nk>\nSo ", "\n<answer k=v>4", "2 </answer>\n"]
    assert [stream.feed(chunk) for chunk in chunks] == [
        [],
        [Event("thought", "a")],
        [Event("thought", " b")],
        [Event("answer", "So")],
        [
            Event("answer", " \n<answer k=v>4"),
            Event("tag_start", name="answer", attrs={"k": "v"}),
            Event("tag_text", "4", "answer"),
        ],
        [Event("answer", "2 </answer>"), Event("tag_text", "2", "answer"), Event("tag_end", name="answer")],
    ]


def test_unannounced_closer_reclassifies():
    expected = [Event("answer", "hm"), Event("reclassify", "hm"), Event("thought", "hm"), Event("answer", "42")]
    assert list(Stream().events(["hm", "</think>42"])) == list(Stream().events(["hm</think>42"])) == expected
    assert list(Stream(starts_in_thought=True).events(["hm", "</think>42"])) == expected[2:]


def test_elements_before_a_reclassified_thought_are_sent_again():
    text = "<answer>1</answer><answer>2<think>a</think>draft</think>3</answer>"
    assert streaming.check(text, range(len(text))).close().extract_tags("answer") == ["1", "23"]


def test_no_half_key_escape_or_number():
    stream, seen = Stream(), []
    for chunk in ['{"ke', 'y": 1', "2", ', "s": "a\\u00', "e9\\ud83d", "\\ude42 b", '", "t": tr', "ue}"]:
        stream.feed(chunk)
        seen.append(stream.snapshot())
    first = {"key": 12, "s": "aé🙂 b"}
    assert seen == [None, {}, {}, {"key": 12, "s": "a"}, {"key": 12, "s": "aé"}, first, first, {**first, "t": True}]


def test_a_better_candidate_replaces_the_value():
    stream = Stream()
    stream.feed('Like {"a": 1}, so:\n')
    assert (stream.json, stream.json_revision) == ({"a": 1}, 0)
    stream.feed('```json\n{"b": "x')
    assert (stream.json, stream.json_revision) == ({"b": "x"}, 1)
    with pytest.raises(TruncatedError):
        _ = stream.close().json


def test_closed_stream():
    stream = Stream(type=dict)
    stream.feed("a <thi")
    assert stream.finish() == [Event("answer", " <thi")]
    assert (stream.finish(), stream.close()) == ([], parse("a <thi", type=dict))
    with pytest.raises(ValueError, match="closed"):
        stream.feed("x")


def test_async_chunks():
    async def chunks():
        yield "<think>a</th"
        yield "ink>b"

    async def collect():
        return [event async for event in Stream().aevents(chunks())]

    assert asyncio.run(collect()) == [Event("thought", "a"), Event("answer", "b")]


def test_shared_between_threads_it_refuses_or_keeps_every_chunk():
    stream = Stream(tags=["a"])

    def feed(_):
        try:
            stream.feed('<a>x</a> {"k": "界"} ')
        except RuntimeError:
            return 0
        return 1

    with ThreadPoolExecutor(4) as pool:
        taken = sum(pool.map(feed, range(2000)))
    assert stream.close().extract_tags("a") == ["x"] * taken
