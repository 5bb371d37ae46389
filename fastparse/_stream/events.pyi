from typing import Literal, TypeAlias, final

_Kind: TypeAlias = Literal["thought", "answer", "reclassify", "tag_start", "tag_text", "tag_end"]

@final
class Event:
    def __init__(
        self, kind: _Kind, text: str = "", name: str | None = None, attrs: dict[str, str] | None = None
    ) -> None: ...
    @property
    def kind(self) -> _Kind: ...
    @property
    def text(self) -> str: ...
    @property
    def name(self) -> str | None: ...
    @property
    def attrs(self) -> dict[str, str] | None: ...
