from collections.abc import Sequence
from typing import Self, final

@final
class DelimiterTable:
    def __new__(cls, dialects: Sequence[tuple[tuple[str, ...], ...]]) -> Self: ...
    @property
    def tag_names(self) -> frozenset[str]: ...
