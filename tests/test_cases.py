import pytest
from samples import CASES

import fastparse


def run(case):
    text = case["input"]
    match case["op"]:
        case "json":
            return {"value": fastparse.parse_json(text, partial=case.get("truncated", False))}
        case "output_parser":
            return {"value": fastparse.JSONOutputParser().parse(text)}
        case "all_json":
            return fastparse.extract_all_jsons(text)
        case "largest":
            return fastparse.extract_json(text, start=case.get("start"))
        case "tag":
            return fastparse.extract_tags(text, case["tag"])
    result = fastparse.extract_think_answer(text)
    return {"thoughts": result.thoughts, "answer": result.answer}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(case):
    if case["expect"] == {"error": True}:
        with pytest.raises(fastparse.ParseError):
            run(case)
    else:
        assert repr(run(case)) == repr(case["expect"])  # unlike ==, this tells 1, 1.0 and True apart


@pytest.mark.parametrize("case", [case for case in CASES if case.get("truncated")], ids=lambda case: case["id"])
def test_cut_off_value_raises_by_default(case):
    with pytest.raises(fastparse.TruncatedError) as raised:
        fastparse.parse_json(case["input"])
    assert raised.value.partial == case["expect"]["value"]
