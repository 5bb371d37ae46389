"""Reasoning versus answer."""

from ._delimiters import DEFAULT_TABLE, table_for
from ._hints import Delimiters
from ._scan.think_answer import ThinkAnswer, think_answer


def extract_think_answer(
    text: str, /, *, delimiters: Delimiters | None = None, starts_in_thought: bool = False
) -> ThinkAnswer:
    """Split a reply into its thoughts and its answer.

    `delimiters` replaces the known ones with (opener, closer) pairs. `starts_in_thought` says that the prompt
    already held the opener.
    """
    return think_answer(text, DEFAULT_TABLE if delimiters is None else table_for(delimiters), starts_in_thought)
