"""Sends the elements of one name as they arrive, so that their texts join to what `extract_tags` gives.

Text is sent while it belongs to the element however the reply goes on. At a mark that could end the element if it is
never closed, the follower waits. When the element or its parent closes, the tree builder has the last word.
"""

cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t

from .._scan.content cimport trimmed_inside
from .._scan.quoting cimport restart_fences
from .._scan.tag_stack cimport Mark, TagStack
from .._scan.tag_syntax cimport (
    TAG_BREAK, TAG_CLOSER, TAG_EMPTY, TAG_OPENER, TAG_THOUGHTS, attributes_of, is_named, key_of,
)
from .._scan.tag_tree cimport Element, TagTree, build_tree, opens_for_sure
from .._scan.text cimport NOWHERE, Span, data_of, in_lower_case, substring, trimmed, width_of
from .events cimport new_event


cdef bint is_sure(TagFollower self, TagStack stack, Py_ssize_t n) noexcept:
    if width_of(stack.text) == 1:
        return opens_for_sure(stack, self.opener, &self.fences, <const uint8_t*>data_of(stack.text), n)
    if width_of(stack.text) == 2:
        return opens_for_sure(stack, self.opener, &self.fences, <const uint16_t*>data_of(stack.text), n)
    return opens_for_sure(stack, self.opener, &self.fences, <const uint32_t*>data_of(stack.text), n)


cdef inline int start(TagFollower self, list events, dict attrs) except -1:
    self.is_started = True
    events.append(new_event("tag_start", "", self.name, attrs))
    return 0


cdef int send_up_to(TagFollower self, list events, TagStack stack, Py_ssize_t end, Py_ssize_t n) except -1:
    cdef Span fresh
    cdef Mark* opener = &stack.marks[self.opener]
    if self.is_held or end <= self.read_to:
        return 0
    fresh = trimmed(stack.text, self.read_to, end)
    if fresh.start < fresh.end:
        if not self.is_started:
            if not is_sure(self, stack, n):
                self.is_held = True
                return 0
            start(self, events, attributes_of(stack.text, opener.tag.name, opener.tag.end))
            self.white_space, self.read_to = [], fresh.start
        part = "".join(self.white_space) + substring(stack.text, self.read_to, fresh.end)
        events.append(new_event("tag_text", part, self.name))
        self.sent += len(part)
        self.white_space, self.read_to = [], fresh.end
    if self.is_started and self.read_to < end:
        self.white_space.append(substring(stack.text, self.read_to, end))
    self.read_to = end
    return 0


cdef int settle(TagFollower self, list events, TagStack stack, Span marks, Py_ssize_t n) except -1:
    """Send what is left of every such element from the followed one to the end of the marks."""
    cdef TagTree tree = build_tree(stack, marks, n)
    cdef Element* element
    for index in range(tree.count):
        element = &tree.elements[index]
        if element.kind != TAG_OPENER or element.span.start < stack.marks[self.opener].tag.start or (
                not is_named(stack.text, element.name, &self.key)):
            continue
        if not self.is_started:
            start(self, events, attributes_of(stack.text, element.name, element.inner.start))
        rest = trimmed_inside(tree, index)[self.sent:]
        if rest:
            events.append(new_event("tag_text", rest, self.name))
        events.append(new_event("tag_end", "", self.name))
        self.is_started, self.sent = False, 0
    self.opener = NOWHERE
    return 0


@cython.final
@cython.no_gc
cdef class TagFollower:
    def __cinit__(self, name):
        self.name, self.lower_case, self.opener = name, in_lower_case(name), NOWHERE
        self.key = key_of(self.lower_case)
        restart_fences(&self.fences, 0)

    cdef int follow(self, list events, TagStack stack, Py_ssize_t n, bint final) except -1:
        cdef Mark* mark
        while self.cursor < stack.count:
            mark = &stack.marks[self.cursor]
            self.cursor += 1
            if self.opener == NOWHERE:
                if mark.tag.kind in (TAG_OPENER, TAG_EMPTY) and is_named(stack.text, mark.tag.name, &self.key):
                    self.opener, self.read_to, self.is_held = self.cursor - 1, mark.tag.end, False
                    if mark.tag.kind == TAG_EMPTY:
                        settle(self, events, stack, Span(self.opener, self.cursor), n)
            elif mark.tag.kind == TAG_CLOSER and mark.below <= self.opener:
                settle(self, events, stack, Span(mark.below, self.cursor), n)
            elif mark.tag.kind == TAG_THOUGHTS:
                send_up_to(self, events, stack, mark.tag.start, n)
                self.read_to = mark.tag.end
            elif mark.tag.kind == TAG_BREAK or 0 <= mark.namesake <= self.opener:
                send_up_to(self, events, stack, mark.tag.start, n)
                self.is_held = True
        if self.opener == NOWHERE:
            return 0
        if final:
            return settle(self, events, stack, Span(0, stack.count), n)
        return send_up_to(self, events, stack, stack.position, n)
