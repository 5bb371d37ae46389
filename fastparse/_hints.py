"""Names for annotations. The core imports this only for a type checker, since typing is slow to load."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Literal, TypeAlias, TypeVar

__all__ = ["Any", "ClassVar", "Delimiters", "Pick", "T"]

T = TypeVar("T")
Delimiters: TypeAlias = Iterable[Sequence[str]]
Pick: TypeAlias = Literal["first", "last", "largest"]
