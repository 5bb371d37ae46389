"""Every public call on replies that reach each kind of result and error, for the leak and thread tests."""

import io
import pickle
from functools import partial

from samples import WIDTHS

import fastparse
from fastparse.batch._encode import RowEncoder, to_json
from fastparse.batch._records import JsonLines
from fastparse.batch._rows import Origin, RowMaker
from fastparse.batch.options import Options
from fastparse.batch.plans import outliner_for

REPLIES = [
    *(f'<think>{wide}</think>So:\n<a k="v"><b>x</b> y</a>\n```json\n{{"k": ["{wide}", 1.5]}}\n```' for wide in WIDTHS),
    'hm</think><answer>{\'k\': True, b: "x\ny \\d "z" w", /* c */}</answer>',
    "".join(f"<t{number}>" for number in range(40)),
    "no JSON <think>cut",
    '{"k": "string"}\n{"k": 1}\n{"k": 2}',
    '{"k": }',
    '{"k": [1, "cut',
    "[" * 300,
    "<a>" * 257 + "</a>" * 257,
    b"not text",
]


class Refusing(fastparse.FuzzyXMLParser):
    def accept_tag(self, name, attrs):
        if name == "b":
            raise ValueError(name)
        return True


def parse(text):
    response = fastparse.parse(text)
    return response, response.tags, response.extract_tags("a"), response.json


def stream(text):
    stream = fastparse.Stream(tags=["a", "answer"])
    seen = [(stream.feed(text[at : at + 29]), stream.snapshot()) for at in range(0, len(text), 29)]
    return seen, stream.close(), stream.json


def batch(text):
    line = to_json({"id": 1, "text": text}).encode() + b"\n"
    maker = RowMaker(Options(), outliner_for(None, ()))
    encoder = RowEncoder(Options().columns)
    for records in JsonLines(line + line[:-5], 1, 1 << 20), [(1, {"id": 1, "text": text})]:
        maker.encode(Origin("file"), records, encoder)
    encoder.write_to(rows := io.BytesIO())
    return rows.getvalue()


CALLS = {
    "parse": parse,
    "extract_think_answer": fastparse.extract_think_answer,
    "own_delimiters": partial(fastparse.extract_think_answer, delimiters=[("<a", "a>")]),
    "parse_tags": partial(fastparse.parse_tags, raw=["b"]),
    "pickled_tags": lambda text: pickle.loads(pickle.dumps(fastparse.parse_tags(text))),
    "FuzzyXMLParser": lambda text: Refusing(text).parse(),
    "extract_tags": partial(fastparse.extract_tags, name="a"),
    "extract_all_jsons": fastparse.extract_all_jsons,
    "extract_json": fastparse.extract_json,
    "parse_json": partial(fastparse.parse_json, partial=True, pick="last"),
    "find_json": fastparse.find_json,
    "find_all_json": fastparse.find_all_json,
    "JSONOutputParser": fastparse.JSONOutputParser().parse,
    "Stream": stream,
    "batch": batch,
}


def outcome(call, text):
    """The result or the error in words, which also reads the parts that are made on first use."""
    try:
        return repr(call(text))
    except (ValueError, TypeError) as error:
        return repr(error)
