"""A whole reply, parsed as far as it is read."""

from ._hints import Any, Delimiters, Pick
from ._json.readings import options_for
from ._response import Response


def parse(
    text: str,
    /,
    *,
    delimiters: Delimiters | None = None,
    starts_in_thought: bool = False,
    type: Any = None,
    repair: bool = True,
    partial: bool = False,
    pick: Pick | None = None,
) -> Response:
    """Parse a whole reply. The last four options are those of `parse_json`, and shape `Response.json`."""
    return Response(text, options_for(delimiters, starts_in_thought, type, repair, partial, pick))
