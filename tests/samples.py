"""Inputs that several tests share."""

import json
from pathlib import Path

from hypothesis import strategies as st

# Model-written after the public bug reports that they cite.
CASES = [json.loads(line) for line in (Path(__file__).parent / "cases.jsonl").read_bytes().splitlines()]

# One character that makes a string one, two or four bytes wide.
WIDTHS = ["é", "界", "🙂"]

JSON_FRAGMENTS = [
    *"{}[]\",:'\\ \n\t()#`-.+01ae",
    *[
        '"a"',
        '"b":',
        '{"a":',
        '", "',
        '"}',
        "true",
        "None",
        "1.5",
        "//",
        "/*",
        "*/",
        "...",
        "\\n",
        "\\u00e9",
        "\\ud83d",
    ],
    *["\\frac", "\\nu", "$", "C:\\Users", "```", "```json\n", "\n```\n", "“", "”", "，", "：", "\xa0", '"""', "k: "],
]
TAG_FRAGMENTS = [
    *"<>/=\"'` \nax.",
    *["<a>", "</a>", "<b>", "</b>", "<A x=1>", "<a/>", "<br>", "<!--", "-->", "<![CDATA[", "]]>", "```\n", "word "],
    *["<answer>", "</answer>", "<tool_call>", "</tool_call>"],
]
THINK_FRAGMENTS = [
    *["<think>", "</think>", "<thinking>", "</thinking>", "[THINK]", "[/THINK]", "◁think▷", "◁/think▷", "<thi", "  "],
    *["<|channel|>analysis<|message|>", "<|end|>", "<|start|>assistant<|channel|>final<|message|>", "<|return|>"],
    *["Here is my thought process:", "Here is my response:", "Here is", *' \n"`x.'],
]


def soup(*fragment_lists, max_size=30):
    fragments = [fragment for fragments in (*fragment_lists, WIDTHS, ["\0", "\ud800"]) for fragment in fragments]
    return st.lists(st.sampled_from(fragments), max_size=max_size).map("".join)


any_reply = st.one_of(
    soup(JSON_FRAGMENTS),
    soup(TAG_FRAGMENTS),
    soup(THINK_FRAGMENTS, TAG_FRAGMENTS),
    soup(JSON_FRAGMENTS, TAG_FRAGMENTS, THINK_FRAGMENTS),
)


def containers(strings):
    scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | strings

    def around(values):
        return st.lists(values, max_size=4) | st.dictionaries(strings, values, max_size=4)

    return around(st.recursive(scalars, around, max_leaves=10))
