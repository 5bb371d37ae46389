"""Values that echo something else: the schema or template of the prompt, or a part of another value."""

import re
from collections.abc import Hashable, Iterator
from typing import Any

TYPE_NAMES = frozenset({"string", "str", "number", "integer", "int", "float", "boolean", "bool", "array", "object"})
_SCHEMA_WORDS = frozenset({"type", "$ref", "anyOf", "oneOf", "allOf", "enum", "const"})
_PLACEHOLDERS = (
    r"<[^<>]+>|\[[^\[\]]+\]|\{[^{}]+\}|（[^（）]+）",  # a description in brackets
    r"[^.…]{0,40}(?:\.\.\.|…)|_{2,}|\?+",  # a blank
    r"your[ _].*|.*[ _]here",
    r"\w+(?: ?\| ?\w+)+",  # the choices
)
_PLACEHOLDER = "(?is)" + "|".join(_PLACEHOLDERS)


def _leaves(value: Any) -> Iterator[Any]:
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, dict | list):
            pending.extend(value.values() if isinstance(value, dict) else value)
        else:
            yield value


def is_schema(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    if "$schema" in value or (value.get("type") == "array" and isinstance(value.get("items"), dict)):
        return True
    fields = value.get("properties")
    if not isinstance(fields, dict) or not fields:
        return False
    return all(isinstance(field, dict) and not _SCHEMA_WORDS.isdisjoint(field) for field in fields.values())


def is_template(value: Any) -> bool:
    """Every string is a placeholder, and nothing else holds data."""
    leaves = [leaf for leaf in _leaves(value) if leaf]
    return bool(leaves) and all(
        isinstance(leaf, str) and (leaf.lower() in TYPE_NAMES or re.fullmatch(_PLACEHOLDER, leaf)) for leaf in leaves
    )


def echoes_prompt(value: Any) -> bool:
    return is_schema(value) or is_template(value)


def field_names(value: Any) -> frozenset[str]:
    """The keys of an object, of an array's first object, or that a schema describes."""
    if is_schema(value):
        return frozenset(value.get("properties", ()))
    first = value[0] if isinstance(value, list) and value else value
    return frozenset(first) if isinstance(first, dict) else frozenset()


class Identities:
    """Numbers values so that equal ones get the same number, and remembers which lie inside another. Linear."""

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}
        self.nested: set[int] = set()

    def of(self, value: Any) -> int:
        key: Any = (type(value), repr(value) if isinstance(value, int | float) else value)
        if isinstance(value, dict | list):
            inside = list(map(self.of, value.values() if isinstance(value, dict) else value))
            self.nested.update(inside)
            key = frozenset(zip(value, inside, strict=True)) if isinstance(value, dict) else (list, *inside)
        return self._numbers.setdefault(key, len(self._numbers))
