"""What a stream tells its caller."""

cimport cython


@cython.final
@cython.no_gc
@cython.freelist(4)
cdef class Event:
    """`kind` is thought, answer, reclassify, tag_start, tag_text or tag_end."""

    def __init__(self, kind, text="", name=None, attrs=None):
        self.kind, self.text, self.name, self.attrs = kind, text, name, attrs

    def __reduce__(self):
        return Event, (self.kind, self.text, self.name, self.attrs)

    def __eq__(self, other):
        return self.__reduce__() == other.__reduce__() if isinstance(other, Event) else NotImplemented

    def __hash__(self):
        return hash((self.kind, self.text, self.name))

    def __repr__(self):
        fields = {"text": self.text, "name": self.name, "attrs": self.attrs}
        return f"Event({self.kind!r}{''.join([f', {key}={value!r}' for key, value in fields.items() if value])})"


cdef Event new_event(str kind, str text, object name=None, object attrs=None):
    cdef Event event = Event.__new__(Event)
    event.kind, event.text, event.name, event.attrs = kind, text, name, attrs
    return event
