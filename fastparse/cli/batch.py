"""`fastparse batch`: options in, progress and a summary out. The work is `fastparse.batch.run`."""

import gc
import os
import signal
import sys
from contextlib import nullcontext
from typing import Any

import click

from fastparse.batch.errors import BatchError, UsageError
from fastparse.batch.options import ENGINES, FIELDS, FORMATS, OUTPUT_FORMATS, SHARD_BYTES, Options
from fastparse.cli import options
from fastparse.cli.exits import EXIT_INTERRUPTED, EXIT_SOME_UNREAD, EXIT_STOPPED, exit_on_closed_pipe


@click.command(epilog=f"Fields: {', '.join(FIELDS)}.")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option(
    "-o", "--output", metavar="OUT", help="A .jsonl[.gz] or .parquet file, or DIR/ for parts that can resume."
)
@click.option("--fields", default=",".join(FIELDS), metavar="A,B", help="Write, and work out, only these.")
@click.option("--tag", "tags", multiple=True, metavar="NAME", help="Extract this tag. Repeatable.")
@click.option("--text-field", metavar="PATH", help="Where a record holds its reply, as in result.outputs[0].text.")
@click.option("--keep", multiple=True, metavar="PATH", help="Copy this field of the record to its rows. Repeatable.")
@click.option("--format", type=click.Choice(FORMATS), help="Of the inputs, where their names do not tell.")
@options.encoding
@options.size("--max-record-mib", "max_record_bytes", Options.max_record_bytes, "A larger record is an error.")
@click.option("--output-format", type=click.Choice(OUTPUT_FORMATS), help="Where the output's name does not tell.")
@options.json_choice
@options.reasoning
@click.option("-j", "--jobs", type=click.IntRange(1), metavar="N", help="Processes.  [default: all cores]")
@click.option("--engine", type=click.Choice(ENGINES), default="local", help="This machine, or a Ray cluster.")
@click.option("--ray-address", metavar="HOST:PORT", help="The cluster's head.  [default: the one that Ray finds]")
@options.size("--shard-mib", "shard_bytes", SHARD_BYTES, "Input for each task, and each part.")
@click.option("-q", "--quiet", is_flag=True, help="No progress bar and no summary.")
def batch(inputs: tuple[str, ...], output: str | None, fields: str, quiet: bool, **keywords: Any) -> None:
    """Write one row for each reply in logs: files, folders, globs, URLs, or - for standard input."""
    from fastparse.batch import run
    from fastparse.cli.progress import progress_bar

    names = [name.strip() for name in fields.split(",") if name.strip()]
    rows_are_on_screen = output is None and sys.stdout.isatty()
    shows_bar = sys.stderr.isatty() and not quiet and not rows_are_on_screen
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # Arrow's own allocator holds on to 50 MB more
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))  # so that scratch files are removed
    gc.freeze()  # what is loaded stays: no collection, in a worker or at exit, need visit it
    try:
        with progress_bar() if shows_bar else nullcontext() as progress:
            summary = run(inputs, output, fields=names, progress=progress, **keywords)
    except UsageError as error:
        raise click.UsageError(str(error)) from None
    except BrokenPipeError:
        exit_on_closed_pipe()
    except (KeyboardInterrupt, BatchError, OSError) as error:
        interrupted = isinstance(error, KeyboardInterrupt)
        advice = " The same command resumes the run." if output and os.path.isdir(output) else ""  # noqa: PTH112
        click.echo(("Interrupted." if interrupted else f"Error: {error}.") + advice, err=True)
        sys.exit(EXIT_INTERRUPTED if interrupted else EXIT_STOPPED)
    if not quiet:
        click.echo(summary, err=True)
    sys.exit(EXIT_SOME_UNREAD if summary.unread else 0)
