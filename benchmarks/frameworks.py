"""Time the LangChain JSON parser beside LangChain's own, and print the results as Markdown."""

import argparse
import sys
from collections import deque
from collections.abc import Callable
from contextlib import redirect_stdout
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pytest
from langchain_core import output_parsers as stock
from langchain_core.messages import AIMessage, AIMessageChunk

from benchmarks.corpus import Corpus
from benchmarks.jobs import Job, valid_json
from benchmarks.race import Contestant, Reply, fresh
from benchmarks.report import Report
from benchmarks.writing import Writer, fence
from fastparse.integrations.langchain import JsonOutputParser

CHUNK_CHARACTERS = 4
STREAMED_REPLIES = 30  # the stock parser needs seconds for these


def fenced_json(corpus: Corpus) -> list[Reply]:
    """The valid values, in a form that the stock parser accepts."""
    return [Reply(fence("json", reply.bare_json)) for reply in valid_json(corpus)]


def some_fenced_json(corpus: Corpus) -> list[Reply]:
    return fenced_json(corpus)[:STREAMED_REPLIES]


def long_value(corpus: Corpus) -> list[Reply]:
    return [Reply(Writer("long value", width=1).dense_json(10_000))]


def as_chunks(reply: Reply) -> list[AIMessageChunk]:
    starts = range(0, len(reply.text), CHUNK_CHARACTERS)
    return [AIMessageChunk(reply.text[start : start + CHUNK_CHARACTERS]) for start in starts]


def both(call: Callable[[Any, Any], object], prepare: Callable[[Reply], Any], **options: Any) -> tuple[Contestant, ...]:
    ours, theirs = JsonOutputParser(**options), stock.JsonOutputParser(**options)
    return (
        Contestant("fastparse", lambda reply: call(ours, reply), "ours", prepare),
        Contestant("LangChain", lambda reply: call(theirs, reply), "peer", prepare),
    )


def read_stream(parser: Any, chunks: list[AIMessageChunk]) -> None:
    deque(parser.transform(iter(chunks)), maxlen=0)


PARSE = both(lambda parser, text: parser.parse(text), lambda reply: fresh(reply.text))
INVOKE = both(lambda parser, message: parser.invoke(message), lambda reply: AIMessage(fresh(reply.text)))
JOBS = (
    Job("parse", "fenced JSON", fenced_json, PARSE),
    Job("invoke", "fenced JSON", fenced_json, INVOKE),
    Job("transform", "fenced JSON", some_fenced_json, both(read_stream, as_chunks)),
    Job("transform", "a 10 KB value", long_value, both(read_stream, as_chunks)),
    Job("transform", "a 10 KB value as patches", long_value, both(read_stream, as_chunks, diff=True)),
)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.frameworks", description=__doc__)
    parser.add_argument("--replies", type=Path, metavar="DIR", help="real replies, as for python -m benchmarks")
    replies = parser.parse_args().replies

    arguments = [str(Path(__file__).with_name("test_frameworks.py")), "--quiet", "-rfE", "--benchmark-quiet"]
    report = Report(replies)
    with redirect_stdout(sys.stderr):
        status = pytest.main([*arguments, f"--replies={replies}"] if replies else arguments, plugins=[report])
    print(f"{report.markdown()}With langchain-core {version('langchain-core')}.")
    return status


if __name__ == "__main__":
    sys.exit(main())
