"""Finds the finished leaves of an XML answer as it arrives, reading each character a fixed number of times.

`Stream` sends tag events only for names that it knows in advance. So the answer is fed to one inside an element of our
own, whose text then comes in pieces that never cut a tag, a comment, CDATA or a quotation. Only the nesting is followed
here: `parse_tags` reads each leaf. Where the rest of the reply could change a leaf's place, following stops, and the
caller takes the remaining leaves from the whole reply.
"""

import regex

from .._scan.nodes import Node
from .._stream.stream import Stream
from .._tags import parse_tags
from ._xml_values import CDATA, COMMENT, Leaf, leaves_of

_WRAPPER = "fastparse:answer"
_DEEPEST = 64  # each leaf repeats its path, so runaway nesting is left to the whole reply's limit
_TOKEN = regex.compile(
    rf"""(?sx)
    (?P<comment>{COMMENT})
    | {CDATA}
    | < (?P<slash>/)? (?P<name>[^\W\d][\w.:-]*) [^<>]* >? (?=(?P<then_text>\s*[^\s<])?)
    | .[^<]*
    """
)
_QUOTE_MARK = regex.compile(r"""[`"“]|\B'""")


class LeafFollower:
    def __init__(self) -> None:
        self._wrapped = Stream(tags=[_WRAPPER], delimiters=())
        self._wrapped.feed(f"<{_WRAPPER}>\n")
        self._is_stopped = False
        self._parents: list[str] = []
        self._name: str | None = None  # of the open element that may prove to be a leaf
        self._source: list[str] = []  # that element so far, or the prose before the root
        self._has_text = False

    def feed(self, answer_text: str) -> list[Leaf]:
        leaves: list[Leaf] = []
        if not self._is_stopped:
            settled = "".join(event.text for event in self._wrapped.feed(answer_text) if event.kind == "tag_text")
            for token in _TOKEN.finditer(settled):
                self._is_stopped = self._is_stopped or not self._follow(token, leaves)
        return leaves

    def _follow(self, token: regex.Match[str], leaves: list[Leaf]) -> bool:
        """False if nothing more can be known before the reply ends."""
        if token["name"] and not token["slash"] and not self._has_text:
            return self._open(token) and (not token[0].endswith("/>") or self._end_leaf(token, leaves))
        is_blank = bool(token["comment"]) or token[0].isspace()
        if self._name is None and self._parents:
            return is_blank or self._end_parent(token)
        self._source.append(token[0])
        if token["slash"] and token["name"] == self._name:
            return self._end_leaf(token, leaves)
        self._has_text |= self._name is not None and not is_blank
        return True

    def _open(self, token: regex.Match[str]) -> bool:
        if self._name is not None:
            if not _first_node(f"{self._source[0]}<{_WRAPPER}/>").children:
                return False  # such as <br>, which is empty unless it is closed
            self._parents.append(self._name)
        elif not self._parents and _QUOTE_MARK.search("".join(self._source).rpartition("\n")[2]):
            return False  # it may be only mentioned
        self._name, self._source = token["name"], [token[0]]
        # An element with a parent's name may be its child, or its sibling after a lost closer.
        return len(self._parents) < _DEEPEST and token["name"].lower() not in map(str.lower, self._parents)

    def _end_parent(self, token: regex.Match[str]) -> bool:
        return bool(token["slash"] and token["name"] == self._parents.pop() and self._parents)

    def _end_leaf(self, token: regex.Match[str], leaves: list[Leaf]) -> bool:
        source = "".join(self._source)
        element = _first_node(source)
        if token["then_text"] or not (element.tag_name and element.span == (0, len(source)) and _is_closed(element)):
            return False  # the closer may be quoted, or an opener inside may be text
        leaves.extend(leaves_of(element, tuple(self._parents)))
        self._name, self._source, self._has_text = None, [], False
        return bool(self._parents)


def _is_closed(element: Node) -> bool:
    return element.closed and all(map(_is_closed, element.children))


def _first_node(source: str) -> Node:
    return parse_tags(source)[0]
