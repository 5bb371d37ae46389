"""The elements of one name, found with as little reading of other tags as gives the same result.

Earlier markup can bear on such an element in three ways only: by lying around it (a comment, CDATA, or an attribute's
quoted value), by taking a later closer, and by deciding where an unclosed tag ends. So where the first opener of the
name starts a line and nothing lies around it, reading can start there:

- If the next tag is its closer and the name does not come again, there is nothing to pair.
- Otherwise the tag stack starts there, if that is far down. If it then meets a stray closer or leaves a tag unclosed,
  it starts again from the top.

At most three readings: O(n).
"""

from libc.stdint cimport uint8_t, uint16_t, uint32_t

from .content cimport trimmed_inside
from .delimiters cimport DelimiterTable
from .prefilter cimport locate_tag, starts_structure
from .quoting cimport Quotes, is_quoted, restart_quotes
from .slicing cimport slice_of
from .splitter cimport Splitter, only_answer, split_if_needed
from .tag_stack cimport TagStack, new_tag_stack, read_answer
from .tag_syntax cimport TAG_CLOSER, TAG_OPENER, Key, Tag, key_of, read_tag, spells_name
from .tag_tree cimport TagTree, build_tree, next_named
from .text cimport (
    NOWHERE, PyUnicode_FindChar, Span, char_t, checked_length, choose_vector_level, data_of, find, find_either,
    find_pair, in_lower_case, length_of, skip_space_back, starts_line, trimmed_in, width_of,
)

choose_vector_level()

cdef enum:
    WORTH_SKIPPING = 1024

cdef enum Yield:
    EVERY_TEXT
    CLOSED_TEXT
    EVERY_SPAN

cdef struct FirstOpener:
    Py_ssize_t at  # NOWHERE if the text cannot hold such an element
    bint is_clear  # no comment or CDATA starts before it


cdef inline FirstOpener first_opener(const char_t* s, Py_ssize_t at, Py_ssize_t n, const Key* key) noexcept:
    cdef uint32_t first = key.head & 0xFF
    cdef bint is_clear = True
    while at + key.length < n:
        if c'a' <= first <= c'z':
            at = find_pair(s, at, n, c'<', first, first & ~32, c'!')
        else:
            at = find(s, at, n, c'<')
        if at + key.length < n:
            if spells_name(s, Span(at + 1, at + 1 + key.length), key, n):
                return FirstOpener(at, is_clear)
            is_clear &= s[at + 1] != c'!'
            at += 1
    return FirstOpener(NOWHERE, False)


cdef bint could_be_in_value(object text, const char_t* s, Py_ssize_t at, uint32_t quote) noexcept:
    if find(s, at, length_of(text), quote) == length_of(text):
        return False
    at = PyUnicode_FindChar(text, quote, 0, at, -1)
    return at > 0 and s[max(skip_space_back(s, 0, at) - 1, 0)] in (c'=', c'\\')


cdef inline bint reading_can_start(object text, const char_t* s, FirstOpener first) noexcept:
    if not (first.is_clear and starts_line(s, 0, first.at)):
        return False
    return find_either(s, first.at, length_of(text), c'"', c"'") == length_of(text) or not (
        could_be_in_value(text, s, first.at, c'"') or could_be_in_value(text, s, first.at, c"'"))


cdef inline Span lone_inside(const char_t* s, Py_ssize_t at, Span piece, const Key* key) noexcept:
    """What lies between this opener and its closer, if no other `<` does and it is the last of its name."""
    cdef Quotes quotes = Quotes(piece.start, 0, Span(0, 0), 0, False, False)
    cdef Py_ssize_t n = piece.end
    cdef Tag closer, opener = read_tag(s, at, n)
    if opener.kind == TAG_OPENER and opener.name.end - opener.name.start == key.length and (
            not is_quoted(&quotes, s, at, opener.end, n)):
        restart_quotes(&quotes, opener.end)
        closer = read_tag(s, find(s, opener.end, n, c'<'), n)
        if closer.kind == TAG_CLOSER and spells_name(s, closer.name, key, n) and (
                not is_quoted(&quotes, s, closer.start, closer.end, n)
                and first_opener(s, closer.end, n, key).at == NOWHERE):
            return Span(opener.end, closer.start)
    return Span(NOWHERE, NOWHERE)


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


cdef list from_tree(TagTree tree, const Key* key, Yield wanted):
    cdef list found = []
    cdef Py_ssize_t index = next_named(tree, 0, tree.count, key)
    while index < tree.count:
        if wanted == EVERY_SPAN:
            found.append((tree.elements[index].inner.start, tree.elements[index].inner.end))
        elif wanted == EVERY_TEXT or tree.elements[index].closed:
            found.append(trimmed_inside(tree, index))
        index = next_named(tree, index + 1, tree.count, key)
    return found


cdef inline list elements_in(object text, const char_t* s, const Key* key, DelimiterTable table,
                             bint starts_in_thought, Splitter reply, Yield wanted):
    cdef Span inside, answer = Span(0, length_of(text))
    cdef FirstOpener first = first_opener(s, 0, answer.end, key)
    if first.at != NOWHERE and reply is None and table is not None:
        reply = split_if_needed(text, s, table, starts_in_thought, 0)
    if first.at != NOWHERE and reply is not None:
        answer = only_answer(reply)
        if first.at < answer.start:
            first = first_opener(s, answer.start, length_of(text), key)
    if first.at == NOWHERE:
        return []
    cdef bint can_start = reading_can_start(text, s, first)
    if first.at < answer.end and (can_start or find(s, answer.start, first.at, c'<') == first.at):
        inside = lone_inside(s, first.at, answer, key)
        if inside.start != NOWHERE and (
                starts_structure(s, answer.start, first.at) or locate_tag(text, first.at, answer.end) == first.at):
            if wanted == EVERY_SPAN:
                return [(inside.start, inside.end)]
            return [slice_of(text, trimmed_in(s, inside.start, inside.end))]
    cdef Py_ssize_t start = first.at if can_start and first.at - answer.start >= WORTH_SKIPPING else 0
    return from_tree(tree_with(text, key, start, reply), key, wanted)


cdef inline list elements(object text, const Key* key, DelimiterTable table, bint starts_in_thought, Splitter reply,
                          Yield wanted):
    """Without `table` and `reply`, the thoughts are read too."""
    if not (checked_length(text) and key.length):
        return []
    if width_of(text) == 1:
        return elements_in(text, <const uint8_t*>data_of(text), key, table, starts_in_thought, reply, wanted)
    if width_of(text) == 2:
        return elements_in(text, <const uint16_t*>data_of(text), key, table, starts_in_thought, reply, wanted)
    return elements_in(text, <const uint32_t*>data_of(text), key, table, starts_in_thought, reply, wanted)


cdef list inner_spans(object text, str lower_case, DelimiterTable table, bint starts_in_thought):
    cdef Key key = key_of(lower_case)
    return elements(text, &key, table, starts_in_thought, None, EVERY_SPAN)


cpdef list extract(text, name, DelimiterTable table, bint starts_in_thought, bint include_thoughts, bint closed_only,
                   Splitter reply=None):
    """`reply` is the text already split, if the caller has it."""
    cdef str lower_case = in_lower_case(name)
    cdef Key key = key_of(lower_case)
    cdef Yield wanted = CLOSED_TEXT if closed_only else EVERY_TEXT
    if include_thoughts or (table.tag_initials >> key.head % 64 & 1 and lower_case in table.tag_names):
        return elements(text, &key, None, False, None, wanted)
    return elements(text, &key, table, starts_in_thought, reply, wanted)
