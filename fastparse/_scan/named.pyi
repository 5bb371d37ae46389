from .delimiters import DelimiterTable
from .splitter import Splitter

def extract(
    text: str,
    name: str,
    table: DelimiterTable,
    starts_in_thought: bool,
    include_thoughts: bool,
    closed_only: bool,
    reply: Splitter | None = None,
) -> list[str]: ...
