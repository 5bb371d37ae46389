"""One reply, parsed as far as it is read."""

from typing import Any

from ._delimiters import DEFAULT_TABLE, Delimiters, frozen, table_for
from ._json.answer import DEFAULT_OPTIONS, Pick, answer_among, options_of
from ._json.readings import Options
from ._scan.candidate import Candidate, JsonMatch
from ._scan.finder import candidates_of
from ._scan.nodes import Node, extract, top_level, tree_of_answer
from ._scan.splitter import Splitter, split
from ._scan.think_answer import answer_of, thoughts_of
from .errors import LimitError

_UNREAD: Any = object()


class Response:
    """A reply's thoughts, answer, JSON and tags. Each part is computed on first use, and kept."""

    # Defaults on the class, so that making a response sets only what differs.
    _settings: dict[str, Any] = {}  # noqa: RUF012
    _table = DEFAULT_TABLE
    _starts_in_thought = False
    _options: Options = DEFAULT_OPTIONS
    _reply: Splitter | None = None
    _found: list[Candidate] | None = None
    _thoughts: str | None = None
    _answer: str | None = None
    _json: JsonMatch | None = _UNREAD
    _tags: list[Node] | None = None
    _truncated: bool | None = None

    def __init__(self, text: str, settings: dict[str, Any] | None = None) -> None:
        if not isinstance(text, str):
            raise TypeError(f"expected str, not {type(text).__name__}")
        self.text = text
        if settings:
            self._settings = settings
            self._table = table_for(settings["delimiters"])
            self._starts_in_thought = settings["starts_in_thought"]
            self._options = options_of(settings["type"], settings["repair"], settings["partial"], settings["pick"])

    def _split(self) -> Splitter:
        if self._reply is None:
            self._reply = split(self.text, self._table, self._starts_in_thought)
        return self._reply

    def _candidates(self) -> list[Candidate]:
        if self._found is None:
            wants_list, repair = self._options.shape.wants_list, self._options.repair
            self._found = candidates_of(
                self.text, self._table, self._starts_in_thought, wants_list, repair, self._reply
            )
        return self._found

    @property
    def thoughts(self) -> str:
        if self._thoughts is None:
            self._thoughts = thoughts_of(self._split())
        return self._thoughts

    @property
    def answer(self) -> str:
        if self._answer is None:
            self._answer = answer_of(self._split())
        return self._answer

    @property
    def json(self) -> JsonMatch | None:
        """What `find_json` returns or raises."""
        if self._json is _UNREAD:
            found = self._candidates()
            if self._options is DEFAULT_OPTIONS and len(found) == 1 and found[0].is_whole:
                self._json = found[0].match()
            else:
                self._json = answer_among(found, self.text, self._table, self._starts_in_thought, self._options)
        return self._json

    @property
    def tags(self) -> list[Node]:
        """The nodes of the answer, with spans that index the whole reply."""
        if self._tags is None:
            self._tags = top_level(tree_of_answer(self._split()))
        return self._tags

    @property
    def truncated(self) -> bool:
        """Whether the reply ends inside a thought, an element or a JSON value."""
        if self._truncated is None:
            try:
                self._truncated = self._split().truncated or self._ends_inside_answer()
            except LimitError:  # runaway nesting, which `json` or `tags` reports
                self._truncated = False
        return self._truncated

    def _ends_inside_answer(self) -> bool:
        found = self._candidates()
        return bool(found and found[-1].is_cut_off) or tree_of_answer(self._split()).truncated

    def extract_tags(self, name: str, *, include_thoughts: bool = False, closed_only: bool = False) -> list[str]:
        return extract(self.text, name, self._table, self._starts_in_thought, include_thoughts, closed_only)

    def __reduce__(self) -> tuple[Any, ...]:
        return Response, (self.text, self._settings)

    def __eq__(self, other: object) -> bool:
        return self.__reduce__() == other.__reduce__() if isinstance(other, Response) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return f"Response(thoughts={self.thoughts!r}, answer={self.answer!r}, truncated={self.truncated})"


def parse(
    text: str,
    /,
    *,
    delimiters: Delimiters | None = None,
    starts_in_thought: bool = False,
    type: Any = None,
    repair: bool = True,
    partial: bool = False,
    pick: Pick | None = None,
) -> Response:
    """Parse a whole reply. The last four options are those of `parse_json`, and shape `Response.json`."""
    if delimiters is None and type is None and pick is None and repair and not (starts_in_thought or partial):
        return Response(text)
    settings = {"type": type, "repair": repair, "partial": partial, "pick": pick}
    return Response(text, {"delimiters": frozen(delimiters), "starts_in_thought": starts_in_thought, **settings})
