from typing import Any, final

from .candidate import Candidate
from .delimiters import DelimiterTable
from .splitter import Splitter

@final
class Finder: ...

def candidates_of(
    text: str,
    table: DelimiterTable,
    starts_in_thought: bool,
    wants_list: bool,
    repair: bool,
    reply: Splitter | None = None,
) -> list[Candidate]: ...
def sole_answer(text: str, table: DelimiterTable, as_match: bool) -> Any: ...
