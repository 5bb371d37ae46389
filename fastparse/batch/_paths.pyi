from typing import Any, NamedTuple, final

class KeyUse(NamedTuple):
    key: str
    values: tuple[str | bool, ...] | None
    is_on_top: bool
    is_last: bool

@final
class Paths:
    def __init__(self, *paths: str) -> None: ...
    def __call__(self, record: object) -> list[Any]: ...
    def places(self, record: object) -> list[tuple[Any, tuple[dict[str, Any], ...], bool]]: ...
    def key_uses(self) -> list[KeyUse]: ...
