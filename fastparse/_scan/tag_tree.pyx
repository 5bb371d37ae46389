"""Builds elements from the paired marks, and decides what an opener without a closer means.

- It is text if it looks like code or a word: glued to a name (`List<String>`), holding bare words (`a <b and c> d`),
  or standing in a sentence or a line of code. An HTML void element is empty.
- Any other ends at its parent's closer, at the next opener of its name, at a `<!--` that never ends, or at the end.
- A mention of an element inside itself does not take its closer away.

O(n): each mark looks at no more than the 256 elements that can be open.
"""

cimport cython
from cpython.mem cimport PyMem_Malloc
from libc.stdint cimport uint8_t, uint16_t, uint32_t

from .quoting cimport STANDS_AT_LINE_END, STANDS_IN_SENTENCE, Fences, Standing, is_fenced, restart_fences, standing
from .tag_syntax cimport TAG_BREAK, TAG_CLOSER, TAG_EMPTY, TAG_OPENER, Tag, same_name
from .text cimport (
    MAX_DEPTH, NOWHERE, Span, after_word, char_t, data_of, free_unless, is_alnum, is_identifier_part, line_start, peek,
    skip_blanks, skip_space, starts_line, width_of,
)

from ..errors import LimitError
from .places import place

cdef const char* VOID_ELEMENTS[13]
VOID_ELEMENTS[:] = [
    b"area", b"base", b"br", b"col", b"embed", b"hr", b"img", b"input", b"link", b"meta", b"source", b"track", b"wbr",
]

cdef struct Open:
    Py_ssize_t element
    Py_ssize_t closer
    bint is_raw

cdef struct Builder:
    Open open[MAX_DEPTH]
    int depth
    Fences fences

cdef enum Meaning:
    MEANS_TEXT
    MEANS_GENERIC  # text, unless an element of its name is waiting to be ended
    MEANS_EMPTY
    MEANS_OPEN


cdef inline bint is_void(const char_t* s, Span name) noexcept nogil:
    for index in range(sizeof(VOID_ELEMENTS) // sizeof(char*)):
        if after_word(s, name.start, name.end, VOID_ELEMENTS[index]) == name.end:
            return True
    return False


cdef Meaning unclosed_meaning(Fences* fences, bint in_element, const char_t* s, Py_ssize_t floor, Tag tag,
                              Py_ssize_t n) noexcept nogil:
    cdef Standing stands = standing(s, floor, tag.start, tag.end, n)
    if is_void(s, tag.name):
        return MEANS_TEXT if stands == STANDS_IN_SENTENCE and not in_element and (
            tag.end == tag.name.end + 1) else MEANS_EMPTY
    if tag.has_bare_word or stands == STANDS_IN_SENTENCE:
        return MEANS_TEXT
    if tag.start > floor and is_identifier_part(s[tag.start - 1]) and not is_alnum(peek(s, tag.end, n)):
        return MEANS_GENERIC
    if stands == STANDS_AT_LINE_END and (
            skip_space(s, tag.end, n) == n or s[skip_blanks(s, line_start(s, floor, tag.start), n)] == c'#'):
        return MEANS_TEXT
    if not (floor == tag.start and in_element) and not starts_line(s, 0, tag.start) and (
            is_fenced(fences, s, tag.start, n)):
        return MEANS_TEXT
    return MEANS_OPEN


cdef bint opens_for_sure(TagStack stack, Py_ssize_t index, Fences* fences, const char_t* s, Py_ssize_t n) noexcept:
    """Whether an opener starts an element even if it is never closed."""
    return unclosed_meaning(fences, False, s, stack.marks[index].floor, stack.marks[index].tag, n) == MEANS_OPEN


cdef inline Element* add(TagTree tree, Tag tag) noexcept:
    cdef Element* element = &tree.elements[tree.count]
    tree.count += 1
    element[0] = Element(Span(tag.start, tag.end), Span(tag.end, tag.end), tag.name, tree.count, TAG_OPENER, True)
    return element


cdef inline void end_down_to(TagTree tree, Builder* builder, int depth, Py_ssize_t at) noexcept:
    cdef Element* element
    while builder.depth > depth:
        builder.depth -= 1
        element = &tree.elements[builder.open[builder.depth].element]
        element.span.end = element.inner.end = at
        element.after = tree.count
        element.closed = False


cdef inline int unclosed_from(Builder* builder) noexcept nogil:
    """The depth above which no open element will ever be closed."""
    cdef int depth = builder.depth
    while depth and builder.open[depth - 1].closer == NOWHERE:
        depth -= 1
    return depth


cdef inline int unclosed_namesake(TagTree tree, Builder* builder, const char_t* s, Span name) noexcept:
    for depth in range(unclosed_from(builder), builder.depth):
        if same_name(s, tree.elements[builder.open[depth].element].name, name):
            return depth
    return NOWHERE


cdef int take_opener(TagTree tree, Builder* builder, const Mark* marks, Py_ssize_t index, const char_t* s,
                     Py_ssize_t n) except -1:
    cdef const Mark* mark = &marks[index]
    cdef Tag tag = mark.tag
    cdef Py_ssize_t floor = mark.floor
    cdef Meaning meaning = MEANS_EMPTY if tag.kind == TAG_EMPTY else MEANS_OPEN
    if meaning == MEANS_OPEN and mark.closer == NOWHERE:
        meaning = unclosed_meaning(&builder.fences, builder.depth, s, floor, tag, n)
    cdef int namesake = NOWHERE if meaning == MEANS_TEXT else unclosed_namesake(tree, builder, s, tag.name)
    if meaning == MEANS_GENERIC and namesake != NOWHERE:
        meaning = MEANS_OPEN
    if meaning in (MEANS_TEXT, MEANS_GENERIC):
        return 0
    if namesake != NOWHERE:
        if mark.closer != NOWHERE and standing(s, floor, tag.start, tag.end, n) == STANDS_IN_SENTENCE and (
                s[marks[mark.closer].tag.start - 1] != c' '):
            builder.open[namesake].closer = mark.closer
            return 0
        end_down_to(tree, builder, namesake, tag.start)
    if builder.depth and builder.open[builder.depth - 1].is_raw:
        return 0
    if builder.depth == MAX_DEPTH:
        raise LimitError(f"tags are nested more than {<int>MAX_DEPTH} deep at {place(tree.text, tag.start)}")
    if meaning == MEANS_OPEN:
        builder.open[builder.depth] = Open(tree.count, mark.closer, mark.is_raw)
        builder.depth += 1
    add(tree, tag)
    return 0


cdef inline void take_closer(TagTree tree, Builder* builder, Py_ssize_t index, Tag tag) noexcept:
    cdef int depth = unclosed_from(builder) - 1
    if depth >= 0 and builder.open[depth].closer == index:
        end_down_to(tree, builder, depth, tag.start)
        tree.elements[builder.open[depth].element].span.end = tag.end
        tree.elements[builder.open[depth].element].closed = True


cdef int build(TagTree tree, TagStack stack, Span marks, const char_t* s, Py_ssize_t n) except -1:
    cdef Builder builder
    cdef Py_ssize_t index
    cdef Tag* tag
    cdef Element* element
    builder.depth = 0
    restart_fences(&builder.fences, 0)
    for index in range(marks.start, marks.end):
        tag = &stack.marks[index].tag
        if tag.kind == TAG_CLOSER:
            take_closer(tree, &builder, index, tag[0])
        elif tag.kind in (TAG_OPENER, TAG_EMPTY):
            if not stack.marks[index].is_rejected:
                take_opener(tree, &builder, stack.marks, index, s, n)
        elif tag.kind == TAG_BREAK:
            end_down_to(tree, &builder, unclosed_from(&builder), tag.start)
        else:
            element = add(tree, tag[0])
            element.kind, element.inner = tag.kind, tag.name
    tree.truncated = builder.depth > 0
    end_down_to(tree, &builder, 0, n)
    return 0


cdef int allocate(TagTree tree, Py_ssize_t count) except -1:
    tree.elements = tree.first_elements
    if count > FIRST_ELEMENTS:
        tree.elements = <Element*>PyMem_Malloc(count * sizeof(Element))
    if tree.elements == NULL:
        raise MemoryError
    return 0


@cython.final
@cython.no_gc
@cython.freelist(2)
cdef class TagTree:
    def __dealloc__(self):
        free_unless(self.first_elements, self.elements)

    def __reduce__(self):
        return restore_tree, (self.text, [self.elements[index] for index in range(self.count)])


def restore_tree(text, list elements):
    cdef TagTree tree = TagTree.__new__(TagTree)
    tree.text = text
    allocate(tree, len(elements))
    for element in elements:
        tree.elements[tree.count] = element
        tree.count += 1
    return tree


cdef TagTree build_tree(TagStack stack, Span marks, Py_ssize_t n):
    """The elements that a range of marks makes, in a text that ends at `n`."""
    cdef TagTree tree = TagTree.__new__(TagTree)
    text = tree.text = stack.text
    tree.end = n
    allocate(tree, marks.end - marks.start)
    if width_of(text) == 1:
        build(tree, stack, marks, <const uint8_t*>data_of(text), n)
    elif width_of(text) == 2:
        build(tree, stack, marks, <const uint16_t*>data_of(text), n)
    else:
        build(tree, stack, marks, <const uint32_t*>data_of(text), n)
    return tree
