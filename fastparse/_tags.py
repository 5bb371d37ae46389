"""Fuzzy XML-like tags."""

from collections.abc import Iterable

from ._delimiters import DEFAULT_TABLE, table_for
from ._hints import Delimiters
from ._scan.named import extract
from ._scan.nodes import Node, top_level, tree_of


def parse_tags(text: str, /, *, names: Iterable[str] | None = None, raw: Iterable[str] = ()) -> list[Node]:
    """The top-level elements of a text and the prose between them.

    `names` limits what counts as a tag; `raw` names elements whose inside is only text.
    """
    return top_level(tree_of(text, names, raw))


def extract_tags(
    text: str,
    /,
    name: str,
    *,
    include_thoughts: bool = False,
    closed_only: bool = False,
    delimiters: Delimiters | None = None,
    starts_in_thought: bool = False,
) -> list[str]:
    """The trimmed inside of each element of this name, in order. Drafts in the thoughts are skipped."""
    table = DEFAULT_TABLE if delimiters is None else table_for(delimiters)
    return extract(text, name, table, starts_in_thought, include_thoughts, closed_only)


class FuzzyXMLParser:
    """`parse_tags` as a class, so that a subclass can decide what counts as a tag."""

    def __init__(self, text: str, /, *, names: Iterable[str] | None = None, raw: Iterable[str] = ()) -> None:
        if not isinstance(text, str):
            raise TypeError(f"expected str, not {type(text).__name__}")
        self.text = text
        self.names = names if names is None or isinstance(names, str) else tuple(names)
        self.raw = raw if isinstance(raw, str) else tuple(raw)

    def accept_tag(self, name: str, attrs: dict[str, str]) -> bool:
        """Called for each opener. Return False to leave it, and its closer, as text."""
        return True

    def parse(self) -> list[Node]:
        overridden = getattr(self.accept_tag, "__func__", None) is not FuzzyXMLParser.accept_tag
        return top_level(tree_of(self.text, self.names, self.raw, self.accept_tag if overridden else None))
