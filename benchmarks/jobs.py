"""The jobs of the main table: which replies each one reads, and who competes on them."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import cycle

from benchmarks import contestants
from benchmarks.contestants import (
    DECODER_FLOOR,
    JSON_READERS,
    JSON_REPAIRERS,
    NAIVE_SLICE,
    OUR_PARSE_JSON,
    after_thoughts,
)
from benchmarks.corpus import KINDS, Corpus
from benchmarks.race import Contestant, Reply

Selection = Callable[[Corpus], list[Reply]]

OUTERMOST_BRACKETS = re.compile(r"(?s)[{\[].*[}\]]")
LOOKS_LIKE_JSON = re.compile(r"""```json|[{\[]\s*["']""")


@dataclass(frozen=True, eq=False)
class Job:
    function: str
    inputs: str
    select: Selection
    contestants: tuple[Contestant, ...]

    def __str__(self) -> str:
        return f"{self.function}, {self.inputs}"


def every(*kinds: str) -> Selection:
    return lambda corpus: [Reply(text) for kind in kinds for text in corpus[kind]]


def valid_json(corpus: Corpus) -> list[Reply]:
    """Judged without fastparse, so that it cannot choose its own inputs."""
    spans = filter(None, map(OUTERMOST_BRACKETS.search, corpus["json"]))
    return [Reply(span.string, span[0]) for span in spans if is_valid(span[0])]


def is_valid(text: str) -> bool:
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


def trace_then_json(corpus: Corpus) -> list[Reply]:
    traces = [text.partition("</think>")[0] for text in corpus["think"] if "</think>" in text]
    return [
        Reply(f"{trace}</think>\n\n{reply.text}", reply.bare_json)
        for trace, reply in zip(traces, cycle(valid_json(corpus)))
    ]


def without_json(corpus: Corpus) -> list[Reply]:
    return [Reply(text) for text in corpus["plain"] if not LOOKS_LIKE_JSON.search(text)]


def json_column(corpus: Corpus) -> list[Reply]:
    return [Reply(json.dumps(corpus["json"]))]


def one_value_of(size: int) -> Selection:
    """An array of as many of the valid values as fill the size."""

    def select(corpus: Corpus) -> list[Reply]:
        values, length = [], 0
        for reply in cycle(valid_json(corpus)):
            if length >= size:
                break
            values.append(json.dumps(json.loads(reply.bare_json), ensure_ascii=False))
            length += len(values[-1])
        return [Reply(f"[{', '.join(values)}]")]

    return select


JOBS = (
    Job("parse_json", "valid JSON replies", valid_json, contestants.PARSE_JSON),
    Job("parse_json", "all JSON replies", every("json"), (OUR_PARSE_JSON, *JSON_REPAIRERS, NAIVE_SLICE)),
    Job(
        "parse_json",
        "a reasoning trace, then JSON",
        trace_then_json,
        (OUR_PARSE_JSON, *map(after_thoughts, (*JSON_READERS, NAIVE_SLICE)), DECODER_FLOOR),
    ),
    Job("parse_json", "replies with no JSON", without_json, (OUR_PARSE_JSON, *JSON_READERS, NAIVE_SLICE)),
    Job("parse_json", "all JSON replies, type=dict", every("json"), contestants.PARSE_DICT),
    Job("find_json", "all JSON replies", every("json"), contestants.FIND_JSON),
    Job("find_all_json", "all JSON replies", every("json"), contestants.FIND_ALL_JSON),
    Job("JSONOutputParser", "valid JSON replies", valid_json, contestants.JSON_OUTPUT_PARSER),
    Job("extract_json", "all replies", every(*KINDS), contestants.EXTRACT_JSON),
    Job("extract_all_jsons", "all replies", every(*KINDS), contestants.EXTRACT_ALL_JSONS),
    Job("extract_all_jsons", "all JSON replies", every("json"), contestants.EXTRACT_ALL_JSONS),
    Job("parse_tags", "tagged replies", every("tags"), contestants.PARSE_TAGS),
    Job("FuzzyXMLParser", "tagged replies", every("tags"), contestants.FUZZY_XML_PARSER),
    Job("extract_tags", "tagged replies", every("tags"), contestants.EXTRACT_TAGS),
    Job("extract_think_answer", "reasoning replies", every("think"), contestants.EXTRACT_THINK_ANSWER),
    Job("parse", "a reasoning trace, then JSON", trace_then_json, contestants.PARSE),
    Job("parse_column", "one column of all JSON replies", json_column, contestants.PARSE_COLUMN),
    Job("Stream", "a 50 KB value in 4-character chunks", one_value_of(50_000), contestants.STREAM),
    Job("Stream", "a 500 KB value in 4-character chunks", one_value_of(500_000), contestants.STREAM[:1]),
)
