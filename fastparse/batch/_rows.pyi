from typing import Any, final

from fastparse.batch.options import Options
from fastparse.batch.summary import Summary

@final
class RowMaker:
    def __init__(self, options: Options) -> None: ...
    def make(self, file: str | None, records: list[tuple[int, Any]]) -> list[list[Any]]: ...
    def summary(self) -> Summary: ...
