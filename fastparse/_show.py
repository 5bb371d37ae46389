"""Draws a reply for a person. The reply's own text is never read as markup, and its control characters are shown."""

from collections.abc import Iterator
from typing import Any

import regex
from rich.console import Console, Group, RenderableType
from rich.panel import Panel
from rich.text import Text
from rich.tree import Tree

from ._json.choice import finalists
from ._json.readings import candidates_in, readings_of
from ._parse import parse
from ._response import Response
from ._scan.candidate import JsonMatch
from ._scan.nodes import Node
from ._scan.places import place
from .errors import ParseError

_CONTROLS = regex.compile(r"[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029--[\n\t]]", regex.V1)
_EXCERPT_LENGTH = 60
_CANDIDATES_LISTED = 20


def _visible(text: str, style: str = "") -> Text:
    return Text(_CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n")), style)


def _excerpt(text: str) -> str:
    line = " ".join(text[: _EXCERPT_LENGTH * 20].split())
    return line if len(line) <= _EXCERPT_LENGTH else line[: _EXCERPT_LENGTH - 1] + "…"


def _panel(title: str, body: RenderableType, colour: str) -> Panel:
    return Panel(body, title=Text(title, "bold"), title_align="left", border_style=colour)


def _add_nodes(tree: Tree, nodes: list[Node]) -> Tree:
    for node in nodes:
        label = _visible(node.tag_name, "bold cyan") if node.tag_name else Text("(text)", "dim")
        label = Text.assemble(
            label,
            *(_visible(f' {key}="{value}"', "cyan") for key, value in node.attrs.items()),
            Text("" if node.closed else " (never closed)", "red"),
            "  ",
            _visible(_excerpt(node.content)),
        )
        _add_nodes(tree.add(label), node.children)
    return tree


def _with_marks(text: str, match: JsonMatch) -> Text:
    """The value as the reply wrote it, with each repair named where it applies."""
    marked = Text()
    at, end = match.span
    for kind, offset in match.repairs:
        offset = min(max(offset, at), end)  # noqa: PLW2901
        marked.append_text(_visible(text[at:offset])).append(f"‹{kind}›", "black on yellow")
        at = offset
    marked.append_text(_visible(text[at:end]))
    return marked.append("‹cut off›", "white on red") if match.truncated else marked


def _json_panels(response: Response) -> Iterator[Panel]:
    text, options = response.text, response._options
    readings = readings_of(candidates_in(text, options), text, options)
    if not readings:
        return
    tied = finalists(readings, text, options)
    winner = tied[0] if len(tied) == 1 else None
    parts: list[RenderableType] = []
    if winner is not None:
        source = text[winner.start : winner.end]
        parts.append(_with_marks(text, winner.plain) if winner.plain else _visible(source))
    try:
        response.json  # noqa: B018
    except ParseError as error:
        parts.append(_visible(f"{type(error).__name__}: {error}", "bold red"))
    yield _panel(f"JSON at {place(text, winner.start)}" if winner else "JSON", Group(*parts), "green")
    others = [reading for reading in readings if reading is not winner]
    lines = [
        Text.assemble(
            Text(f"{place(text, reading.start)}: {reading.lost_because or 'it is tied'}\n  ", "bold"),
            _visible(_excerpt(text[reading.start : reading.end]), "dim"),
        )
        for reading in others[:_CANDIDATES_LISTED]
    ]
    if len(others) > len(lines):
        lines.append(Text(f"and {len(others) - len(lines)} more"))
    if lines:
        yield _panel("Other candidates", Group(*lines), "yellow")


def _panels(response: Response) -> Iterator[Panel]:
    if response.thoughts:
        title = "Thoughts (cut off)" if response._split().truncated else "Thoughts"
        yield _panel(title, _visible(response.thoughts, "dim"), "magenta")
    yield _panel("Answer", _visible(response.answer) if response.answer else Text("(none)", "dim"), "blue")
    if any(node.tag_name for node in response.tags):
        yield _panel("Tags", _add_nodes(Tree("", hide_root=True), response.tags), "cyan")
    yield from _json_panels(response)


def show(text: str, **options: Any) -> None:
    """Print the parts of a reply. Options are those of `parse`."""
    console = Console(highlight=False)
    for panel in _panels(parse(text, **options)):
        console.print(panel)
