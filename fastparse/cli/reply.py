"""The subcommands that read one reply."""

import io
from collections.abc import Callable
from functools import wraps
from typing import IO, Any

import click

import fastparse
from fastparse.batch._encode import on_one_line, to_json
from fastparse.cli import options

# A parser's message names the keyword that would help; here it is a flag.
COMMAND_WORDS = {
    "partial=True": "--partial",
    "repair=True": "leaving out --no-repair",
    'pick="first", "last" or "largest"': "--pick first, last or largest",
    "find_all_json": "--all",
    "fit type=": "fit --type ",
    "starts_in_thought=True": "--starts-in-thought",
}


def reads_a_reply(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the text of FILE, and turn the parser's errors into a message and exit status 1."""

    @click.argument("file", type=click.File("rb"), default="-")
    @options.encoding
    @wraps(command)
    def read_and_run(file: IO[bytes], encoding: str, **keywords: Any) -> None:
        try:
            text = io.TextIOWrapper(io.BytesIO(file.read()), encoding).read().removeprefix("\ufeff")
        except UnicodeError:
            raise click.UsageError(f"the input is not {encoding}: name its encoding with --encoding") from None
        try:
            command(text, **keywords)
        except fastparse.ParseError as error:
            message = str(error)
            for library_words, command_words in COMMAND_WORDS.items():
                message = message.replace(library_words, command_words)
            raise click.ClickException(message) from None

    return read_and_run


def _print(json_text: str) -> None:
    click.echo(json_text.encode())  # as bytes: JSON is UTF-8 whatever the locale


@click.command()
@reads_a_reply
@options.json_choice
@click.option("--all", "every", is_flag=True, help="Print every readable value outside the thoughts, one on each line.")
@options.reasoning
def json(text: str, every: bool, partial: bool, pick: Any, **keywords: Any) -> None:
    """Print the JSON value that a reply gives as its answer."""
    if every and pick:
        raise click.UsageError("--pick chooses one value, so it cannot go with --all")
    if every:
        matches = fastparse.find_all_json(text, **keywords)
    else:
        matches = [match] if (match := fastparse.find_json(text, partial=partial, pick=pick, **keywords)) else []
    if not matches:
        fastparse.parse_json(text, **keywords)  # raises, and says what is there instead
    for match in matches:
        if partial or not match.truncated:
            _print(on_one_line(match.text))
    if not partial and any(match.truncated for match in matches):
        raise click.ClickException("a value was cut off and is left out: --partial prints what there is of it")


@click.command()
@reads_a_reply
@click.option("--name", "names", multiple=True, metavar="NAME", help="Count only these as tags. Repeatable.")
@click.option("--raw", multiple=True, metavar="NAME", help="An element whose inside is only text. Repeatable.")
def tags(text: str, names: tuple[str, ...], raw: tuple[str, ...]) -> None:
    """Print a reply's tags and text as a tree."""
    nodes = fastparse.parse_tags(text, names=names or None, raw=raw)
    _print(to_json([node.to_dict() for node in nodes]))
    if all(node.tag_name is None for node in nodes):
        raise click.ClickException("the reply holds no tags")


@click.command()
@reads_a_reply
@options.reasoning
def think(text: str, **keywords: Any) -> None:
    """Print a reply's thoughts and its answer."""
    parts = fastparse.extract_think_answer(text, **keywords)
    _print(to_json({"thoughts": parts.thoughts, "answer": parts.answer, "truncated": parts.truncated}))
    if not (parts.thoughts or parts.answer):
        raise click.ClickException("the reply is empty")


@click.command()
@reads_a_reply
@options.json_choice
@options.reasoning
def show(text: str, **keywords: Any) -> None:
    """Show a reply's thoughts, tags and JSON, with each repair marked."""
    from fastparse import _show

    _show.show(text, **keywords)
