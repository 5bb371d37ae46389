"""The elements of one name, found with as little reading of other tags as gives the same result.

Earlier markup can bear on such an element in three ways only: by lying around it (a comment, CDATA, or an attribute's
quoted value), by taking a later closer, and by deciding where an unclosed tag ends. So where the first opener of the
name is far down, starts a line and nothing lies around it, the tag stack starts there. If it then meets a stray closer
or leaves a tag unclosed, it starts again from the top. At most two readings: O(n).
"""

from libc.stdint cimport uint8_t, uint16_t, uint32_t

from .content cimport trimmed_inside
from .delimiters cimport DelimiterTable
from .splitter cimport PIECE_ANSWER, Splitter, split
from .tag_stack cimport TagStack, new_tag_stack, read_answer
from .tag_syntax cimport TAG_OPENER, spells_name
from .tag_tree cimport TagTree, build_tree, next_named
from .text cimport (
    NOWHERE, PyUnicode_FindChar, Span, char_at, char_t, checked_length, choose_vector_level, data_of, find, find_pair,
    in_lower_case, length_of, starts_line, trimmed, width_of,
)

choose_vector_level()

cdef enum:
    WORTH_SKIPPING = 1024

cdef struct FirstOpener:
    Py_ssize_t at  # NOWHERE if the text cannot hold such an element
    bint is_clear  # it starts a line, and no comment or CDATA starts before it


cdef FirstOpener first_in(const char_t* s, Py_ssize_t n, str key) noexcept:
    cdef uint32_t first = char_at(key, 0)
    cdef Py_ssize_t at = -1, length = length_of(key)
    cdef bint is_clear = True
    while True:
        if c'a' <= first <= c'z':
            at = find_pair(s, at + 1, n, c'<', first, first & ~32, c'!')
        else:
            at = find(s, at + 1, n, c'<')
        if at + length >= n:
            return FirstOpener(NOWHERE, False)
        if spells_name(s, Span(at + 1, at + 1 + length), key):
            return FirstOpener(at, is_clear and starts_line(s, 0, at))
        is_clear &= s[at + 1] != c'!'


cdef inline FirstOpener first_opener(object text, str key) except *:
    cdef Py_ssize_t n = checked_length(text)
    if not key:
        return FirstOpener(NOWHERE, False)
    if width_of(text) == 1:
        return first_in(<const uint8_t*>data_of(text), n, key)
    if width_of(text) == 2:
        return first_in(<const uint16_t*>data_of(text), n, key)
    return first_in(<const uint32_t*>data_of(text), n, key)


cdef bint could_be_in_value(object text, Py_ssize_t at, uint32_t quote) noexcept:
    if PyUnicode_FindChar(text, quote, at, length_of(text), 1) < 0:
        return False
    at = PyUnicode_FindChar(text, quote, 0, at, -1)
    return at > 0 and char_at(text, max(trimmed(text, 0, at).end - 1, 0)) in (c'=', c'\\')


cdef inline Py_ssize_t start_of_reading(object text, FirstOpener first, Splitter reply) noexcept:
    cdef Py_ssize_t index = 0, top = 0
    if reply is not None:
        while index < reply.count and reply.pieces[index].kind != PIECE_ANSWER:
            top = reply.pieces[index].end
            index += 1
    if first.at - top < WORTH_SKIPPING or not first.is_clear:
        return 0
    return 0 if could_be_in_value(text, first.at, c'"') or could_be_in_value(text, first.at, c"'") else first.at


cdef inline bint stands_alone(TagStack stack) noexcept:
    for index in range(stack.count):
        if stack.marks[index].tag.kind == TAG_OPENER and stack.marks[index].closer == NOWHERE:
            return False
    return not stack.has_stray_closer


cdef TagTree tree_with(object text, str key, Py_ssize_t start, Splitter reply):
    """A tree that holds every element of this name: in the answer, or without `reply` in the whole text."""
    cdef TagStack stack = new_tag_stack()
    cdef Py_ssize_t end = length_of(text)
    stack.wanted, stack.position = key, start
    if reply is None:
        stack.advance(text, end, True)
    else:
        end = read_answer(stack, reply)
    if start and not stands_alone(stack):
        return tree_with(text, key, 0, reply)
    return build_tree(stack, Span(0, stack.count), end)


cdef list inner_spans(object text, str key, DelimiterTable table, bint starts_in_thought):
    cdef FirstOpener first = first_opener(text, key)
    if first.at == NOWHERE:
        return []
    cdef Splitter reply = split(text, table, starts_in_thought)
    cdef TagTree tree = tree_with(text, key, start_of_reading(text, first, reply), reply)
    return [(tree.elements[index].inner.start, tree.elements[index].inner.end) for index in range(tree.count)
            if next_named(tree, index, index + 1, key) == index]


def extract(text, name, DelimiterTable table not None, bint starts_in_thought, bint include_thoughts, bint closed_only,
            Splitter reply=None):
    """`reply` is the text already split, if the caller has it."""
    cdef str key = in_lower_case(name)
    cdef list found = []
    cdef FirstOpener first = first_opener(text, key)
    if first.at == NOWHERE:
        return found
    if include_thoughts or (table.tag_initials >> char_at(key, 0) % 64 & 1 and key in table.tag_names):
        reply = None
    elif reply is None:
        reply = split(text, table, starts_in_thought)
    cdef TagTree tree = tree_with(text, key, start_of_reading(text, first, reply), reply)
    cdef Py_ssize_t index = next_named(tree, 0, tree.count, key)
    while index < tree.count:
        if tree.elements[index].closed or not closed_only:
            found.append(trimmed_inside(tree, index))
        index = next_named(tree, index + 1, tree.count, key)
    return found
