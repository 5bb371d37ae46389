"""One reply, parsed as far as it is read."""

from __future__ import annotations

from ._delimiters import frozen, table_for
from ._json.answer import DEFAULT_OPTIONS, answer_among
from ._json.readings import Options
from ._scan.candidate import Candidate, JsonMatch
from ._scan.finder import candidates_of
from ._scan.named import extract
from ._scan.nodes import Node, top_level, tree_of_answer
from ._scan.splitter import Splitter, split
from ._scan.think_answer import answer_of, thoughts_of
from .errors import LimitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._hints import Any, Delimiters, Pick

_UNREAD: Any = object()


class Response:
    """A reply's thoughts, answer, JSON and tags. Each part is computed on first use, and kept."""

    # Defaults on the class, so that making a response sets only what differs.
    _settings: dict[str, Any] = {}  # noqa: RUF012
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
            self._options = Options(
                table_for(settings["delimiters"]),
                *[settings[name] for name in ("starts_in_thought", "type", "repair", "partial", "pick")],
            )

    def _split(self) -> Splitter:
        if self._reply is None:
            self._reply = split(self.text, self._options.table, self._options.starts_in_thought)
        return self._reply

    def _candidates(self) -> list[Candidate]:
        if self._found is None:
            options = self._options
            self._found = candidates_of(
                self.text, options.table, options.starts_in_thought, options.wants_list, options.repair, self._reply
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
            self._json = answer_among(self._candidates(), self.text, self._options)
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
        table, starts_in_thought = self._options.table, self._options.starts_in_thought
        return extract(self.text, name, table, starts_in_thought, include_thoughts, closed_only, self._reply)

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
