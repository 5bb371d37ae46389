"""Names for the core's annotations. typing is slow to load, so at run time plainer types stand in for its own."""

from collections.abc import Iterable, Sequence

__all__ = ["Any", "Delimiters", "Pick"]

Delimiters = Iterable[Sequence[str]]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Literal

    Pick = Literal["first", "last", "largest"]
else:
    Any, Pick = object, str
