from collections.abc import Collection, Sequence
from typing import final

@final
class FlatRecord:
    @property
    def id(self) -> str | int | None: ...
    @property
    def text(self) -> str: ...

@final
class FlatReader:
    def __init__(
        self,
        text_keys: Collection[str],
        id_keys: Sequence[str],
        telling_keys: Collection[str],
        telling_words: tuple[str, ...] = (),
    ) -> None: ...
