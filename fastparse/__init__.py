"""Turn messy LLM replies into data: the right answer, or a clear error."""

from ._json.answer import JSONOutputParser, find_all_json, find_json, parse_json
from ._json.strict import extract_all_jsons, extract_json
from ._parse import parse
from ._reasoning import extract_think_answer
from ._response import Response
from ._scan.candidate import JsonMatch
from ._scan.mending import Repair
from ._scan.nodes import Node
from ._scan.think_answer import ThinkAnswer
from ._stream.events import Event
from ._stream.stream import Stream
from ._tags import FuzzyXMLParser, extract_tags, parse_tags
from .errors import AmbiguousError, InvalidJsonError, LimitError, NoJsonError, ParseError, TruncatedError

__all__ = [
    "AmbiguousError",
    "Event",
    "FuzzyXMLParser",
    "InvalidJsonError",
    "JSONOutputParser",
    "JsonMatch",
    "LimitError",
    "NoJsonError",
    "Node",
    "ParseError",
    "Repair",
    "Response",
    "Stream",
    "ThinkAnswer",
    "TruncatedError",
    "extract_all_jsons",
    "extract_json",
    "extract_tags",
    "extract_think_answer",
    "find_all_json",
    "find_json",
    "parse",
    "parse_json",
    "parse_tags",
]
