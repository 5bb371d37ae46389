"""What holds for every public function and result."""

import contextlib
import os
import pickle
import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import get_type_hints

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import JSON_FRAGMENTS, TAG_FRAGMENTS, THINK_FRAGMENTS, WIDTHS, any_reply, soup

import fastparse
from fastparse._delimiters import DIALECTS
from fastparse._scan.quoting import VECTOR_LEVEL

REPLY = "<think>t</think><a k=v><b>x</b></a>\n{'n': 1}"
FUNCTIONS = [
    fastparse.parse,
    fastparse.extract_think_answer,
    fastparse.parse_tags,
    partial(fastparse.parse_tags, raw=["a"]),
    partial(fastparse.extract_tags, name="a"),
    fastparse.extract_all_jsons,
    fastparse.extract_json,
    fastparse.parse_json,
    partial(fastparse.parse_json, type=list, partial=True, pick="last"),
    fastparse.find_json,
    fastparse.find_all_json,
]


@pytest.mark.parametrize("function", [*FUNCTIONS, fastparse.FuzzyXMLParser, fastparse.Stream().feed])
@pytest.mark.parametrize("text", [b"{}", 1, ["{}"]])
def test_only_str_is_text(function, text):
    with pytest.raises(TypeError, match=f"expected str, not {type(text).__name__}"):
        function(text)


@pytest.mark.parametrize("function", FUNCTIONS)
def test_results_pickle_and_compare_by_value(function):
    class Text(str):
        __slots__ = ()

    text = REPLY + '\nThen ["x"], too.'
    result = function(text)
    assert pickle.loads(pickle.dumps(result)) == result == function(Text(text))
    assert result != function(text.replace("x", "y").replace("1", "2"))


@pytest.mark.parametrize("text", ["none", '{"a": }', '{"a": 1', '{"a": 1} {"b": 2}', "[" * 300])
def test_errors_pickle(text):
    with pytest.raises(fastparse.ParseError) as raised:
        fastparse.parse_json(text)
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (type(copy), copy.args) == (raised.type, raised.value.args)
    for detail in ("partial", "matches"):
        assert getattr(copy, detail, None) == getattr(raised.value, detail, None)


def test_deepest_tree_pickles_and_prints():
    nodes = fastparse.parse_tags("<a>" * 256 + "</a>" * 256)
    assert repr(pickle.loads(pickle.dumps(nodes))).count("Node(") == 256


def test_response():
    response = fastparse.parse(REPLY)
    assert repr(response) == f"Response(thoughts='t', answer={REPLY[16:]!r}, truncated=False)"
    assert response.json == fastparse.find_json(REPLY)
    assert [node.tag_name for node in response.tags] == ["a", None]
    assert response.extract_tags("b") == ["x"]
    assert [fastparse.parse(text).truncated for text in ("<think>a", "<a>b", '{"a": 1', "a")] == [
        True,
        True,
        True,
        False,
    ]


@given(any_reply | st.text())
def test_any_text_raises_only_parse_errors(text):
    for function in FUNCTIONS:
        with contextlib.suppress(fastparse.ParseError):
            repr(function(text))


@given(any_reply.filter(str.isascii))
def test_width_does_not_matter(text):
    def results(padded):
        return fastparse.find_all_json(padded), [node.span for node in fastparse.parse(padded).tags]

    first, *others = [results(f"<think>{character}</think>{text}") for character in WIDTHS]
    assert others == [first, first]


@pytest.mark.parametrize("character", ["x", *WIDTHS])
def test_every_offset_within_a_vector(character):
    for length in [*range(140), *range(2040, 2400)]:  # a long search goes on in strides
        run = character * length
        assert fastparse.parse_json(f'{run}\n["{run}\n{run}"]') == [f"{run}\n{run}"]
        assert fastparse.extract_all_jsons(f'{run}["{run}"]["{run}') == [f'["{run}"]']
        assert fastparse.extract_tags(f"{run}\n<a>{run}</a>{run}<", "a") == [run]
        assert fastparse.extract_think_answer(f"{run}</think>{run}") == fastparse.ThinkAnswer(run, run)


@pytest.mark.parametrize("character", ["x", "<", ":", *WIDTHS])
@pytest.mark.parametrize("dialect", DIALECTS, ids=lambda dialect: dialect.openers[0])
def test_the_sieve_passes_over_no_delimiter(dialect, character):
    for length in [*range(140), *range(2040, 2240, 7), *range(17_000, 17_140, 3)]:
        run = character * length
        reply = f"{run}.\n{dialect.openers[0].upper()} {run} {{}}\n[1]\n{dialect.closers[0]}\n[2]"
        assert fastparse.parse_json(reply) == [2]


@pytest.mark.parametrize("character", ["<", ":", *WIDTHS])
@pytest.mark.parametrize("closer", ["#", "⟧", "«»", "FIN", "Fin:", "<|a:b:c:d|>", "</très:é>", "终止。"])
def test_the_sieve_knows_any_closer_up_to_the_last_character(closer, character):
    delimiters = [("[[", closer), ("((", "))")]
    for length in [*range(1, 140), *range(380, 520)]:
        run = character * length + " ."
        expected = fastparse.ThinkAnswer(run, "", truncated=False)
        assert fastparse.extract_think_answer(run + closer, delimiters=delimiters, starts_in_thought=True) == expected


@given(soup(THINK_FRAGMENTS, TAG_FRAGMENTS, JSON_FRAGMENTS, max_size=8), st.data())
def test_a_sole_value_is_the_one_that_the_finder_gives(before, data):
    """`find_json` takes a short cut for the usual layouts, and `parse` never does."""
    opener = data.draw(st.sampled_from(["", "\n```json\n", "```json", "```\n", "</think>\n```json\n", "</think>"]))
    value = data.draw(st.sampled_from(['{"a": 1}', '[{"a": "<think>"}]', "[1]", '{"a": "\\frac"}', "{a: 1}", "["]))
    text = before + opener + value + data.draw(st.sampled_from(["", "\n```", "\n```\n[2]", "◁think▷", "\n</think>"]))

    def outcome(read):
        try:
            return read()
        except fastparse.ParseError as error:
            return type(error), str(error)

    assert outcome(lambda: fastparse.find_json(text)) == outcome(lambda: fastparse.parse(text).json)


@pytest.mark.parametrize("dialect", DIALECTS, ids=lambda dialect: dialect.openers[0])
@pytest.mark.parametrize("gap", ["", " "])
def test_numbers_just_after_any_closer_are_the_answer(dialect, gap):
    for closer in dialect.closers:
        assert fastparse.parse_json(f"Hm.\n{dialect.openers[0]} so {closer}{gap}[1, 2]") == [1, 2]


@pytest.mark.parametrize("opener", ["<think>", "[THINK]", "◁think▷"])
def test_a_bracket_that_a_thought_cuts_off(opener):
    with pytest.raises(fastparse.TruncatedError):
        fastparse.parse_json(f"Hm.</think>{{{opener}So")


def test_wide_characters_are_not_taken_for_their_bytes():
    lookalikes = "\u3c3c\u7b22\u225c\U00013c7b\u0a0a" * 20
    assert fastparse.parse_json(f'{lookalikes} {{"a": "{lookalikes}"}}') == {"a": lookalikes}


LEVELS = ["scalar", "neon"] if VECTOR_LEVEL == "neon" else ["scalar", "sse2", "avx2", "avx512"]


@pytest.mark.parametrize("level", LEVELS[: LEVELS.index(VECTOR_LEVEL)])
def test_lower_vector_levels(level):
    """The core's tests again, in a process that is held to a lower level."""
    environment = {**os.environ, "FASTPARSE_SIMD": level, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    chosen = "from fastparse._scan.quoting import VECTOR_LEVEL; print(VECTOR_LEVEL)"
    assert subprocess.check_output([sys.executable, "-c", chosen], env=environment, text=True) == level + "\n"
    files = [
        Path(__file__).with_name(f"test_{name}.py")
        for name in ("cases", "reasoning", "tags", "strict_json", "interface")
    ]
    files += [Path(__file__).parent / "batch" / f"test_batch_{name}.py" for name in ("codecs", "outlines")]
    left_out = "not (vector_levels or changes_no_row or splits_into_its_items)"  # those are slow, and tell little
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-k", left_out, *files]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize("function", [fastparse.parse, fastparse.parse_json, fastparse.extract_tags])
def test_annotations_resolve(function):
    assert get_type_hints(function)["text"] is str


def test_results_are_read_only():
    with pytest.raises(AttributeError):
        fastparse.extract_think_answer(REPLY).answer = "other"


def test_a_small_match_does_not_keep_its_reply_alive():
    reply = f"<think>{'x' * 1000}</think>[1]"
    before = sys.getrefcount(reply)
    match = fastparse.find_json(reply)
    assert (match.text, match.span, sys.getrefcount(reply)) == ("[1]", (1015, 1018), before)


def test_a_cut_off_value_with_too_long_an_integer():
    with pytest.raises(fastparse.TruncatedError) as raised:
        fastparse.parse_json(f'[{"1" * 5000}, "x')
    with pytest.raises(fastparse.LimitError):
        raised.value.partial  # noqa: B018


def test_import_loads_nothing_for_the_command_or_an_extra():
    script = "import sys, fastparse; print(sorted({'click', 'rich', 'pydantic', 'fastparse.batch'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
