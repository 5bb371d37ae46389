"""The grid: each function on replies of every size, width and content, whose right answers are known."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

from benchmarks import contestants
from benchmarks.contestants import TopLevel
from benchmarks.race import Contestant, Reply
from benchmarks.writing import WIDE_WORDS, Writer, element, fence, to_json

SIZES = {"200 B": 200, "2 KB": 2_000, "50 KB": 50_000, "1 MB": 1_000_000}  # in characters
CONTENTS = {
    "prose": Writer.prose,
    "maths": Writer.maths,
    "code": Writer.code,
    "dense JSON": Writer.dense_json,
    "dense tags": Writer.dense_tags,
}
CHARACTERS_PER_ROUND = 400_000
FRAME_SIZE = 50  # about what a task adds to the body

Question = tuple[Reply, Any]  # a reply and its right answer


def json_question(writer: Writer, body: str) -> Question:
    if body.startswith("{"):
        return Reply(fence("json", body), body), json.loads(body)
    record = writer.record()
    return Reply(f"{body}\n\n{fence('json', to_json(record))}", to_json(record)), record


def all_jsons_question(writer: Writer, body: str) -> Question:
    reply, value = json_question(writer, body)
    incidental = re.findall(r"\[0, \d+\]|\{\}", body)  # intervals in the maths and placeholders in the code
    return reply, [*map(json.loads, incidental), value]


def top_level_question(writer: Writer, body: str) -> Question:
    answer = writer.phrase(4)
    nodes = re.findall(r"<(\w+)>(.*)</\1>", body) or [(None, body)]
    return Reply(f"{body}\n\n{element('answer', answer)}"), [*nodes, ("answer", answer)]


def answers_question(writer: Writer, body: str) -> Question:
    reply, nodes = top_level_question(writer, body)
    return reply, [text for name, text in nodes if name == "answer"]


def think_question(writer: Writer, body: str) -> Question:
    answer = writer.phrase(4)
    return Reply(f"<think>\n{body}\n</think>\n\n{answer}"), (body, answer)


def as_values(found: list[Any]) -> list[Any]:
    return [json.loads(item) if isinstance(item, str) else item for item in found]


def without_blanks(nodes: TopLevel) -> TopLevel:
    return [(name, text) for name, text in nodes if name or text]


class Task(NamedTuple):
    function: str
    ask: Callable[[Writer, str], Question]
    contestants: tuple[Contestant, ...]
    normalise: Callable[[Any], Any] = lambda result: result  # evens out harmless differences, untimed


TASKS = (
    Task("parse_json", json_question, contestants.PARSE_JSON),
    Task("extract_all_jsons", all_jsons_question, contestants.EXTRACT_ALL_JSONS, as_values),
    Task("parse_tags", top_level_question, contestants.PARSE_TAGS, without_blanks),
    Task("extract_tags", answers_question, contestants.EXTRACT_TAGS),
    Task("extract_think_answer", think_question, contestants.EXTRACT_THINK_ANSWER),
)


@dataclass(frozen=True, eq=False)
class Cell:
    task: Task
    content: str
    width: int
    size: str

    def __str__(self) -> str:
        return f"{self.task.function}, {self.content}, {self.width}-byte, {self.size}"

    @property
    def contestants(self) -> tuple[Contestant, ...]:
        return self.task.contestants

    def questions(self) -> list[Question]:
        """Small replies come many at a time and all different, or the processor would learn their branches."""
        writer, size = Writer(str(self), self.width), SIZES[self.size]
        bodies = (CONTENTS[self.content](writer, size - FRAME_SIZE) for _ in range(CHARACTERS_PER_ROUND // size or 1))
        return [self.task.ask(writer, body) for body in bodies]


CELLS = tuple(Cell(*place) for place in product(TASKS, CONTENTS, WIDE_WORDS, SIZES))
