"""Paths into a decoded record, for the table of shapes, `--text-field` and `--keep`.

    a.b          a key of an object, then a key of its value
    a|b          the first of two keys that holds something
    a[0]  a.0    an item of a list; a[-1] is the last
    a[]          every item
    a[k=x|y]     the items (or the object itself) whose key `k` is one of these; `k!=x` for the others;
                 `true` and `null` are JSON's, and a missing key is null

A null, or a step that does not apply, selects nothing. The empty path selects the record.
"""

cimport cython

import re
from collections import namedtuple

KeyUse = namedtuple("KeyUse", ["key", "values", "is_on_top", "is_last"])

cdef dict LITERALS = {"true": True, "null": None}

cdef enum Action:
    ACTION_KEY
    ACTION_EACH
    ACTION_KEEP
    ACTION_DROP


@cython.internal
cdef class Step:
    cdef Action action
    cdef tuple keys
    cdef object position  # of a list item, where the key is a number
    cdef tuple values
    cdef Step following

    def __init__(self, str word, Step following):
        self.following = following
        key, equals, values = word.strip("[]").partition("=")
        if equals and word.startswith("["):
            self.action = ACTION_DROP if key.endswith("!") else ACTION_KEEP
            self.values = tuple([LITERALS.get(value, value) for value in values.split("|")])
            key = key.removesuffix("!")
        else:
            self.action = ACTION_KEY if key else ACTION_EACH
            self.position = int(key) if re.fullmatch(r"-?[0-9]+", key) else None
        self.keys = tuple(key.split("|"))


cdef object child(object node, Step step):
    cdef object found = None
    if isinstance(node, dict):
        for key in step.keys:
            value = (<dict>node).get(key)
            if value:
                return value
            if found is None:
                found = value
    elif step.position is not None and isinstance(node, list) and -len(node) <= step.position < len(node):
        return node[step.position % len(node)]
    return found


cdef int walk(object node, Step step, list found) except -1:
    if node is None:
        return 0
    if step is None:
        found.append(node)
    elif step.action == ACTION_KEY:
        walk(child(node, step), step.following, found)
    elif isinstance(node, list):
        for item in <list>node:
            if step.action == ACTION_EACH or passes(item, step):
                walk(item, step.following, found)
    elif step.action != ACTION_EACH and passes(node, step):
        walk(node, step.following, found)
    return 0


cdef int trace(object node, Step step, tuple holders, list found) except -1:
    if step is None:
        found.append((node, holders, True))
    elif step.action == ACTION_KEY:
        value = child(node, step)
        is_null = isinstance(node, dict) and not node.keys().isdisjoint(step.keys)
        if isinstance(node, dict):
            holders += (node,)
        if value is None and not (is_null and step.following is None):
            found.append((None, holders, False))
        else:
            trace(value, step.following, holders, found)
    elif isinstance(node, list):
        for item in <list>node:
            if step.action == ACTION_EACH or passes(item, step):
                trace(item, step.following, holders, found)
    elif step.action != ACTION_EACH and passes(node, step):
        trace(node, step.following, holders, found)
    return 0


cdef bint passes(object node, Step step) except -1:
    return isinstance(node, dict) and (child(node, step) in step.values) == (step.action == ACTION_KEEP)


@cython.final
cdef class Paths:
    """One or more paths. Calling it gives all that they select from a record, path by path."""

    cdef list first_steps

    def __init__(self, *paths):
        self.first_steps = []
        for path in paths:
            step = None
            for word in reversed(re.findall(r"\[[^\]]*\]|[^.\[]+", path)):
                step = Step(word, step)
            self.first_steps.append(step)

    def __call__(self, record):
        cdef list found = []
        for step in self.first_steps:
            walk(record, <Step>step, found)
        return found

    def places(self, record):
        """Where each branch ends: its value or None, the objects around it from the outside in, and if it exists."""
        cdef list found = []
        for step in self.first_steps:
            trace(record, <Step>step, (), found)
        return found

    def key_uses(self):
        """Each key that is looked up: where in its path, and in a filter, what it is compared with besides null."""
        cdef Step step
        cdef list uses = []
        for step in self.first_steps:
            is_on_top = True
            while step is not None:
                values = step.values and tuple([value for value in step.values if value is not None])
                uses += [KeyUse(key, values, is_on_top, step.following is None) for key in step.keys]
                is_on_top &= step.action != ACTION_KEY
                step = step.following
        return uses
