"""A tag tree in the shapes of LangChain's XML parser."""

import sys
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import regex

from .._hints import Pick
from .._scan.nodes import Node
from .._tags import parse_tags
from ..errors import AmbiguousError, ParseError, TruncatedError

# Each reads no character twice, even where its end is missing.
COMMENT = r"<!--(?:(?!<!--).)*?-->"
CDATA = r"<!\[CDATA\[(?P<cdata>.*?)(?:\]\]>|\Z)"

_ENCODED = regex.compile(
    rf"(?s){COMMENT}|{CDATA}|&(?:(?P<name>lt|gt|amp|quot|apos)|#(?P<decimal>[0-9]{{1,8}})|#x(?P<hex>[0-9a-fA-F]{{1,8}}));"
)
_ENTITIES = {"lt": "<", "gt": ">", "amp": "&", "quot": '"', "apos": "'"}
_HALF_A_TAG = regex.compile(r"</?(?:[^\W\d][^<>]*)?\Z")
_PICKS: dict[Pick, Callable[[list[Node]], Node]] = {
    "first": lambda roots: roots[0],
    "last": lambda roots: roots[-1],
    "largest": lambda roots: max(roots, key=lambda root: root.span[1] - root.span[0]),
}


class Leaf(NamedTuple):
    """An element without children. `path` holds the names from the root's to its own."""

    path: tuple[str, ...]
    text: str | None


def root_of(answer: str, *, repair: bool, partial: bool, pick: Pick | None) -> Node:
    roots = [node for node in parse_tags(_HALF_A_TAG.sub("", answer) if partial else answer) if node.tag_name]
    if not roots:
        raise ParseError("the reply holds no XML element outside its thoughts")
    if len(roots) > 1 and pick is None:
        raise AmbiguousError(
            f"{len(roots)} elements could be the root, from <{roots[0].tag_name}> to <{roots[-1].tag_name}>. "
            'pick="first", "last" or "largest" chooses one'
        )
    root = _PICKS[pick or "first"](roots)
    if not (root.closed or partial):
        raise TruncatedError(f"<{root.tag_name}> is cut off; partial=True returns what is there")
    _check_closers(root, answer, repair, cut_off_at=None if root.closed else root.span[1])
    return root


def _check_closers(parent: Node, answer: str, repair: bool, cut_off_at: int | None) -> None:
    for child in parent.children:
        if child.span[1] != cut_off_at and _lacks_closer(child, answer):
            if not repair:
                raise ParseError(f"<{child.tag_name}> is never closed; repair=True ends it with its parent")
            # The shapes have no place for text beside elements, so a guess here would lose one or the other.
            if parent.content or (child.content and child.children):
                raise ParseError(f"<{child.tag_name}> is never closed and stands among text; parse_tags keeps both")
        _check_closers(child, answer, repair, cut_off_at)


def _lacks_closer(element: Node, answer: str) -> bool:
    """`closed` alone would pass a void element, such as <br>."""
    return not element.closed or not (answer.endswith("/>", *element.span) or answer.rfind("</", *element.span) >= 0)


def as_dict(element: Node, answer: str, is_root: bool = True) -> dict[str, Any]:
    """As in LangChain, an element that starts with text is that text alone."""
    name, children = str(element.tag_name), element.children
    text = _decoded(_before(children[0], element, answer) if children else element.inner)
    if text.strip() or not (children or is_root):
        return {name: text or None}
    return {name: [as_dict(child, answer, is_root=False) for child in children]}


def leaves_of(element: Node, parents: tuple[str, ...] = ()) -> Iterator[Leaf]:
    path, children = (*parents, str(element.tag_name)), element.children
    if not children:
        yield Leaf(path, _decoded(element.inner) or None)
    for child in children:
        yield from leaves_of(child, path)


def _before(child: Node, parent: Node, answer: str) -> str:
    inner_end = answer.rindex("</", *parent.span) if parent.closed else parent.span[1]
    return answer[inner_end - len(parent.inner) : child.span[0]]


def _decoded(text: str) -> str:
    """Text as an XML parser gives it. What XML would refuse, such as a bare `&`, stays as written."""
    return _ENCODED.sub(_meaning, text.replace("\r\n", "\n"))


def _meaning(match: regex.Match[str]) -> str:
    if match["name"]:
        return _ENTITIES[match["name"]]
    if match["decimal"] or match["hex"]:
        code = int(match["decimal"]) if match["decimal"] else int(match["hex"], 16)
        return chr(code) if code <= sys.maxunicode else match[0]
    return match["cdata"] or ""
