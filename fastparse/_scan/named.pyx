"""The elements of one name, found with as little reading of other tags as gives the same result.

Earlier markup can bear on such an element in three ways only: by lying around it (a comment, CDATA, or an attribute's
quoted value), by taking a later closer, and by deciding where an unclosed tag ends. So where the first opener of the
name is far down, starts a line and nothing lies around it, the tag stack starts there. If it then meets a stray closer
or leaves a tag unclosed, it starts again from the top. At most two readings: O(n).
"""

from libc.stdint cimport uint8_t, uint16_t, uint32_t

from .content cimport trimmed_inside
from .delimiters cimport DelimiterTable
from .splitter cimport PIECE_ANSWER, Splitter, split_if_needed
from .tag_stack cimport TagStack, new_tag_stack, read_answer
from .tag_syntax cimport TAG_OPENER, Key, key_of, spells_name
from .tag_tree cimport TagTree, build_tree, next_named
from .text cimport (
    NOWHERE, PyUnicode_FindChar, Span, char_t, checked_length, choose_vector_level, data_of, find, find_pair,
    in_lower_case, length_of, skip_space_back, starts_line, width_of,
)

choose_vector_level()

cdef enum:
    WORTH_SKIPPING = 1024

cdef struct FirstOpener:
    Py_ssize_t at  # NOWHERE if the text cannot hold such an element
    bint is_clear  # no comment or CDATA starts before it


cdef inline FirstOpener first_opener(const char_t* s, Py_ssize_t n, const Key* key) noexcept:
    cdef uint32_t first = key.head & 0xFF
    cdef Py_ssize_t at = -1
    cdef bint is_clear = True
    while True:
        if c'a' <= first <= c'z':
            at = find_pair(s, at + 1, n, c'<', first, first & ~32, c'!')
        else:
            at = find(s, at + 1, n, c'<')
        if at + key.length >= n:
            return FirstOpener(NOWHERE, False)
        if spells_name(s, Span(at + 1, at + 1 + key.length), key, n):
            return FirstOpener(at, is_clear)
        is_clear &= s[at + 1] != c'!'


cdef bint could_be_in_value(object text, const char_t* s, Py_ssize_t at, uint32_t quote) noexcept:
    if find(s, at, length_of(text), quote) == length_of(text):
        return False
    at = PyUnicode_FindChar(text, quote, 0, at, -1)
    return at > 0 and s[max(skip_space_back(s, 0, at) - 1, 0)] in (c'=', c'\\')


cdef inline Py_ssize_t start_of_reading(object text, const char_t* s, FirstOpener first, Splitter reply) noexcept:
    cdef Py_ssize_t index = 0, top = 0
    if reply is not None:
        while index < reply.count and reply.pieces[index].kind != PIECE_ANSWER:
            top = reply.pieces[index].end
            index += 1
    if first.at - top < WORTH_SKIPPING or not first.is_clear or not starts_line(s, 0, first.at):
        return 0
    return 0 if could_be_in_value(text, s, first.at, c'"') or could_be_in_value(text, s, first.at, c"'") else first.at


cdef inline bint stands_alone(TagStack stack) noexcept:
    for index in range(stack.count):
        if stack.marks[index].tag.kind == TAG_OPENER and stack.marks[index].closer == NOWHERE:
            return False
    return not stack.has_stray_closer


cdef TagTree tree_with(object text, const Key* key, Py_ssize_t start, Splitter reply):
    """A tree that holds every element of this name: in the answer, or without `reply` in the whole text."""
    cdef TagStack stack = new_tag_stack()
    cdef Py_ssize_t end = length_of(text)
    stack.wanted, stack.position = key[0], start
    if reply is None:
        stack.advance(text, end, True)
    else:
        end = read_answer(stack, reply)
    if start and not stands_alone(stack):
        return tree_with(text, key, 0, reply)
    return build_tree(stack, Span(0, stack.count), end)


cdef inline TagTree tree_in(object text, const char_t* s, const Key* key, DelimiterTable table, bint starts_in_thought,
                            Splitter reply):
    cdef FirstOpener first = first_opener(s, length_of(text), key)
    if first.at == NOWHERE:
        return None
    if reply is None and table is not None:
        reply = split_if_needed(text, s, table, starts_in_thought, 0)
    return tree_with(text, key, start_of_reading(text, s, first, reply), reply)


cdef TagTree tree_for(object text, const Key* key, DelimiterTable table, bint starts_in_thought, Splitter reply):
    """None if there is no such element. Without `table` and `reply`, the thoughts are read too."""
    if not (checked_length(text) and key.length):
        return None
    if width_of(text) == 1:
        return tree_in(text, <const uint8_t*>data_of(text), key, table, starts_in_thought, reply)
    if width_of(text) == 2:
        return tree_in(text, <const uint16_t*>data_of(text), key, table, starts_in_thought, reply)
    return tree_in(text, <const uint32_t*>data_of(text), key, table, starts_in_thought, reply)


cdef list inner_spans(object text, str lower_case, DelimiterTable table, bint starts_in_thought):
    cdef Key key = key_of(lower_case)
    cdef TagTree tree = tree_for(text, &key, table, starts_in_thought, None)
    return [(tree.elements[index].inner.start, tree.elements[index].inner.end)
            for index in range(0 if tree is None else tree.count) if next_named(tree, index, index + 1, &key) == index]


def extract(text, name, DelimiterTable table not None, bint starts_in_thought, bint include_thoughts, bint closed_only,
            Splitter reply=None):
    """`reply` is the text already split, if the caller has it."""
    cdef str lower_case = in_lower_case(name)
    cdef Key key = key_of(lower_case)
    cdef list found = []
    if include_thoughts or (table.tag_initials >> key.head % 64 & 1 and lower_case in table.tag_names):
        table = reply = None
    cdef TagTree tree = tree_for(text, &key, table, starts_in_thought, reply)
    if tree is None:
        return found
    cdef Py_ssize_t index = next_named(tree, 0, tree.count, &key)
    while index < tree.count:
        if tree.elements[index].closed or not closed_only:
            found.append(trimmed_inside(tree, index))
        index = next_named(tree, index + 1, tree.count, &key)
    return found
