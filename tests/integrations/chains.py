"""Run a parser inside a LangChain chain whose fake model gives one reply, streamed a character at a time."""

import asyncio

from langchain_core.language_models import FakeListChatModel
from langchain_core.prompts import ChatPromptTemplate


def chain(parser, reply):
    return ChatPromptTemplate([("user", "Go.")]) | FakeListChatModel(responses=[reply]) | parser


def invoke(parser, reply):
    return chain(parser, reply).invoke({})


def ainvoke(parser, reply):
    return asyncio.run(chain(parser, reply).ainvoke({}))


def stream(parser, reply):
    return list(chain(parser, reply).stream({}))


def astream(parser, reply):
    async def collect():
        return [output async for output in chain(parser, reply).astream({})]

    return asyncio.run(collect())


def last_streamed(parser, reply):
    return stream(parser, reply)[-1]


def last_astreamed(parser, reply):
    return astream(parser, reply)[-1]


WAYS = [invoke, ainvoke, last_streamed, last_astreamed]
