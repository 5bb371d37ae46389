import asyncio

import pytest
from llama_index.core import output_parsers as stock
from llama_index.core.llms import CompletionResponse, MockLLM
from llama_index.core.program import LLMTextCompletionProgram
from pydantic import BaseModel, ValidationError

from fastparse import AmbiguousError, InvalidJsonError, NoJsonError, TruncatedError
from fastparse.integrations.llama_index import PydanticOutputParser


class Bird(BaseModel):
    name: str


class ScriptedLLM(MockLLM):
    """LlamaIndex's mock only echoes its prompt."""

    reply: str = ""

    def complete(self, prompt, formatted=False, **kwargs):
        return CompletionResponse(text=self.reply)


def program(parser, reply, is_chat_model=False):
    llm = ScriptedLLM(is_chat_model=is_chat_model)
    llm.reply = reply
    return LLMTextCompletionProgram.from_defaults(output_parser=parser, prompt_template_str="Go.", llm=llm)


@pytest.mark.parametrize("is_chat_model", [False, True])
@pytest.mark.parametrize("reply", ['{"name": "Ash"}', 'Here:\n```json\n{"name": "Ash", "age": 2}\n```\nDone.'])
def test_well_formed_reply_gives_what_the_stock_parser_gives(reply, is_chat_model):
    ours = program(PydanticOutputParser(Bird), reply, is_chat_model)
    theirs = program(stock.PydanticOutputParser(Bird), reply, is_chat_model)
    assert ours() == asyncio.run(ours.acall()) == theirs() == Bird(name="Ash")


@pytest.mark.parametrize(
    ("options", "reply"),
    [
        ({}, "<think>{\"name\": \"Elm\"}</think>For {bird}: {'name': 'Ash',}"),
        ({}, '{"id": 1}\n{"name": "Ash"}'),
        ({"partial": True}, '{"name": "Ash'),
        ({"pick": "last"}, '{"name": "Elm"}\n{"name": "Ash"}'),
        ({"delimiters": [("<plan>", "</plan>")]}, '<plan>\n{"name": "Elm"}\n</plan>So {"name": "Ash"}'),
    ],
)
def test_messy_reply(options, reply):
    assert program(PydanticOutputParser(Bird, **options), reply)() == Bird(name="Ash")


@pytest.mark.parametrize(
    ("options", "reply", "error"),
    [
        ({}, "No idea.", NoJsonError),
        ({"starts_in_thought": True}, '{"name": "Elm"}', NoJsonError),
        ({}, '{"name": "As', TruncatedError),
        ({}, '{"name": "Elm"}\n{"name": "Ash"}', AmbiguousError),
        ({"repair": False}, "{'name': 'Ash'}", InvalidJsonError),
    ],
)
def test_failure(options, reply, error):
    with pytest.raises(error):
        program(PydanticOutputParser(Bird, **options), reply)()


def test_a_value_that_does_not_fit_raises_the_stock_parsers_error():
    faults = []
    for parser in (PydanticOutputParser(Bird), stock.PydanticOutputParser(Bird)):
        with pytest.raises(ValidationError) as caught:
            program(parser, '{"name": 1}')()
        faults.append(caught.value.errors())
    assert faults[0] == faults[1]


def test_it_prompts_as_the_stock_parser_does():
    arguments = Bird, ["title"], "Follow {schema}."
    assert PydanticOutputParser(*arguments).format("Go.") == stock.PydanticOutputParser(*arguments).format("Go.")


def test_wrong_option_fails_at_once():
    with pytest.raises(ValueError, match="pick must be"):
        PydanticOutputParser(Bird, pick="best")
