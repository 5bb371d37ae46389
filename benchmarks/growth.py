"""How time and memory grow when degenerate output gets ten times as long."""

import tracemalloc
from collections.abc import Callable
from contextlib import suppress
from math import inf
from time import perf_counter
from typing import NamedTuple

import fastparse
from benchmarks.race import fresh, settle_garbage

SIZES = (10_000, 100_000)  # in characters
ROUNDS = 7
LINEAR_LIMIT = 12  # growth above this is marked in the table
FAILING_LIMIT = 25  # and above this is no longer noise or the caches; quadratic is 100
SMALLEST_PEAK = 1024  # bytes; a ratio of smaller peaks means nothing

START = "…"
# What is repeated. An @ stands for a number that counts up; what stands before START comes only once.
RUNS = (
    *("{", "[", '{"a":', '"', "\\", "`", "```\n"),
    *("<", "<a>", "<a ", "<!--", "<tag@>", "List<T@> </x@>", "</a>", "<a></b>", "<think>", "</think>"),
    *(
        "<a>x ",
        "<a x='",
        "<![CDATA[",
        "`<a>",
        '"</think>',
        "```\n</think>",
        "a</think>",
        "<think>a</think>b ",
        " ",
        "\n",
    ),
    *("['", "[1, ", "{a: ", "[x](", '{"a":"x" ', "Here is my thought process: "),
    *(f'{{"a":"{START}{run}' for run in ('" ', '", ', '"}', "\n", "\n}", "\\", "\\nu", '" # ', '" /* ', " ", "C:\\")),
    f'["{START}```json\n',
    *(
        f"{opener}{START}{run}"
        for opener in ("<think>", "<a>", "[", '{"a":')
        for run in (" ", "1", "<answer>", "/*", "(")
    ),
    *("{x} ", '{"a":@,,} ', '{"a" 1 2}\n', '{"a":@}\n'),
)


def read_tree(nodes: list[fastparse.Node]) -> None:
    """Nodes are lazy, so read them all."""
    unread = list(nodes)
    while unread:
        node = unread.pop()
        _ = node.tag_name, node.content, node.attrs
        unread += node.children


def read_response(text: str) -> None:
    response = fastparse.parse(text)
    _ = response.thoughts, response.answer
    with suppress(fastparse.ParseError):  # an error in the tags must not hide the cost of the JSON
        read_tree(response.tags)
    _ = response.json, response.truncated


def read_stream(text: str) -> None:
    stream = fastparse.Stream(tags=["a"])
    for start in range(0, len(text), 4):
        stream.feed(text[start : start + 4])
        _ = stream.json
    stream.close()


FUNCTIONS: dict[str, Callable[[str], object]] = {
    "parse": read_response,
    "extract_think_answer": lambda text: [(parts := fastparse.extract_think_answer(text)).thoughts, parts.answer],
    "parse_tags": lambda text: read_tree(fastparse.parse_tags(text)),
    "FuzzyXMLParser": lambda text: read_tree(fastparse.FuzzyXMLParser(text).parse()),
    "extract_tags": lambda text: fastparse.extract_tags(text, "a"),
    "extract_all_jsons": fastparse.extract_all_jsons,
    "extract_json": fastparse.extract_json,
    "parse_json": fastparse.parse_json,
    "parse_json(partial=True)": lambda text: fastparse.parse_json(text, partial=True),
    "find_json": fastparse.find_json,
    "find_all_json": fastparse.find_all_json,
    "JSONOutputParser": lambda text: fastparse.JSONOutputParser().parse(text),
    "Stream": read_stream,
}


class Growth(NamedTuple):
    """Costs at the two sizes."""

    function: str
    run: str
    seconds: list[float]
    peak_bytes: list[int]
    outcome: str  # at the larger size

    @property
    def time_ratio(self) -> float:
        return self.seconds[1] / self.seconds[0]

    @property
    def memory_ratio(self) -> float:
        small, large = (max(peak, SMALLEST_PEAK) for peak in self.peak_bytes)
        return large / small


def measure(function: str, run: str) -> Growth:
    call = FUNCTIONS[function]
    texts = [repeat(run, size) for size in SIZES]
    settle_garbage()
    seconds = [inf] * len(texts)
    for _ in range(ROUNDS):
        seconds = [min(best, seconds_for(call, fresh(text))) for best, text in zip(seconds, texts, strict=True)]
    peaks = [peak_bytes_for(call, fresh(text)) for text in texts]
    return Growth(function, run, seconds, peaks, outcome_of(call, texts[-1]))


def repeat(run: str, size: int) -> str:
    """Numbers are padded, so that ten times the characters are ten times the pieces."""
    start, _, run = run.rpartition(START)
    pieces = (run.replace("@", str(100_000 + number)) for number in range(size // len(run)))
    return start + "".join(pieces)[:size]


def outcome_of(call: Callable[[str], object], text: str) -> str:
    try:
        call(text)
    except fastparse.ParseError as error:
        return type(error).__name__
    return "a result"


def seconds_for(call: Callable[[str], object], text: str) -> float:
    start = perf_counter()
    outcome_of(call, text)
    return perf_counter() - start


def peak_bytes_for(call: Callable[[str], object], text: str) -> int:
    """The scanners allocate through Python's allocator, so their memory is traced too."""
    tracemalloc.start()
    try:
        outcome_of(call, text)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
