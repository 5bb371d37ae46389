"""Plays a reply through a stream, and checks everything that it sent against the whole-text parse."""

import copy
import json
import os
from itertools import pairwise

import fastparse

if os.environ.get("FASTPARSE_SANITIZE"):
    from fuzz.fence import FencedStream as Stream
else:
    from fastparse import Stream


def cut(text, points):
    return [text[start:end] for start, end in pairwise([0, *sorted(points), len(text)])]


def join(events):
    """The thoughts, the answer and the texts of each tag, as a caller would collect them."""
    thoughts, answer, elements = "", "", []
    for event in events:
        if event.kind == "thought":
            thoughts += event.text
        elif event.kind == "answer":
            answer += event.text
        elif event.kind == "reclassify":
            assert answer.endswith(event.text)
            answer, elements = answer.removesuffix(event.text), []
        elif event.kind == "tag_start":
            elements.append([event.name, "", False])
        else:
            element = next(element for element in reversed(elements) if element[0] == event.name)
            assert not element[2]
            element[1:] = element[1] + event.text, event.kind == "tag_end"
    assert all(ended for *_, ended in elements)
    return thoughts, answer, [(name, text) for name, text, _ in sorted(elements, key=lambda element: element[0])]


def extends(later, earlier):
    if type(later) is not type(earlier):
        return False
    if isinstance(earlier, dict):
        return all(key in later and extends(later[key], value) for key, value in earlier.items())
    if isinstance(earlier, list):
        return len(later) >= len(earlier) and all(map(extends, later, earlier))
    return later.startswith(earlier) if isinstance(earlier, str) else later == earlier


def final_value(response):
    try:
        return response.json and json.loads(response.json.text)
    except fastparse.TruncatedError as error:
        return error.partial
    except fastparse.ParseError:
        return None


def check(text, points, tags=("answer",), **options):
    stream, events, shown, revision = Stream(tags=tags, **options), [], None, 0
    for chunk in cut(text, points):
        events += stream.feed(chunk)
        if shown is not None and stream.json_revision == revision:
            assert extends(stream.json, shown)
        shown, revision = copy.deepcopy(stream.json), stream.json_revision
    events += stream.finish()
    whole = fastparse.parse(text, **options)
    assert stream.close() == whole
    elements = [(name, inside) for name in sorted(tags) for inside in whole.extract_tags(name)]
    assert join(events) == (whole.thoughts, whole.answer, elements)
    assert stream.json == final_value(whole)
    return stream
