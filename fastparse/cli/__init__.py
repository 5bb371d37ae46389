"""The `fastparse` command. A subcommand imports what only it needs when it runs, so that all start quickly."""

import click

from fastparse.cli import batch, reply


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.version_option(package_name="fastparse-llm", prog_name="fastparse")
def main() -> None:
    """Turn messy LLM replies into data."""


for command in (reply.json, reply.tags, reply.think, reply.show, batch.batch):
    main.add_command(command)
