"""Values that echo something else: the schema or template of the prompt, or a part of another value. All O(n)."""

cimport cython

import re
from functools import cache

cdef frozenset SCHEMA_WORDS = frozenset({"type", "$ref", "anyOf", "oneOf", "allOf", "enum", "const"})
cdef str BLANKS = r"string|str|number|integer|int|float|boolean|bool|array|object|<[^<>]+>|\.\.\.|…|_{2,}"
cdef tuple OTHER_PLACEHOLDERS = (
    r"\[\w++ [^\[\]]+\]|\{[\w ]+\}|（[^（）]+）",  # a description in brackets
    r"your[ _]\w++(?:[ _]here)?|(?:insert|your) .* here|.* goes here|\w+_here",
    r"\w++(?: ?\| ?\w++)+",  # the choices
)


@cache
def _matcher(bint only_blanks):
    patterns = (BLANKS,) if only_blanks else (BLANKS, *OTHER_PLACEHOLDERS)
    return re.compile("|".join(patterns), re.ASCII | re.IGNORECASE).fullmatch


cdef enum:
    LONGEST_PLACEHOLDER = 200

cdef enum Filling:  # the fullest part decides for the whole
    FILLING_NONE
    FILLING_PLACEHOLDERS
    FILLING_DATA


cdef Filling filling_of(object value, object stands_for_data) except *:
    cdef Filling filling = FILLING_NONE
    if isinstance(value, (dict, list)):
        for item in (value.values() if isinstance(value, dict) else value):
            filling = max(filling, filling_of(item, stands_for_data))
            if filling == FILLING_DATA:
                break
        return filling
    if not value:
        return FILLING_NONE
    if isinstance(value, str) and len(value) <= LONGEST_PLACEHOLDER and stands_for_data(value):
        return FILLING_PLACEHOLDERS
    return FILLING_DATA


cdef bint is_schema(object value) except -1:
    if not isinstance(value, dict):
        return False
    cdef dict schema = value
    if "$schema" in schema or (schema.get("type") == "array" and isinstance(schema.get("items"), dict)):
        return True
    fields = schema.get("properties")
    if not isinstance(fields, dict) or not fields:
        return False
    return all([isinstance(field, dict) and not SCHEMA_WORDS.isdisjoint(field) for field in fields.values()])


cpdef bint echoes_prompt(object value) except -1:
    """A JSON schema, or a template: every string is a placeholder, and nothing else holds data."""
    return is_schema(value) or filling_of(value, _matcher(False)) == FILLING_PLACEHOLDERS


cdef bint is_blank_form(object value) except -1:
    """A template whose placeholders could hardly be data."""
    return not is_schema(value) and filling_of(value, _matcher(True)) == FILLING_PLACEHOLDERS


cdef frozenset field_names(object value):
    """The keys of an object, or of an array's first object."""
    if isinstance(value, list) and value:
        value = value[0]
    return frozenset(value) if isinstance(value, dict) else frozenset()


@cython.final
cdef class Identities:
    """Gives equal values the same identity, and remembers which lie inside another."""

    def __cinit__(self):
        self.numbers, self.nested = {}, set()

    cdef object of(self, object value):
        if isinstance(value, str):
            return value
        if not isinstance(value, (dict, list)):
            return (repr(value),)  # 1, 1.0 and true are different answers
        if isinstance(value, dict):
            key = frozenset([(name, self.of_inner(item)) for name, item in (<dict>value).items()])
        else:
            key = tuple([self.of_inner(item) for item in <list>value])
        return self.numbers.setdefault(key, len(self.numbers))

    cdef object of_inner(self, object value):
        identity = self.of(value)
        if isinstance(identity, int):
            self.nested.add(identity)
        return identity
