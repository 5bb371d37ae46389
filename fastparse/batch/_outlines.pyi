from collections.abc import Callable, Collection
from typing import final

from fastparse.batch.plans import Plan

STRING_MARK: bytes
OTHER_MARKS: bytes

@final
class Hole:
    def __init__(self, number: int, is_stripped: bool = False) -> None: ...
    @property
    def number(self) -> int: ...
    @property
    def is_stripped(self) -> bool: ...

@final
class Outline: ...

@final
class OutlineReader:
    def __init__(
        self,
        plan_for: Callable[[bytes], Plan | None],
        *,
        keys: Collection[str],
        top_keys: Collection[str],
        compared_keys: Collection[str],
        telling_words: Collection[str],
    ) -> None: ...
