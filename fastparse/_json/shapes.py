"""What `type` asks for: which brackets can open it, and whether a value fits."""

import sys
import types
import typing
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from .._scan.candidate import JsonMatch


class Misfit(NamedTuple):
    """Why a value is not of the type."""

    reason: str
    cause: Exception | None = None


class Shape(NamedTuple):
    name: str
    openers: str
    fit: Callable[[JsonMatch], JsonMatch | Misfit]
    wants_list: bool = False
    wants_scalar: bool = False


def _fit_dict(match: JsonMatch) -> JsonMatch | Misfit:
    value = match.value
    if isinstance(value, dict):
        return match
    if len(value) != 1 or not isinstance(value[0], dict):
        return Misfit("it is an array")
    text = match.text
    start, end = text.index("{"), text.rindex("}") + 1
    span = match.span if match.repairs or match.truncated else (match.span[0] + start, match.span[0] + end)
    return JsonMatch(value[0], text[start:end], span, match.repairs, match.truncated)


def _fit_list(match: JsonMatch) -> JsonMatch | Misfit:
    if not isinstance(match.value, list):
        return Misfit("it is an object")
    return match


_DICT = Shape("dict", "{", _fit_dict)
_LIST = Shape("list", "[", _fit_list, wants_list=True)


def _for_pydantic(wanted: Any, within: tuple[Any, ...] = ()) -> Any:
    """Before Python 3.12 pydantic accepts only the `TypedDict` of typing_extensions, so rebuild those of typing."""
    import typing_extensions

    if typing.is_typeddict(wanted) and wanted not in within:
        hints = typing.get_type_hints(wanted, include_extras=True)
        marks: Any = (typing.NotRequired, typing.Required)
        fields = {
            key: marks[key in wanted.__required_keys__][_for_pydantic(hint, (*within, wanted))]
            for key, hint in hints.items()
        }
        return typing_extensions.TypedDict(wanted.__name__, fields)  # type: ignore[operator]
    arguments = tuple(_for_pydantic(argument, within) for argument in typing.get_args(wanted))
    if arguments == typing.get_args(wanted):
        return wanted
    origin: Any = typing.get_origin(wanted)
    return (typing.Union if origin is types.UnionType else origin)[arguments if arguments[1:] else arguments[0]]


def _json_types(schema: dict[str, Any], definitions: dict[str, Any]) -> Iterator[str]:
    if "$ref" in schema:
        schema = definitions.pop(schema["$ref"].rpartition("/")[2], {"anyOf": []})
    options = schema.get("anyOf", schema.get("oneOf"))
    if options is None:
        yield schema.get("type", "string" if "enum" in schema else "any")
    for option in options or ():
        yield from _json_types(option, definitions)


def _validated(wanted: Any) -> Shape:
    name = wanted.__name__ if isinstance(wanted, type) else str(wanted)
    try:
        import pydantic
    except ImportError as error:
        raise ImportError(f"type={name} needs pydantic: pip install 'fastparse-llm[pydantic]'") from error
    adapter = pydantic.TypeAdapter(_for_pydantic(wanted) if sys.version_info < (3, 12) else wanted)

    def fit(match: JsonMatch) -> JsonMatch | Misfit:
        text = match.text
        try:
            value = adapter.validate_json(text)
        except pydantic.ValidationError as error:
            faults = (f"{'.'.join(map(str, fault['loc'])) or 'value'}: {fault['msg']}" for fault in error.errors()[:5])
            return Misfit("; ".join(faults), error)
        return JsonMatch(value, text, match.span, match.repairs, match.truncated)

    try:
        schema = adapter.json_schema()
    except pydantic.PydanticInvalidForJsonSchema:
        schema = {}
    kinds = set(_json_types(schema, schema.get("$defs", {})))
    openers = "{[" if "any" in kinds else "{" * ("object" in kinds) + "[" * ("array" in kinds)
    return Shape(name, openers, fit, "array" in kinds, bool(kinds - {"object", "array", "any"}))


def shape_of(wanted: Any) -> Shape:
    return _DICT if wanted is dict else _LIST if wanted is list else _validated(wanted)
