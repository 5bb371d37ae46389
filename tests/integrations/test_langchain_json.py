import copy
import json

import jsonpatch
import pydantic.v1
import pytest
from chains import WAYS, astream, chain, invoke, last_streamed, stream
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core import output_parsers as stock
from langchain_core.exceptions import ModelRefusalError, OutputParserException
from langchain_core.language_models import FakeStreamingListLLM
from langchain_core.messages import AIMessage, AIMessageChunk
from langchain_core.outputs import Generation
from langchain_core.runnables import ConfigurableField
from pydantic import BaseModel, ValidationError, model_validator
from samples import containers

from fastparse import AmbiguousError, InvalidJsonError, LimitError, NoJsonError, TruncatedError
from fastparse.integrations.langchain import JsonOutputParser, PydanticOutputParser


class Bird(BaseModel):
    name: str
    songs: list[str] = []


class OldBird(pydantic.v1.BaseModel):
    name: str


WELL_FORMED = [
    '{"name": "Ash", "tags": ["a/b", {"k~": null}], "n": -1.5, "ok": true}',
    '```json\n{"a": "é\\n🙂"}\n```',
    'Here it is:\n```\n[{"a": 1}, []]\n```\nDone.',
    '{"a": "two\nlines"} and some prose',
    "[]",
    "42",
    '"word"',
    "```json\nfalse\n```",
]
OPTIONS = [
    ({}, '<think>{"a": 0}?</think>Sure: {a: 1,}', {"a": 1}),
    ({}, '{"a": 0}</think>{"a": 1}', {"a": 1}),
    ({"partial": True}, '{"a": [1, "tw', {"a": [1, "tw"]}),
    ({"pick": "last"}, '{"a": 1}\n{"b": 2}', {"b": 2}),
    ({"delimiters": [("<plan>", "</plan>")]}, '<plan>\n{"a": 0}\n</plan>So {"a": 1}', {"a": 1}),
]
FAILURES = [
    ({}, "No idea.", NoJsonError),
    ({}, '<think>{"a": 1}', NoJsonError),
    ({"starts_in_thought": True}, '{"a": 1}', NoJsonError),
    ({}, '{"a": [1, "tw', TruncatedError),
    ({}, '{"a": 1}\n{"b": 2}', AmbiguousError),
    ({"repair": False}, "{'a': 1}", InvalidJsonError),
]


def patched(patches):
    """Applied one level down, since jsonpatch cannot replace a whole document of every type."""
    operations = [{**operation, "path": "/root" + operation["path"]} for patch in patches for operation in patch]
    return jsonpatch.apply_patch({"root": None}, copy.deepcopy(operations))["root"]


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("reply", WELL_FORMED)
def test_well_formed_reply_gives_what_the_stock_parser_gives(way, reply):
    assert repr(way(JsonOutputParser(), reply)) == repr(invoke(stock.JsonOutputParser(), reply))


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(("options", "reply", "value"), OPTIONS)
def test_options(way, options, reply, value):
    assert way(JsonOutputParser(**options), reply) == value


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(("options", "reply", "cause"), FAILURES)
def test_failure_is_langchains_exception(way, options, reply, cause):
    with pytest.raises(OutputParserException) as caught:
        way(JsonOutputParser(**options), reply)
    assert (caught.value.llm_output, type(caught.value.__cause__)) == (reply, cause)


def test_runaway_nesting_stops_a_stream_with_langchains_exception():
    chunks = iter(['{"a":' * 300, "never read"])
    with pytest.raises(OutputParserException) as caught:
        list(JsonOutputParser().transform(chunks))
    assert (type(caught.value.__cause__), list(chunks)) == (LimitError, ["never read"])


@pytest.mark.parametrize("way", [stream, astream])
@pytest.mark.parametrize("diff", [False, True])
def test_streamed_outputs_are_those_of_the_stock_parser(way, diff):
    reply = '{"a/b": 1, "l": [2, {"~": [true]}]}'
    assert way(JsonOutputParser(diff=diff), reply) == way(stock.JsonOutputParser(diff=diff), reply)


@pytest.mark.parametrize("way", [stream, astream])
@pytest.mark.parametrize("opener", ["<think>", ""])
def test_no_draft_and_no_half_number_is_streamed(way, opener):
    reply = opener + 'Maybe {"n": 7}, or not.</think>{"n": 125, "s": "ab"}'
    outputs = way(JsonOutputParser(starts_in_thought=not opener), reply)
    assert outputs == [{}, {"n": 125}, *({"n": 125, "s": s} for s in ("a", "ab"))]


def test_a_growing_string_is_replaced_in_a_patch():
    assert stream(JsonOutputParser(diff=True), '{"s": "ab"}') == [
        [{"op": "replace", "path": "", "value": {}}],
        [{"op": "add", "path": "/s", "value": "a"}],
        [{"op": "replace", "path": "/s", "value": "ab"}],
    ]


def test_yielded_values_do_not_change_afterwards():
    reply = '{"a": [{"b": "xy"}, [1, 2]], "c": "z"} Done.'
    pairs = [(value, copy.deepcopy(value)) for value in chain(JsonOutputParser(), reply).stream({})]
    assert [value for value, _ in pairs] == [as_yielded for _, as_yielded in pairs]


@settings(max_examples=60)
@given(containers(st.text("a/~é", max_size=3)), containers(st.text("a/~é", max_size=3)))
def test_patches_lead_to_the_answer_even_past_a_draft(draft, answer):
    reply = f"Like {json.dumps({'k': draft})}, so:\n```json\n{json.dumps({'k': answer})}\n```"
    assert patched(JsonOutputParser(diff=True).transform(iter(reply))) == {"k": answer}


def test_text_model():
    assert list((FakeStreamingListLLM(responses=['["a"]']) | JsonOutputParser()).stream("Go."))[-1] == ["a"]


def test_reasoning_blocks_of_a_message_are_not_read():
    blocks = [{"type": "reasoning", "reasoning": '{"a": 0}'}, {"type": "text", "text": '{"a": 1}'}]
    parser = JsonOutputParser()
    assert parser.invoke(AIMessage(blocks)) == {"a": 1}
    assert list(parser.transform(iter([AIMessage(blocks)]))) == [{"a": 1}]
    assert list(parser.transform(AIMessageChunk([block]) for block in blocks)) == [{"a": 1}]


@pytest.mark.parametrize("parser", [JsonOutputParser(), PydanticOutputParser(pydantic_object=Bird)])
def test_refusal(parser):
    message = AIMessage([{"type": "refusal", "refusal": "I cannot."}])
    chunks = [AIMessageChunk([{"type": "refusal", "refusal": part, "index": 0}]) for part in ("I can", "not.")]
    with pytest.raises(ModelRefusalError, match=r"I cannot\.$"):
        parser.invoke(message)
    for messages in ([message], chunks):
        with pytest.raises(ModelRefusalError, match=r"I cannot\.$"):
            list(parser.transform(iter(messages)))


@pytest.mark.parametrize(("text", "value"), [('{"a": "b', {"a": "b"}), ("Well", None)])
def test_partial_result(text, value):
    assert JsonOutputParser().parse_result([Generation(text=text)], partial=True) == value


def test_the_option_pick_leaves_the_method_pick():
    parser = JsonOutputParser(pick="last")
    assert invoke(parser.pick("b"), '{"a": 1}\n{"b": 2}') == 2
    rebuilt = parser.configurable_fields(partial=ConfigurableField("partial"))
    assert rebuilt.invoke('{"a": 1}\n{"b": "x', {"configurable": {"partial": True}}) == {"b": "x"}


def test_wrong_option_fails_at_once():
    with pytest.raises(ValidationError, match="pick"):
        JsonOutputParser(pick="best")


@pytest.mark.parametrize("parser_class", [JsonOutputParser, PydanticOutputParser])
def test_it_describes_itself_as_the_stock_parser_does(parser_class):
    ours, theirs = parser_class(pydantic_object=Bird), getattr(stock, parser_class.__name__)(pydantic_object=Bird)
    assert isinstance(ours, type(theirs))
    assert ours.get_format_instructions() == theirs.get_format_instructions()
    assert (ours._type, ours.OutputType) == (theirs._type, theirs.OutputType)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("model", [Bird, OldBird])
def test_model(way, model):
    reply = '<think>{"name": "Elm"}</think>So: {\'name\': "Ash"}'
    assert way(PydanticOutputParser(pydantic_object=model), reply) == model(name="Ash")


@pytest.mark.parametrize("way", [invoke, last_streamed])
def test_the_value_that_fits_the_model_is_the_answer(way):
    assert way(PydanticOutputParser[Bird](pydantic_object=Bird), '{"id": 1}\n{"name": "Ash"}') == Bird(name="Ash")


@pytest.mark.parametrize("way", [stream, astream])
def test_streamed_models_are_those_of_the_stock_parser(way):
    reply = '{"songs": ["la"], "name": "Ash"}'
    ours, theirs = PydanticOutputParser(pydantic_object=Bird), stock.PydanticOutputParser(pydantic_object=Bird)
    birds = [Bird(name=name, songs=["la"]) for name in ("A", "As", "Ash")]
    assert way(ours, reply) == way(theirs, reply)[1:] == birds  # the stock parser starts with an empty name


@pytest.mark.parametrize("way", [invoke, last_streamed])
@pytest.mark.parametrize("model", [Bird, OldBird])
@pytest.mark.parametrize(("reply", "message"), [('{"id": 1}', "(?s)name.*required"), ('{"name": "As', "cut off")])
def test_model_failure(way, model, reply, message):
    with pytest.raises(OutputParserException, match=message) as caught:
        way(PydanticOutputParser(pydantic_object=model), reply)
    assert caught.value.llm_output == reply


def test_a_validator_that_changes_its_input_does_not_reach_later_values():
    class Price(BaseModel):
        cents: int

        @model_validator(mode="before")
        @classmethod
        def from_dollars(cls, fields):
            return {"cents": fields.pop("dollars") * 100} if "dollars" in fields else fields

    class Bill(BaseModel):
        price: Price
        note: str

    outputs = stream(PydanticOutputParser(pydantic_object=Bill), '{"price": {"dollars": 2}, "note": "ok"}')
    assert outputs == [Bill(price=Price(cents=200), note=note) for note in ("o", "ok")]


def test_validation_in_a_stream_grows_linearly():
    validated = []

    class Counted(Bird):
        @model_validator(mode="after")
        def count(self):
            validated.append(len(self.name))
            return self

    def characters_validated(length):
        validated.clear()
        reply = json.dumps({"name": "x" * length})
        *_, last = PydanticOutputParser(pydantic_object=Counted).transform(iter(reply))
        assert last.name == "x" * length
        return sum(validated)

    assert characters_validated(20_000) < 12 * characters_validated(2_000)


def test_a_correction_that_python_takes_for_equal_is_streamed():
    reply = '{"a":1}\nCorrection: {"a":true}'
    assert json.dumps(last_streamed(JsonOutputParser(), reply)) == '{"a": true}'
    patches = [step for patch in stream(JsonOutputParser(diff=True), reply) for step in patch]
    assert json.dumps(jsonpatch.apply_patch(None, patches)) == '{"a": true}'
