"""LangChain's JSON, Pydantic and XML output parsers, reading with fastparse."""

import pickle
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Iterator
from typing import Annotated, Any, Generic

from .._json.answer import Pick, parse_json
from .._reasoning import extract_think_answer
from .._scan.nodes import Node
from .._stream.events import Event
from .._stream.stream import Stream
from ..errors import NoJsonError, ParseError
from ._extras import needs_extra
from ._json_patch import operations
from ._xml_stream import LeafFollower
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
_NOT_THE_ANSWER = (
    "elements that were already streamed proved not to be the answer; "
    "if they were reasoning whose opener is in the prompt, pass starts_in_thought=True"
)


class _Run(ABC):
    """One streamed reply. Outputs on the way are provisional; the whole reply has the last word, as in `invoke`."""

    def __init__(self, parser: "_Parser") -> None:
        self._stream = Stream(**parser._reasoning())
        self._texts: list[str] = []

    def feed(self, chunk: str | BaseMessage) -> list[Any]:
        self._texts.append(_text_of(chunk))
        try:
            return self._outputs_after(self._stream.feed(self._texts[-1]))
        except ParseError as error:
            raise _failure(error, "".join(self._texts)) from error

    def finish(self) -> list[Any]:
        return self._last_outputs("".join(self._texts))

    @abstractmethod
    def _outputs_after(self, events: list[Event]) -> list[Any]: ...

    @abstractmethod
    def _last_outputs(self, text: str) -> list[Any]: ...


class _Parser(BaseModel):
    """The options of `parse_json`, and streaming through a `_Run`."""

    repair: bool = True
    partial: bool = False
    # Given as `pick`, but kept under another name so as not to hide the method `Runnable.pick`.
    pick_rule: Pick | None = Field(default=None, validation_alias=AliasChoices("pick", "pick_rule"))
    delimiters: tuple[tuple[str, str], ...] | None = None
    starts_in_thought: bool = False

    def _reasoning(self) -> dict[str, Any]:
        return {"delimiters": self.delimiters, "starts_in_thought": self.starts_in_thought}

    @abstractmethod
    def _start_run(self) -> _Run: ...

    def _transform(self, input: Iterator[str | BaseMessage]) -> Iterator[Any]:
        run = self._start_run()
        for chunk in input:
            yield from run.feed(chunk)
        yield from run.finish()

    async def _atransform(self, input: AsyncIterator[str | BaseMessage]) -> AsyncIterator[Any]:
        run = self._start_run()
        async for chunk in input:
            for output in run.feed(chunk):
                yield output
        for output in run.finish():
            yield output


class JsonOutputParser(_Parser, stock.JsonOutputParser):
    """The JSON value that a reply gives as its answer. A reply that is cut off raises, unless `partial` is set."""

    def parse_result(self, result: list[Generation], *, partial: bool = False) -> Any:
        if isinstance(result[0], ChatGeneration):
            _raise_if_refused(result[0].message)
        try:
            return self._read(result[0].text, partial or self.partial)
        except (ParseError, OutputParserException) as error:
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

    def _from_snapshot(self, snapshot: Any) -> Any:
        return snapshot

    def _diff(self, prev: Any, next: Any) -> Any:
        return list(operations(prev, next))

    def _start_run(self) -> _Run:
        return _JsonRun(self)


class PydanticOutputParser(JsonOutputParser, stock.PydanticOutputParser[TBaseModel], Generic[TBaseModel]):
    """The answer as an instance of `pydantic_object`. Of several JSON values, only one that fits it counts."""

    pydantic_object: Annotated[type[TBaseModel], SkipValidation()]

    def _read(self, text: str, partial: bool) -> Any:
        if issubclass(self.pydantic_object, BaseModel):
            return self._parse_json(text, self.pydantic_object, partial)
        return self._parse_obj(super()._read(text, partial))  # a model of pydantic.v1

    def _from_snapshot(self, snapshot: Any) -> Any:
        try:
            # Validators may change their input, and snapshots share parts. Pickling is the fastest deep copy.
            return self._parse_obj(pickle.loads(pickle.dumps(snapshot)))
        except OutputParserException:
            return None

    def _parser_exception(self, e: Exception, json_object: Any) -> OutputParserException:
        """Without the stock message's dump of the value, which a stream would pay for at each chunk."""
        return OutputParserException(ParseError(f"the JSON does not fit {self.pydantic_object.__name__}: {e}"))


class XMLOutputParser(_Parser, stock.XMLOutputParser):
    """The answer's root element as nested dictionaries. `parser` is accepted, but no XML library is used."""

    def parse(self, text: str) -> dict[str, Any]:
        return as_dict(*self._root_and_answer(text))

    def _root_and_answer(self, text: str) -> tuple[Node, str]:
        try:
            answer = extract_think_answer(text, **self._reasoning()).answer
            return root_of(answer, repair=self.repair, partial=self.partial, pick=self.pick_rule), answer
        except ParseError as error:
            raise _failure(error, text) from error

    def _start_run(self) -> _Run:
        return _XmlRun(self)


class _JsonRun(_Run):
    def __init__(self, parser: JsonOutputParser) -> None:
        super().__init__(parser)
        self._parser = parser
        self._message_chunks: list[BaseMessageChunk] = []
        self._snapshot: Any = None
        self._sent: Any = None

    def feed(self, chunk: str | BaseMessage) -> list[Any]:
        if isinstance(chunk, BaseMessageChunk):
            self._message_chunks.append(chunk)
        elif isinstance(chunk, BaseMessage):
            _raise_if_refused(chunk)
        return super().feed(chunk)

    def _outputs_after(self, events: list[Event]) -> list[Any]:
        previous, self._snapshot = self._snapshot, self._stream.snapshot()
        if self._snapshot is None or self._snapshot == previous:
            return []
        value = self._parser._from_snapshot(self._snapshot)
        return [] if value is None else self._send(value)

    def _last_outputs(self, text: str) -> list[Any]:
        if self._message_chunks:  # a refusal is spread over them
            _raise_if_refused(self._message_chunks[0] + self._message_chunks[1:])
        return self._send(self._parser.parse(text))

    def _send(self, value: Any) -> list[Any]:
        if value == self._sent:
            return []
        previous, self._sent = self._sent, value
        return [self._parser._diff(previous, value) if self._parser.diff else value]


class _XmlRun(_Run):
    def __init__(self, parser: XMLOutputParser) -> None:
        super().__init__(parser)
        self._parser = parser
        # Which root is the last or the largest shows only at the end.
        self._follower = LeafFollower() if parser.pick_rule in (None, "first") else None
        self._sent: list[Leaf] = []

    def _outputs_after(self, events: list[Event]) -> list[Any]:
        leaves: list[Leaf] = []
        for event in events:
            if self._follower and event.kind == "answer":
                leaves += self._follower.feed(event.text)
            elif self._follower and event.kind == "reclassify":
                leaves, self._follower = [], None if self._sent else LeafFollower()
        self._sent += leaves
        return [_nested(leaf) for leaf in leaves]

    def _last_outputs(self, text: str) -> list[Any]:
        leaves = list(leaves_of(self._parser._root_and_answer(text)[0]))
        if leaves[: len(self._sent)] != self._sent:  # outputs add up, so none can be taken back
            raise _failure(ParseError(_NOT_THE_ANSWER), text)
        return [_nested(leaf) for leaf in leaves[len(self._sent) :]]


def _nested(leaf: Leaf) -> AddableDict:
    output = AddableDict({leaf.path[-1]: leaf.text})
    for name in reversed(leaf.path[:-1]):
        output = AddableDict({name: [output]})
    return output


def _text_of(chunk: str | BaseMessage) -> str:
    if isinstance(chunk, str):
        return chunk
    return chunk.content if isinstance(chunk.content, str) else ChatGeneration(message=chunk).text


def _raise_if_refused(message: BaseMessage) -> None:
    for block in message.content_blocks:
        if block["type"] == "refusal":
            raise ModelRefusalError.from_refusal(block, raw_message=message)


def _failure(error: Exception, text: str) -> OutputParserException:
    return OutputParserException(str(error), llm_output=text)
