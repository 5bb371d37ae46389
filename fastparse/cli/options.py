"""The options that several subcommands share. Each arrives as the library's keyword of the same name."""

import codecs
from collections.abc import Callable
from typing import Any, TypeVar

import click

from fastparse.batch.options import MIB

Command = TypeVar("Command", bound=Callable[..., Any])
JSON_TYPES = {"dict": dict, "list": list}


def _known_encoding(_context: click.Context, _option: click.Parameter, name: str) -> str:
    try:
        "a".encode(name)
    except LookupError:
        raise click.BadParameter(f"no encoding is named {name!r}") from None
    return codecs.lookup(name).name


def _delimiter_pairs(_context: click.Context, _option: click.Parameter, pairs: tuple[tuple[str, str], ...]) -> object:
    if not all(opener.strip() and closer.strip() for opener, closer in pairs):
        raise click.BadParameter("a delimiter cannot be empty")
    return pairs or None


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


encoding = click.option(
    "--encoding", default="utf-8", show_default=True, metavar="NAME", callback=_known_encoding, help="Of the input."
)
reasoning = _together(
    click.option(
        "--delimiters",
        nargs=2,
        multiple=True,
        metavar="OPEN CLOSE",
        callback=_delimiter_pairs,
        help="What marks thoughts, in place of the usual pairs. Repeatable.",
    ),
    click.option("--starts-in-thought", is_flag=True, help="The prompt held the opener of the thoughts."),
)
json_choice = _together(
    click.option(
        "--type",
        type=click.Choice(list(JSON_TYPES)),
        callback=lambda _context, _option, name: JSON_TYPES.get(name),
        help="Take only an object, or only an array.",
    ),
    click.option("--repair/--no-repair", default=True, help="Mend broken JSON (the default), or refuse it."),
    click.option("--partial", is_flag=True, help="Accept JSON that was cut off."),
    click.option("--pick", type=click.Choice(["first", "last", "largest"]), help="Settle a tie between values."),
)


def size(flag: str, keyword: str, default_bytes: int, help_text: str) -> Callable[[Command], Command]:
    """An option in MiB that arrives in bytes."""
    return click.option(
        flag,
        keyword,
        type=click.FloatRange(0, MIB, min_open=True),
        metavar="N",
        default=default_bytes // MIB,
        show_default=True,
        callback=lambda _context, _option, mebibytes: int(mebibytes * MIB),
        help=help_text,
    )
