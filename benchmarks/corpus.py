"""Replies of four kinds, read from a folder or generated in about the lengths and proportions of real ones."""

import gzip
import json
from collections.abc import Callable
from pathlib import Path
from random import Random

from benchmarks.writing import Writer, element, fence, to_json

Corpus = dict[str, list[str]]

REPLIES_PER_KIND = 1000
WIDTH_WEIGHTS = {1: 60, 2: 35, 4: 5}
MALFORMED_SHARE = 1 / 6
FAULTS: tuple[Callable[[str], str], ...] = (
    lambda valid: valid.replace("\\n", "\n"),  # raw newlines
    lambda valid: valid.replace(" the ", r" \(x\) "),  # LaTeX with single backslashes
    lambda valid: valid.replace(" value ", ' "value" '),  # inner quotes
    lambda valid: valid.replace("\n}", ",\n}"),  # a trailing comma
    lambda valid: valid[: len(valid) * 3 // 4],  # cut off
)


def read(folder: Path) -> Corpus:
    return {kind: read_texts(folder / f"{kind}.jsonl.gz") for kind in KINDS}


def read_texts(path: Path) -> list[str]:
    with gzip.open(path) as lines:
        return [json.loads(line)["text"] for line in lines]


def generate() -> Corpus:
    widths = Random(0).choices(list(WIDTH_WEIGHTS), list(WIDTH_WEIGHTS.values()), k=REPLIES_PER_KIND)
    return {
        kind: [write(Writer(f"{kind} {number}", width)) for number, width in enumerate(widths)]
        for kind, write in KINDS.items()
    }


def size_around(writer: Writer, median: int) -> int:
    return int(median * writer.random.lognormvariate(0, 0.8))


def plain_reply(writer: Writer, median: int = 1200) -> str:
    write = writer.random.choices((writer.prose, writer.maths, writer.code), (6, 3, 1))[0]
    return write(size_around(writer, median))


def json_reply(writer: Writer) -> str:
    body = to_json({"reasoning": writer.prose(size_around(writer, 450)), "answer": writer.record()}, indent=2)
    if writer.random.random() < MALFORMED_SHARE:
        body = writer.random.choice(FAULTS)(body)
    fenced = fence("json", body)
    return writer.random.choice((body, fenced, f"{writer.prose(100)}\n\n{fenced}\n\n{writer.prose(50)}"))


def tags_reply(writer: Writer) -> str:
    parts = (plain_reply(writer, 900), writer.dense_tags(size_around(writer, 100)), element("answer", writer.phrase()))
    return "\n\n".join(parts)


def think_reply(writer: Writer) -> str:
    return f"<think>\n{plain_reply(writer, 1900)}\n</think>\n\n{plain_reply(writer, 400)}"


KINDS = {"json": json_reply, "plain": plain_reply, "tags": tags_reply, "think": think_reply}
