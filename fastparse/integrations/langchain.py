"""LangChain's JSON, Pydantic and XML output parsers, reading with fastparse."""

from abc import abstractmethod
from collections.abc import AsyncIterator, Iterator
from typing import Annotated, Any, Generic, Literal

from .._json.answer import parse_json
from .._reasoning import extract_think_answer
from .._scan.nodes import Node
from .._stream.stream import Stream
from ..errors import InvalidJsonError, NoJsonError, ParseError
from ._extras import needs_extra
from ._outputs import Leaves, Models, Outputs, Values
from ._xml_values import Leaf, as_dict, leaves_of, root_of

with needs_extra("langchain"):
    from langchain_core import output_parsers as stock
    from langchain_core.exceptions import ModelRefusalError, OutputParserException
    from langchain_core.messages import BaseMessage, BaseMessageChunk
    from langchain_core.outputs import ChatGeneration, Generation
    from langchain_core.runnables import AddableDict
    from langchain_core.utils.pydantic import TBaseModel
    from pydantic import AliasChoices, BaseModel, Field, SkipValidation

__all__ = ["JsonOutputParser", "PydanticOutputParser", "XMLOutputParser"]

_SCALAR = str | int | float | bool | None


class _Parser(BaseModel):
    """What the three parsers share: the options of `parse_json`, and streaming."""

    repair: bool = True
    partial: bool = False
    # Given as `pick`, but kept under another name so as not to hide the method `Runnable.pick`.
    pick_rule: Literal["first", "last", "largest"] | None = Field(
        default=None, validation_alias=AliasChoices("pick", "pick_rule")
    )
    delimiters: tuple[tuple[str, str], ...] | None = None
    starts_in_thought: bool = False

    def _reasoning(self) -> dict[str, Any]:
        return {"delimiters": self.delimiters, "starts_in_thought": self.starts_in_thought}

    @abstractmethod
    def _outputs(self) -> Outputs: ...

    def _check_messages(self, messages: list[BaseMessage]) -> None:
        """Called with a stream's messages before its reply is judged."""

    def _transform(self, input: Iterator[str | BaseMessage]) -> Iterator[Any]:
        reply = _StreamedReply(self)
        for chunk in input:
            yield from reply.feed(chunk)
        yield from reply.finish()

    async def _atransform(self, input: AsyncIterator[str | BaseMessage]) -> AsyncIterator[Any]:
        reply = _StreamedReply(self)
        async for chunk in input:
            for output in reply.feed(chunk):
                yield output
        for output in reply.finish():
            yield output


class _StreamedReply:
    def __init__(self, parser: _Parser) -> None:
        self._parser, self._outputs, self._stream = parser, parser._outputs(), Stream(**parser._reasoning())
        self._texts: list[str] = []
        self._messages: list[BaseMessage] = []

    def feed(self, chunk: str | BaseMessage) -> list[Any]:
        if isinstance(chunk, BaseMessage):
            self._messages.append(chunk)
            chunk = chunk.content if isinstance(chunk.content, str) else ChatGeneration(message=chunk).text
        self._texts.append(chunk)
        try:
            return self._outputs.after_chunk(self._stream, self._stream.feed(chunk))
        except ParseError as error:
            raise _failure(error, "".join(self._texts)) from error

    def finish(self) -> list[Any]:
        self._parser._check_messages(self._messages)
        text = "".join(self._texts)
        try:
            return self._outputs.at_end(text)
        except ParseError as error:
            raise _failure(error, text) from error


class JsonOutputParser(_Parser, stock.JsonOutputParser):
    """The JSON value that a reply gives as its answer. A reply that is cut off raises, unless `partial` is set."""

    def parse_result(self, result: list[Generation], *, partial: bool = False) -> Any:
        if isinstance(result[0], ChatGeneration):
            self._check_messages([result[0].message])
        try:
            return self._read(result[0].text, partial or self.partial)
        except ParseError as error:
            if partial:
                return None
            raise _failure(error, result[0].text) from error

    def _read(self, text: str, partial: bool) -> Any:
        try:
            return self._parse_json(text, None, partial)
        except NoJsonError:
            return self._parse_json(text, _SCALAR, partial)

    def _parse_json(self, text: str, wanted: Any, partial: bool) -> Any:
        return parse_json(
            text, type=wanted, repair=self.repair, partial=partial, pick=self.pick_rule, **self._reasoning()
        )

    def _check_messages(self, messages: list[BaseMessage]) -> None:
        chunks = [message for message in messages if isinstance(message, BaseMessageChunk)]
        if len(chunks) == len(messages) > 1:  # a refusal is spread over them
            messages = [chunks[0] + chunks[1:]]
        for message in messages:
            for block in message.content_blocks:
                if block["type"] == "refusal":
                    raise ModelRefusalError.from_refusal(block, raw_message=message)

    def _outputs(self) -> Outputs:
        return Values(self.parse, self.diff)


class PydanticOutputParser(JsonOutputParser, stock.PydanticOutputParser[TBaseModel], Generic[TBaseModel]):
    """The answer as an instance of `pydantic_object`. Of several JSON values, only one that fits it counts."""

    pydantic_object: Annotated[type[TBaseModel], SkipValidation()]

    def _read(self, text: str, partial: bool) -> Any:
        if issubclass(self.pydantic_object, BaseModel):
            return self._parse_json(text, self.pydantic_object, partial)
        try:  # a model of pydantic.v1, which `type` does not take
            return self._parse_obj(super()._read(text, partial))
        except OutputParserException as error:
            raise InvalidJsonError(f"the JSON does not fit: {error.__cause__}") from error.__cause__

    def _model_or_none(self, value: Any) -> TBaseModel | None:
        try:
            return self._parse_obj(value)
        except OutputParserException:
            return None

    def _outputs(self) -> Outputs:
        return Models(self.parse, self.diff, self._model_or_none)


class XMLOutputParser(_Parser, stock.XMLOutputParser):
    """The answer's root element as nested dictionaries. `parser` is accepted, but no XML library is used."""

    def parse(self, text: str) -> dict[str, Any]:
        try:
            return as_dict(*self._root_and_answer(text))
        except ParseError as error:
            raise _failure(error, text) from error

    def _root_and_answer(self, text: str) -> tuple[Node, str]:
        answer = extract_think_answer(text, **self._reasoning()).answer
        return root_of(answer, repair=self.repair, partial=self.partial, pick=self.pick_rule), answer

    def _leaves(self, text: str) -> list[Leaf]:
        root, _ = self._root_and_answer(text)
        return list(leaves_of(root))

    def _outputs(self) -> Outputs:
        # Which root is the last or the largest shows only at the end.
        return Leaves(self._leaves, _nested, eager=self.pick_rule in (None, "first"))


def _nested(leaf: Leaf) -> AddableDict:
    output = AddableDict({leaf.path[-1]: leaf.text})
    for name in reversed(leaf.path[:-1]):
        output = AddableDict({name: [output]})
    return output


def _failure(error: ParseError, text: str) -> OutputParserException:
    return OutputParserException(str(error), llm_output=text)
