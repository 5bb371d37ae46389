from collections.abc import Callable
from typing import Any, final

from fastparse.batch._encode import RowEncoder
from fastparse.batch._outlines import Outliner
from fastparse.batch.options import Options
from fastparse.batch.readers import Records
from fastparse.batch.summary import Summary

@final
class Origin:
    def __init__(self, file: str | None, lines_before: Callable[[], int] | None = None) -> None: ...

@final
class RowMaker:
    def __init__(self, options: Options, outliner: Outliner | None = None) -> None: ...
    def make(self, origin: Origin, records: Records) -> list[list[Any]]: ...
    def encode(self, origin: Origin, records: Records, encoder: RowEncoder) -> None: ...
    def summary(self) -> Summary: ...
