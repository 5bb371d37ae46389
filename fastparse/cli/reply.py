"""The subcommands that read one reply."""

import codecs
import io
from collections.abc import Callable, Iterator
from functools import wraps
from itertools import chain
from typing import Any

import click

import fastparse
from fastparse.batch._encode import on_one_line, to_json
from fastparse.cli import options
from fastparse.cli.exits import exit_on_closed_pipe

# A parser's message names the keyword that would help; here it is a flag.
COMMAND_WORDS = {
    "partial=True": "--partial",
    "repair=True": "leaving out --no-repair",
    'pick="first", "last" or "largest"': "--pick first, last or largest",
    "find_all_json": "--all",
    "with type=list": "with --type list",
    "fit type=": "fit --type ",
    "starts_in_thought=True": "--starts-in-thought",
}


def _decoded(file: io.BufferedIOBase, encoding: str) -> Iterator[str]:
    """The text of a file, as soon as each part of it can be read."""
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
    byte_order_mark = "\ufeff"
    try:
        for data in chain(iter(file.read1, b""), [b""]):
            if text := decoder.decode(data, final=not data):
                yield text.removeprefix(byte_order_mark)
                byte_order_mark = ""
    except UnicodeError:
        raise click.UsageError(f"the input is not {encoding}: name its encoding with --encoding") from None


def reads_a_reply(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the chunks of FILE, and turn the parser's errors into a message and exit status 1."""

    @click.argument("file", type=click.File("rb"), default="-")
    @options.encoding
    @wraps(command)
    def read_and_run(file: io.BufferedIOBase, encoding: str, **keywords: Any) -> None:
        try:
            command(_decoded(file, encoding), **keywords)
        except BrokenPipeError:
            exit_on_closed_pipe()
        except fastparse.ParseError as error:
            message = str(error)
            for library_words, command_words in COMMAND_WORDS.items():
                message = message.replace(library_words, command_words)
            raise click.ClickException(message) from None

    return read_and_run


def _print(json_text: str) -> None:
    click.echo(json_text.encode())  # as bytes: JSON is UTF-8 whatever the locale


def _print_growing_value(chunks: Iterator[str], **keywords: Any) -> str:
    """Returns the whole reply."""
    stream, printed = fastparse.Stream(**keywords), None
    for chunk in chunks:
        stream.feed(chunk)
        if (value := stream.snapshot()) != printed:
            _print(to_json(printed := value))
    return stream.close().text


@click.command()
@reads_a_reply
@options.json_choice
@click.option("--all", "every", is_flag=True, help="Print every readable value outside the thoughts, one on each line.")
@click.option("--stream", is_flag=True, help="Also print the value so far, on a new line, whenever it has grown.")
@options.reasoning
def json(chunks: Iterator[str], every: bool, stream: bool, partial: bool, pick: Any, **keywords: Any) -> None:
    """Print the JSON value that a reply gives as its answer."""
    if every and (pick or stream):
        raise click.UsageError(
            f"{'--pick chooses' if pick else '--stream follows'} one value, so it cannot go with --all"
        )
    text = _print_growing_value(chunks, **keywords) if stream else "".join(chunks)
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
def tags(chunks: Iterator[str], names: tuple[str, ...], raw: tuple[str, ...]) -> None:
    """Print a reply's tags and text as a tree."""
    nodes = fastparse.parse_tags("".join(chunks), names=names or None, raw=raw)
    _print(to_json([node.to_dict() for node in nodes]))
    if all(node.tag_name is None for node in nodes):
        raise click.ClickException("the reply holds no tags")


@click.command()
@reads_a_reply
@click.option("--stream", is_flag=True, help="Print each part as it arrives: a line with its kind and text.")
@options.reasoning
def think(chunks: Iterator[str], stream: bool, **keywords: Any) -> None:
    """Print a reply's thoughts and its answer."""
    if stream:
        reply = fastparse.Stream(**keywords)
        for event in reply.events(chunks):
            _print(to_json({"kind": event.kind, "text": event.text}))
        parts = fastparse.extract_think_answer(reply.close().text, **keywords)
        if parts.truncated:
            _print(to_json({"kind": "truncated", "text": ""}))
    else:
        parts = fastparse.extract_think_answer("".join(chunks), **keywords)
        _print(to_json({"thoughts": parts.thoughts, "answer": parts.answer, "truncated": parts.truncated}))
    if not (parts.thoughts or parts.answer):
        raise click.ClickException("the reply is empty")


@click.command()
@reads_a_reply
@options.json_choice
@options.reasoning
def show(chunks: Iterator[str], **keywords: Any) -> None:
    """Show a reply's thoughts, tags and JSON, with each repair marked."""
    from fastparse import _show

    _show.show("".join(chunks), **keywords)
