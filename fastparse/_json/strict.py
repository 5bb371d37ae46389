"""The literal layer of JSON extraction: the whole text, judged by validity alone."""

from .._scan.strict import valid_values


def extract_all_jsons(text: str | None, /) -> list[str]:
    """Every outermost strictly valid object or array, verbatim and in order."""
    return [] if text is None else valid_values(text, 0, False)


def extract_json(text: str | None, /, *, start: int | None = None) -> str | None:
    """The largest valid object or array (the earliest on a tie), or the first that opens at or after `start`."""
    if start is not None and start < 0:
        raise ValueError(f"start must not be negative, but is {start}")
    if text is None:
        return None
    values = valid_values(text, min(start, len(text)) if start else 0, start is not None)
    if len(values) > 1:
        return max(values, key=len)
    return values[0] if values else None
