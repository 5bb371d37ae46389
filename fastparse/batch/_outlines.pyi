from collections.abc import Callable, Collection
from typing import Any, final

@final
class Hole:
    def __init__(self, number: int, is_stripped: bool = False) -> None: ...

@final
class Plan:
    def __init__(self, id: Any, kept: tuple[Any, ...], replies: tuple[tuple[Any, Any, bool], ...]) -> None: ...

@final
class PlannedRecord: ...

@final
class Outliner:
    def __init__(
        self,
        plan_for: Callable[[bytes], Plan | None],
        *,
        keys: Collection[str],
        followed_keys: Collection[str],
        compared_keys: Collection[str],
        words: Collection[str],
        as_word: Callable[[str], str],
        telling_words: Collection[str],
    ) -> None: ...
