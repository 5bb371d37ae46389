import subprocess
import sys
from dataclasses import dataclass
from datetime import date
from typing import Generic, Literal, NotRequired, TypedDict, TypeVar

import pytest
from pydantic import BaseModel

from fastparse import InvalidJsonError, JsonMatch, NoJsonError, TruncatedError, find_json, parse_json

T = TypeVar("T")


class Bird(BaseModel):
    name: str
    seen: date | None = None


class Page(BaseModel, Generic[T]):
    items: list[T]


@dataclass
class Point:
    x: int


class Row(TypedDict):
    x: int
    note: NotRequired[str]


@pytest.mark.parametrize(
    ("text", "wanted", "value"),
    [
        ('["a"]\n{"x": 1}', dict, {"x": 1}),
        ('["a"]\n{"x": 1}', list, ["a"]),
        ("The primes are [2, 3], see x[0].", list, [2, 3]),
        ('See [1]: the names are ["a"].', list, ["a"]),
        ("{'name': 'Ash', 'seen': '2030-01-02'}", Bird, Bird(name="Ash", seen=date(2030, 1, 2))),
        ('```json\n{"x": 1}\n```\nAnd {"name": "Ash"}.', Bird, Bird(name="Ash")),
        ('[{"name": "Ash"}]', list[Bird], [Bird(name="Ash")]),
        ('{"items": [{"x": "1"}]}', Page[Point], Page[Point](items=[Point(1)])),
        ('{"y": 1}\n{"x": 2}', Row, {"x": 2}),
        ('{"a": [{"x": 2}, null]}', dict[str, list[Row | None]], {"a": [{"x": 2}, None]}),
        ("It is [1, 2].", tuple[int, int], (1, 2)),
        ("<think>7</think> 42 ", int, 42),
        ('Given {"a": 1}: <answer>true</answer>', bool, True),
        ('So:\n```json\n"yes"\n```', Literal["yes", "no"], "yes"),
    ],
)
def test_type_chooses_and_converts(text, wanted, value):
    assert parse_json(text, type=wanted) == value


def test_dict_unwraps_an_array_of_one_object():
    assert find_json('[ {"x": 1} ]', type=dict) == JsonMatch({"x": 1}, '{"x": 1}', (2, 10))


def test_a_misfit_says_why():
    with pytest.raises(InvalidJsonError, match="line 1, column 1 does not fit type=Bird: name: Field required"):
        parse_json('{"x": 1}', type=Bird)
    with pytest.raises(NoJsonError):
        parse_json("About 42 or so.", type=int)


def test_a_fitting_draft_does_not_stand_in_for_a_cut_off_answer():
    with pytest.raises(TruncatedError):
        parse_json('{"name": "Ash"}\n```json\n{"na', type=Bird)


def test_without_pydantic_the_error_names_the_extra():
    script = "import sys; sys.modules['pydantic'] = None; import fastparse; fastparse.parse_json('[1]', type=list[int])"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert (
        result.stderr.splitlines()[-1]
        == "ImportError: type=list[int] needs pydantic: pip install 'fastparse-llm[pydantic]'"
    )


def test_a_class_that_cannot_be_hashed():
    class Unhashable(type):
        __hash__ = None

    @dataclass
    class Point(metaclass=Unhashable):
        x: int

    assert parse_json('{"x": 1}', type=Point) == Point(1)
