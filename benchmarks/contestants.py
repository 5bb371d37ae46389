"""Each library, called the fastest way that we know to get the job's result from it.

Every call is wrapped in one Python function, ours too, so that all pay the same overhead.
"""

# ruff: noqa: PLW0108  # a lambda that only passes its argument on is that wrapper

import json
import re
from collections.abc import Callable
from dataclasses import replace
from types import ModuleType

import chompjs
import fast_json_repair
import jiter
import json_repair
import orjson
import pyarrow as pa
import regex
import repairjson
from jsonfinder import jsonfinder
from lxml import etree
from selectolax.lexbor import LexborHTMLParser

import fastparse
from benchmarks.race import Contestant, Reply, fresh
from fastparse.arrow import parse_column

TopLevel = list[tuple[str | None, str]]  # each node's name (None for text) and trimmed text

decoder = json.JSONDecoder()
xml_parser = etree.XMLParser(recover=True, collect_ids=False)
# Looking at the next character spares most failed decodes, which cost more than good ones.
find_json_opener = re.compile(r'\{\s*["}]|\[\s*[-\d"\[\]{tfn]').search


def ours(call: Callable[[str], object]) -> Contestant:
    return Contestant("fastparse", call, "ours")


def after_thoughts(contestant: Contestant) -> Contestant:
    """No JSON library knows about reasoning, so its user cuts that off first."""
    call = contestant.call
    return replace(contestant, call=lambda text: call(text[text.find("</think>") + len("</think>") :]))


def raw_decode_loop(text: str) -> list[str]:
    found, position = [], 0
    while opener := find_json_opener(text, position):
        start = opener.start()
        try:
            _, position = decoder.raw_decode(text, start)
        except ValueError:
            position = start + 1
        else:
            found.append(text[start:position])
    return found


def fastparse_top_level(text: str) -> TopLevel:
    return [(node.tag_name, node.content) for node in fastparse.parse_tags(text)]


def lxml_top_level(text: str) -> TopLevel:
    root = etree.fromstring(f"<root>{text}</root>".encode(), xml_parser)
    nodes = [(None, head.strip())] if (head := root.text) else []
    for element in root:
        nodes.append((element.tag, (element.text or "").strip()))
        if tail := element.tail:
            nodes.append((None, tail.strip()))
    return nodes


def selectolax_top_level(text: str) -> TopLevel:
    nodes = LexborHTMLParser(text).body.iter(include_text=True, skip_empty=True)
    return [(None if node.is_text_node else node.tag, node.text(deep=False).strip()) for node in nodes]


def find_loop(text: str) -> list[str]:
    found, end = [], 0
    while (start := text.find("<answer>", end)) >= 0 and (end := text.find("</answer>", start)) >= 0:
        found.append(text[start + 8 : end].strip())
    return found


def pattern_search(engine: ModuleType) -> Contestant:
    find_all = engine.compile("(?s)<answer>(.*?)</answer>").findall
    return Contestant(engine.__name__, lambda text: [inside.strip() for inside in find_all(text)])


def fastparse_think_answer(text: str) -> tuple[str, str]:
    parts = fastparse.extract_think_answer(text)
    return parts.thoughts, parts.answer


def partition_think_answer(text: str) -> tuple[str, str]:
    thoughts, _, answer = text.partition("</think>")
    return thoughts.removeprefix("<think>").strip(), answer.strip()


def fastparse_parts(text: str) -> tuple[str, str, object]:
    response = fastparse.parse(text)
    return response.thoughts, response.answer, (match := response.json) and match.value


def partition_and_repair(text: str) -> tuple[str, str, object]:
    thoughts, answer = partition_think_answer(text)
    return thoughts, answer, orjson.loads(repairjson.repair(answer))


def as_column(reply: Reply) -> pa.Array:
    return pa.array(json.loads(reply.text))


def repaired_text(text: str) -> bytes | None:
    try:
        return orjson.dumps(orjson.loads(repairjson.repair(text)))
    except ValueError:
        return None


def repair_column(column: pa.Array) -> pa.Array:
    return pa.array([repaired_text(text) for text in column.to_pylist()], pa.string())


def in_tokens(reply: Reply) -> list[str]:
    return [reply.text[start : start + 4] for start in range(0, len(reply.text), 4)]


def fastparse_stream(chunks: list[str]) -> object:
    stream = fastparse.Stream()
    for chunk in chunks:
        stream.feed(chunk)
        value = stream.json
    return value, stream.close().json


def jiter_stream(chunks: list[str]) -> object:
    so_far = b""
    for chunk in chunks:
        so_far += chunk.encode()
        value = jiter.from_json(so_far, partial_mode="trailing-strings")
    return value


STREAM = (
    Contestant("fastparse", fastparse_stream, "ours", in_tokens),
    Contestant("jiter", jiter_stream, prepare=in_tokens),
)
PARSE = (ours(fastparse_parts), Contestant("str.partition + repairjson + orjson", partition_and_repair))
PARSE_COLUMN = (
    Contestant("fastparse", lambda column: parse_column(column, fields=["json"]), "ours", as_column),
    Contestant("repairjson + orjson", repair_column, prepare=as_column),
)
OUR_PARSE_JSON = ours(lambda text: fastparse.parse_json(text))
JSON_REPAIRERS = (
    Contestant("repairjson + orjson", lambda text: orjson.loads(repairjson.repair(text))),
    # Its first try, on the whole reply, costs more over real replies than it saves.
    Contestant("fast-json-repair", lambda text: fast_json_repair.loads(text, skip_json_loads=True)),
    Contestant("chompjs + orjson", lambda text: chompjs.parse_js_object(text, loader=orjson.loads)),
    Contestant("json-repair", lambda text: json_repair.loads(text)),
)
JSON_FINDER = Contestant("jsonfinder", lambda text: next(jsonfinder(text, json_only=True), (0, 0, None))[2])
JSON_READERS = (*JSON_REPAIRERS, JSON_FINDER)  # all can do the job where nothing needs repair
NAIVE_SLICE = Contestant(
    "naive slice + orjson", lambda text: orjson.loads(text[text.find("{") : text.rfind("}") + 1]), "reference"
)
DECODER_FLOOR = Contestant(
    "standard decoder's floor",
    lambda bare_json: decoder.scan_once(bare_json, 0)[0],
    "reference",
    prepare=lambda reply: fresh(reply.bare_json),
)

PARSE_JSON = (OUR_PARSE_JSON, *JSON_READERS, NAIVE_SLICE, DECODER_FLOOR)
FIND_JSON = (ours(lambda text: (match := fastparse.find_json(text)) and match.value), *JSON_REPAIRERS[:2])
PARSE_DICT = (ours(lambda text: fastparse.parse_json(text, type=dict)), *JSON_REPAIRERS[:2])
output_parser = fastparse.JSONOutputParser()
JSON_OUTPUT_PARSER = (ours(lambda text: output_parser.parse(text)), *JSON_REPAIRERS[:2], JSON_FINDER)
FIND_ALL_JSON = (
    ours(lambda text: [match.value for match in fastparse.find_all_json(text)]),
    Contestant("chompjs + orjson", lambda text: list(chompjs.parse_js_objects(text, loader=orjson.loads))),
)
EXTRACT_JSON = (
    ours(lambda text: fastparse.extract_json(text)),
    Contestant("raw_decode loop", lambda text: max(raw_decode_loop(text), key=len, default=None)),
)
EXTRACT_ALL_JSONS = (
    ours(lambda text: fastparse.extract_all_jsons(text)),
    Contestant("chompjs + orjson", lambda text: list(chompjs.parse_js_objects(text, loader=orjson.loads))),
    Contestant("jsonfinder", lambda text: [text[start:end] for start, end, _ in jsonfinder(text, json_only=True)]),
    Contestant("raw_decode loop", raw_decode_loop),
)
PARSE_TAGS = (
    ours(fastparse_top_level),
    Contestant("lxml", lxml_top_level),
    Contestant("selectolax", selectolax_top_level),
)
FUZZY_XML_PARSER = (
    ours(lambda text: [(node.tag_name, node.content) for node in fastparse.FuzzyXMLParser(text).parse()]),
    *PARSE_TAGS[1:],
)
EXTRACT_TAGS = (
    ours(lambda text: fastparse.extract_tags(text, "answer")),
    Contestant("str.find loop", find_loop),
    pattern_search(re),
    pattern_search(regex),
)
EXTRACT_THINK_ANSWER = (ours(fastparse_think_answer), Contestant("str.partition", partition_think_answer))
