"""The tag tree as users see it. A node is a view of the tree, and makes its strings when they are read."""

cimport cython

from .content cimport own_text
from .slicing cimport slice_of
from .splitter cimport Splitter
from .tag_stack cimport TagStack, new_tag_stack, read_answer
from .tag_syntax cimport TAG_OPENER, TAG_THOUGHTS, Key, attributes_of, key_of
from .tag_tree cimport Element, TagTree, build_tree, next_named
from .text cimport Span, checked_length, choose_vector_level, in_lower_case, substring, trimmed

choose_vector_level()


@cython.final
@cython.no_gc
@cython.freelist(8)
cdef class Node:
    """An element, or the text between two top-level elements."""

    cdef TagTree tree
    cdef Element element
    cdef Py_ssize_t first_child
    cdef bint is_text

    def __init__(self, *args, **kwargs):
        raise TypeError("nodes come from parse_tags")

    @property
    def tag_name(self):
        """The name as the opener spells it; None for text."""
        return None if self.is_text else slice_of(self.tree.text, self.element.name)

    @property
    def content(self):
        """The node's own text without its children, trimmed and dedented."""
        return own_text(self.tree, self.element.inner, self.first_child, self.element.after)

    @property
    def children(self):
        cdef Py_ssize_t index = self.first_child
        cdef list children = []
        while index < self.element.after:
            if self.tree.elements[index].kind == TAG_OPENER:
                children.append(element_node(self.tree, index))
            index = self.tree.elements[index].after
        return children

    @property
    def attrs(self):
        return {} if self.is_text else attributes_of(self.tree.text, self.element.name, self.element.inner.start)

    @property
    def inner(self):
        """Everything between the opener and the closer, verbatim."""
        return slice_of(self.tree.text, self.element.inner)

    @property
    def span(self):
        return self.element.span.start, self.element.span.end

    @property
    def closed(self):
        return self.element.closed

    def find(self, name, /):
        """The first element of this name at any depth inside the node, or None."""
        lower_case = in_lower_case(name)
        cdef Key key = key_of(lower_case)
        cdef Py_ssize_t index = next_named(self.tree, self.first_child, self.element.after, &key)
        return element_node(self.tree, index) if index < self.element.after else None

    def find_all(self, name, /):
        """Every element of this name inside the node, in order."""
        lower_case = in_lower_case(name)
        cdef Key key = key_of(lower_case)
        return [element_node(self.tree, index) for index in range(self.first_child, self.element.after)
                if next_named(self.tree, index, index + 1, &key) == index]

    cpdef dict to_dict(self):
        """`tagName` (not for text), `content` and `children`."""
        cdef Node child
        cdef dict fields = {} if self.is_text else {"tagName": self.tag_name}
        fields["content"] = self.content
        fields["children"] = [child.to_dict() for child in self.children]
        return fields

    cdef tuple identity(self):
        cdef Element* elements = self.tree.elements
        inside = [(elements[index].span, elements[index].closed)
                  for index in range(self.first_child, self.element.after)]
        source = substring(self.tree.text, self.element.span.start, self.element.span.end)
        return self.span, self.is_text, self.closed, source, inside

    def __eq__(self, other):
        return self.identity() == (<Node>other).identity() if isinstance(other, Node) else NotImplemented

    def __hash__(self):
        return hash(self.span)

    def __reduce__(self):
        return restore_node, (self.tree, self.element, self.first_child, self.is_text)

    def __repr__(self):
        fields = [repr(self.tag_name), f"content={self.content!r}"]
        if self.attrs:
            fields.append(f"attrs={self.attrs!r}")
        if self.children:
            fields.append(f"children={self.children!r}")
        if not self.closed:
            fields.append("closed=False")
        return f"Node({', '.join(fields)})"


cpdef Node restore_node(TagTree tree, Element element, Py_ssize_t first_child, bint is_text):
    cdef Node node = Node.__new__(Node)
    node.tree, node.element, node.first_child, node.is_text = tree, element, first_child, is_text
    return node


cdef inline Node element_node(TagTree tree, Py_ssize_t index):
    return restore_node(tree, tree.elements[index], index + 1, False)


cdef inline int add_text(list nodes, TagTree tree, Py_ssize_t start, Py_ssize_t end, Py_ssize_t first,
                         Py_ssize_t after) except -1:
    cdef Span span = trimmed(tree.text, start, end)
    if span.start < span.end:
        nodes.append(restore_node(tree, Element(span, span, Span(0, 0), after, TAG_OPENER, True), first, True))
    return 0


cpdef list top_level(TagTree tree):
    """The top-level nodes. Comments stay in their text node; cut-out reasoning lies between two."""
    cdef list nodes = []
    cdef Py_ssize_t at = 0, index = 0, first = 0
    cdef Element* element
    while index < tree.count:
        element = &tree.elements[index]
        if element.kind in (TAG_OPENER, TAG_THOUGHTS):
            add_text(nodes, tree, at, element.span.start, first, index)
            if element.kind == TAG_OPENER:
                nodes.append(element_node(tree, index))
            at, first = element.span.end, element.after
        index = element.after
    add_text(nodes, tree, at, tree.end, first, index)
    return nodes


cdef frozenset keys_of(object names):
    return frozenset([in_lower_case(name) for name in ([names] if isinstance(names, str) else names)])


cpdef TagTree tree_of(object text, object names=None, object raw=None, object accept=None):
    cdef Py_ssize_t n = checked_length(text)
    cdef TagStack stack = new_tag_stack()
    if names is not None:
        stack.names = keys_of(names)
    if raw:
        stack.raw = keys_of(raw)
    stack.accept = accept
    stack.advance(text, n, True)
    return build_tree(stack, Span(0, stack.count), n)


cpdef TagTree tree_of_answer(Splitter reply):
    cdef TagStack stack = new_tag_stack()
    cdef Py_ssize_t end = read_answer(stack, reply)
    return build_tree(stack, Span(0, stack.count), end)
