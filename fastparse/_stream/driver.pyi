from collections.abc import Callable
from typing import Any

from typing_extensions import disjoint_base

from .._scan.delimiters import DelimiterTable
from .events import Event

@disjoint_base
class Driver:
    def __init__(
        self,
        table: DelimiterTable,
        starts_in_thought: bool,
        names: tuple[str, ...],
        gives_way: Callable[[Any, bool, str, int, int], bool],
        wants_list: bool,
    ) -> None: ...
    def feed(self, chunk: str, /) -> list[Event]: ...
    @property
    def json(self) -> Any: ...
    @property
    def json_revision(self) -> int: ...
    def snapshot(self) -> Any: ...
    def _end(self) -> list[Event]: ...
    def _text(self) -> str: ...
    def _settle_json(self, final_value: Callable[[], Any]) -> None: ...
