"""What must hold for any input. Each target takes a byte of options and the input's other bytes."""

import json
import random
import warnings
from contextlib import suppress
from functools import wraps

import reference
import streaming
import test_batch_codecs
import test_batch_outlines
import test_repair
import test_tags
from hypothesis.errors import HypothesisDeprecationWarning, UnsatisfiedAssumption

import fastparse
from fastparse import LimitError, ParseError
from fastparse.batch._records import ValueSplitter, count_lines

from .fence import Detached, fenced

warnings.simplefilter("ignore", HypothesisDeprecationWarning)  # about `assume` outside Hypothesis

loads_to_value = test_repair.test_text_always_loads_to_value.hypothesis.inner_test
survives_a_repair = test_repair.test_content_survives_a_repair_elsewhere.hypothesis.inner_test
spans_tile = test_tags.test_spans_tile_the_input.hypothesis.inner_test
writes_same_value = test_batch_codecs.test_written_json_is_one_printable_line_with_the_same_value.hypothesis.inner_test
same_rows = test_batch_outlines.assert_same_rows

DETACHED, IN_THOUGHT, VARIANT, OTHER_VARIANT = 1, 2, 4, 8


def decoded(data):
    try:
        return data.decode("utf-8", "surrogatepass")
    except UnicodeDecodeError:
        return data.decode("utf-8", "ignore")


def on_text(check):
    @wraps(check)
    def target(flags, data):
        text = Detached(decoded(data)) if flags & DETACHED else decoded(data)
        with fenced(text), suppress(LimitError):
            check(flags, text)

    return target


@on_text
def json_values(flags, text):
    """The literal layer against the reference; then repair and choice."""
    valid = fastparse.extract_all_jsons(text)
    assert valid == reference.all_jsons(text)
    assert fastparse.extract_json(text) == max(valid, key=len, default=None)
    for source in valid[:2]:
        value = json.loads(source)
        assert fastparse.parse_json(source, repair=False) == value
        if "Infinity" not in json.dumps(value):  # as 1e999 is written
            with suppress(UnsatisfiedAssumption):
                survives_a_repair(value, None)

    loads_to_value(text, "")
    options = {"type": list if flags & VARIANT else None, "starts_in_thought": bool(flags & IN_THOUGHT)}
    options["repair"] = not flags & OTHER_VARIANT
    with suppress(ParseError):
        match = fastparse.find_json(text, **options)
        assert match == fastparse.parse(text, **options).json
        assert match is None or match.value == json.loads(match.text) == fastparse.parse_json(text, **options)
        assert match is None or match in fastparse.find_all_json(text, **options)
    with suppress(ParseError):
        fastparse.parse_json(text, partial=True, pick="largest", **options)


@on_text
def markup(flags, text):
    """Tags lose no character; the splitter invents none; a response agrees with the functions."""
    spans_tile(text)
    nodes = fastparse.parse_tags(text, names=["a", "b"] if flags & OTHER_VARIANT else None, raw=["a"])
    test_tags.assert_tiles(text, nodes, 0, len(text))
    repr(nodes)

    options = {"starts_in_thought": bool(flags & IN_THOUGHT)}
    options["delimiters"] = [("%%", "%%"), ("界", "🙂")] if flags & VARIANT else None
    response, split = fastparse.parse(text, **options), fastparse.extract_think_answer(text, **options)
    assert (response.thoughts, response.answer) == (split.thoughts, split.answer)
    for part in split.thoughts, split.answer:
        rest = iter(text)
        assert all(character in rest for character in "".join(part.split()))
    repr(response.tags)
    for name in "a", "answer", "think":
        assert response.extract_tags(name) == fastparse.extract_tags(text, name, **options)
        fastparse.extract_tags(text, name, include_thoughts=True, closed_only=True, **options)


@on_text
def stream(flags, text):
    """A stream against the whole-text parse, a character at a time or cut at a few points."""
    points = range(len(text))
    if not flags & VARIANT or len(text) > 60:
        points = random.Random(flags).sample(points, min(len(text), 1 + flags // 16))
    streaming.check(text, points, ["a", "answer"], starts_in_thought=bool(flags & IN_THOUGHT))


def records(flags, data):
    """Batch's compiled reader and writer against the json module."""
    text = decoded(data)
    with fenced(data):
        assert count_lines(data) == data.count(b"\n")
        # The one permitted difference: the short cut overlooks bytes that are not UTF-8 in a value that it skips.
        with suppress(*[] if data.decode("utf-8", "ignore").encode() == data else [AssertionError]):
            same_rows(data)
    with fenced(text):
        writes_same_value(text, None)

    splitter, size = ValueSplitter(1 << 20), 1 + flags
    found = [item for at in range(0, len(data), size) for item in splitter.feed(data[at : at + size])]
    ending = splitter.close()
    try:
        value = reference.DECODER.decode(data.decode())
        json.dumps(value, allow_nan=False)
    except (ValueError, RecursionError):
        return
    writes_same_value(value, 2 if flags & VARIANT else None)
    if isinstance(value, list):
        assert (found, ending) == (value, ([], False))


TARGETS = {target.__name__: target for target in (json_values, markup, stream, records)}
