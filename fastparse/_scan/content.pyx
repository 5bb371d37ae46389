"""An element's own text: what lies between its children, trimmed, without the indentation that its lines share."""

from .slicing cimport slice_of
from .tag_syntax cimport TAG_CDATA, TAG_THOUGHTS
from .tag_tree cimport Element
from .text cimport PyUnicode_FindChar, char_at, choose_vector_level, find_in, length_of, substring, trimmed

choose_vector_level()


cdef inline Py_ssize_t blanks_end(object text, Py_ssize_t at, Py_ssize_t end) noexcept:
    while at < end and char_at(text, at) in (c' ', c'\t'):
        at += 1
    return at


cdef inline Py_ssize_t line_of(object text, Py_ssize_t at) noexcept:
    return PyUnicode_FindChar(text, c'\n', 0, at, -1) + 1


cdef Py_ssize_t least_indentation(object text, Py_ssize_t line, Py_ssize_t end, Py_ssize_t least) noexcept:
    cdef Py_ssize_t visible
    while least and line < end:
        visible = blanks_end(text, line, end)
        if visible < end and char_at(text, visible) not in (c'\r', c'\n'):
            least = min(least, visible - line)
        line = find_in(text, visible, end, c'\n') + 1
    return least


cdef int add_lines(list parts, object text, Py_ssize_t at, Py_ssize_t end, Py_ssize_t indentation) except -1:
    cdef Py_ssize_t line_end
    while at < end:
        line_end = min(find_in(text, at, end, c'\n') + 1, end) if indentation else end
        parts.append(substring(text, at, line_end))
        at = blanks_end(text, line_end, min(end, line_end + indentation))
    return 0


cdef inline int add_piece(list pieces, object text, Py_ssize_t start, Py_ssize_t end) except -1:
    cdef Span piece = trimmed(text, start, end)
    if piece.start < piece.end:
        pieces.append((piece.start, piece.end))
    return 0


cdef inline bint only_cdata_markup(object text, Py_ssize_t start, Py_ssize_t end) except -1:
    return end - start < 13 and substring(text, start, end).upper() in ("<![CDATA[", "]]>", "]]><![CDATA[")


cdef str joined(object text, list pieces):
    cdef Py_ssize_t start, end, line, previous_end = -1, indentation = length_of(text)
    cdef list parts = []
    if find_in(text, pieces[0][0], pieces[len(pieces) - 1][1], c'\n') == pieces[len(pieces) - 1][1]:
        indentation = 0
    for start, end in pieces:
        if indentation:
            opens_line = previous_end < 0 or find_in(text, previous_end, start, c'\n') < start
            line = line_of(text, start) if opens_line else find_in(text, start, end, c'\n') + 1
            indentation = least_indentation(text, line, end, indentation)
        previous_end = end
    for start, end in pieces:
        if parts and find_in(text, previous_end, start, c'\n') < start:
            parts.append("\n")
            line = line_of(text, start)
            if blanks_end(text, line, start) == start:
                start = line + indentation
        elif parts and not only_cdata_markup(text, previous_end, start):
            parts.append(" ")
        add_lines(parts, text, start, end, indentation)
        previous_end = end
    return "".join(parts)


cdef str own_text(TagTree tree, Span inside, Py_ssize_t first_child, Py_ssize_t after):
    cdef Element* child
    cdef Py_ssize_t at = inside.start, index = first_child
    text = tree.text
    if index == after:
        inside = trimmed(text, inside.start, inside.end)
        if inside.start == 0 or char_at(text, inside.start - 1) == c'\n' or (
                find_in(text, inside.start, inside.end, c'\n') == inside.end):
            return slice_of(text, inside)
    cdef list pieces = []
    while index < after:
        child = &tree.elements[index]
        add_piece(pieces, text, at, child.span.start)
        if child.kind == TAG_CDATA:
            add_piece(pieces, text, child.inner.start, child.inner.end)
        at, index = child.span.end, child.after
    add_piece(pieces, text, at, inside.end)
    return joined(text, pieces) if pieces else ""


cdef str trimmed_inside(TagTree tree, Py_ssize_t index):
    """Verbatim, but for any reasoning that was cut out of the tree."""
    cdef Span rest = tree.elements[index].inner
    cdef list parts = None
    for inner in range(index + 1, tree.elements[index].after):
        if tree.elements[inner].kind == TAG_THOUGHTS:
            parts = parts or []
            parts.append(substring(tree.text, rest.start, tree.elements[inner].span.start))
            rest.start = tree.elements[inner].span.end
    if parts:
        inside = "".join(parts) + substring(tree.text, rest.start, rest.end)
        return slice_of(inside, trimmed(inside, 0, len(inside)))
    rest = trimmed(tree.text, rest.start, rest.end)
    return slice_of(tree.text, rest)
