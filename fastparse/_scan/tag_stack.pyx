"""The tag stack: finds the markup of a text and pairs each closer with its opener.

- A closer pairs with the nearest open tag of its name, and leaves the tags above that one unclosed for good.
  One that has no opener is text.
- Markup in a quotation is text. A quote that an element leaves open does not hide the element's closer.
- A comment ends at `-->`, unless another `<!--` comes first. A raw element ends at the next closer of its name.

`advance` stops before any tag that later text could still change. O(n): open tags are chained in the buckets of a
seeded hash table, and a search for an end that fails is not made again.
"""

cimport cython
from cpython.mem cimport PyMem_Malloc
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from .prefilter cimport locate_tag, starts_structure
from .quoting cimport STANDS_IN_SENTENCE, Quotes, is_quoted, restart_quotes, standing
from .splitter cimport PIECE_ANSWER, Splitter
from .tag_syntax cimport (
    TAG_BREAK, TAG_CDATA, TAG_CLOSER, TAG_COMMENT, TAG_CUT_OFF, TAG_EMPTY, TAG_NONE, TAG_OPENER, TAG_THOUGHTS, Tag,
    attributes_of, name_hash, read_tag, same_name, spells_name, starts_name,
)
from .text cimport (
    NOWHERE, Span, after_word, char_t, choose_vector_level, data_of, find, find_either, free_unless, grown_from,
    in_lower_case, peek, skip_blanks, substring, width_of,
)

choose_vector_level()

cdef uint64_t HASH_SEED = <uint64_t><Py_ssize_t>hash("fastparse")
cdef Py_ssize_t CDATA_OPENER_LENGTH = len("<![CDATA[")


cdef inline Mark* add_mark(TagStack self, Tag tag) except NULL:
    if self.count == self.capacity:
        self.marks = <Mark*>grown_from(self.first_marks, self.marks, &self.capacity, sizeof(Mark))
    cdef Mark* mark = &self.marks[self.count]
    mark[0] = Mark(tag, self.markup_end, NOWHERE, NOWHERE, NOWHERE, NOWHERE, 0, False, False)
    self.count += 1
    self.markup_end = tag.end
    restart_quotes(&self.quotes, tag.end)
    return mark


cdef inline Py_ssize_t* bucket(TagStack self, uint32_t hash_) noexcept:
    return &self.buckets[hash_ & (self.bucket_count - 1)]


cdef int add_buckets(TagStack self) except -1:
    cdef Py_ssize_t index, above = NOWHERE, wanted = self.bucket_count * 16  # a power of two, for the mask
    cdef Py_ssize_t* buckets = <Py_ssize_t*>PyMem_Malloc(wanted * sizeof(Py_ssize_t))
    if buckets == NULL:
        raise MemoryError
    free_unless(self.first_buckets, self.buckets)
    self.buckets, self.bucket_count = buckets, wanted
    for index in range(wanted):
        buckets[index] = NOWHERE
    # The chains must be rebuilt from the bottom, so first link the stack upwards.
    index = self.top
    while index != NOWHERE:
        self.marks[index].in_bucket, above, index = above, index, self.marks[index].below
    while above != NOWHERE:
        index, above = above, self.marks[above].in_bucket
        chain(self, index)
    return 0


cdef inline void chain(TagStack self, Py_ssize_t index) noexcept:
    cdef Py_ssize_t* head = bucket(self, self.marks[index].hash)
    self.marks[index].in_bucket, head[0] = head[0], index


cdef inline uint32_t hash_of(const char_t* s, Span name) noexcept:
    return <uint32_t>name_hash(s, name, HASH_SEED) | 0x80000000U


cdef int chain_top(TagStack self, const char_t* s) except -1:
    self.marks[self.top].hash = hash_of(s, self.marks[self.top].tag.name)
    if self.count > self.bucket_count * 8:
        return add_buckets(self)
    chain(self, self.top)
    return 0


cdef inline int push(TagStack self, const char_t* s, Mark* mark) except -1:
    """Most tags close before another opens, so one goes into its bucket only when it is no longer the top."""
    if self.top != NOWHERE and not self.marks[self.top].hash:
        chain_top(self, s)
    mark.below, self.top = self.top, self.count - 1
    return 0


cdef Py_ssize_t chained_opener(TagStack self, const char_t* s, Span name) noexcept:
    cdef uint32_t hash_ = hash_of(s, name)
    cdef Py_ssize_t index = bucket(self, hash_)[0]
    while index != NOWHERE and not (self.marks[index].hash == hash_ and same_name(s, self.marks[index].tag.name, name)):
        index = self.marks[index].in_bucket
    return index


cdef inline Py_ssize_t opener_of(TagStack self, const char_t* s, Span name) noexcept:
    if self.top == NOWHERE or same_name(s, self.marks[self.top].tag.name, name):
        return self.top
    return chained_opener(self, s, name)


cdef inline int close(TagStack self, Py_ssize_t opener, Tag tag) except -1:
    while self.top >= opener:
        if self.marks[self.top].hash:
            bucket(self, self.marks[self.top].hash)[0] = self.marks[self.top].in_bucket
        self.top = self.marks[self.top].below
    self.marks[opener].closer = self.count
    add_mark(self, tag).below = opener
    if self.wanted.length and self.top == NOWHERE and self.last_wanted < opener:
        self.count = opener
    return 0


cdef inline bint hides_closer(Quotes* quotes, const char_t* s, Tag tag, Py_ssize_t n) noexcept nogil:
    """In `<a>say "hi</a><b>there"</b>` the marks belong to two elements, and are no pair."""
    cdef bint already_quoted = tag.start < quotes.latest.end
    if not is_quoted(quotes, s, tag.start, tag.end, n):
        return False
    cdef Py_ssize_t following = skip_blanks(s, tag.end, n)
    return (already_quoted or s[tag.start - 1] == quotes.mark
            or peek(s, following, n) != c'<' or read_tag(s, following, n).kind != TAG_OPENER)


cdef Tag read_comment(const char_t* s, Py_ssize_t start, Py_ssize_t n, bint final) noexcept nogil:
    cdef Py_ssize_t at = find_either(s, start + 4, n, c'<', c'>')
    while at < n and not after_word(s, at, n, b"<!--"):
        if after_word(s, at - 2, n, b"-->"):
            return Tag(start, at + 1, Span(start, start), TAG_COMMENT, False)
        at = find_either(s, at + 1, n, c'<', c'>')
    return Tag(start, start + 4, Span(start, start), TAG_BREAK if final or at < n else TAG_CUT_OFF, False)


cdef Tag read_declaration(TagStack self, const char_t* s, Py_ssize_t start, Py_ssize_t n, bint final) noexcept:
    cdef Tag tag = Tag(start, start, Span(start, start), TAG_NONE, False)
    cdef Py_ssize_t at = after_word(s, start, n, b"<![cdata[")
    if is_quoted(&self.quotes, s, start, start + 2, n):
        return tag
    if after_word(s, start, n, b"<!--"):
        return read_comment(s, start, n, final)
    if at and n > self.no_cdata_end_before:
        at = find(s, at + 2, n, c'>')
        while at < n and not after_word(s, at - 2, n, b"]]>"):
            at = find(s, at + 1, n, c'>')
        if at < n:
            return Tag(start, at + 1, Span(start + CDATA_OPENER_LENGTH, at - 2), TAG_CDATA, False)
        self.no_cdata_end_before = n
    if at or n - start < CDATA_OPENER_LENGTH:
        tag.kind = TAG_CUT_OFF
    return tag


cdef Tag raw_closer(const char_t* s, Tag opener, bint in_sentence, Py_ssize_t n) noexcept nogil:
    """The next closer of the same name; or an opener, which shows that one in a sentence was only a mention."""
    cdef Quotes quotes = Quotes(opener.end, 0, Span(0, 0), 0, False, False)
    cdef Tag tag
    cdef Py_ssize_t at = find(s, opener.end, n, c'<')
    while at < n:
        tag = read_tag(s, at, n)
        if (tag.kind == TAG_CLOSER or (in_sentence and tag.kind == TAG_OPENER)) and (
                same_name(s, tag.name, opener.name) and not hides_closer(&quotes, s, tag, n)):
            return tag
        at = find(s, at + 1, n, c'<')
    opener.kind = TAG_NONE
    return opener


cdef Py_ssize_t open_with_options(TagStack self, const char_t* s, Tag tag, Py_ssize_t n) except -1:
    cdef Mark* mark
    cdef Tag closer
    name = substring(self.text, tag.name.start, tag.name.end)
    key = in_lower_case(name)
    cdef bint is_raw = self.raw is not None and key in self.raw
    if self.names is not None and key not in self.names and not is_raw:
        return tag.start + 1
    cdef bint in_sentence = standing(s, self.markup_end, tag.start, tag.end, n) == STANDS_IN_SENTENCE
    cdef bint is_rejected = self.accept is not None and not self.accept(
        name, attributes_of(self.text, tag.name, tag.end))
    mark = add_mark(self, tag)
    mark.is_raw, mark.is_rejected = is_raw, is_rejected
    if tag.kind == TAG_EMPTY:
        return tag.end
    push(self, s, mark)
    if is_raw and not is_rejected and key not in self.never_closed:
        closer = raw_closer(s, tag, in_sentence, n)
        if closer.kind == TAG_CLOSER:
            close(self, self.top, closer)
            return closer.end
        if closer.kind == TAG_NONE:
            self.never_closed.add(key)
    return tag.end


cdef Py_ssize_t next_in_prose(TagStack self, const char_t* s, Py_ssize_t at, Py_ssize_t n, bint final) except -1:
    while at + CDATA_OPENER_LENGTH * (not final) < n:
        if not (starts_name(peek(s, at + 1, n)) or peek(s, at + 1, n) == c'!'):
            self.has_stray_closer |= peek(s, at + 1, n) == c'/'
            at = find(s, at + 1, n, c'<')
        elif starts_structure(s, self.markup_end, at):
            break
        elif final:
            return locate_tag(self.text, at, n)
        else:
            return min(locate_tag(self.text, at, n), find(s, n - CDATA_OPENER_LENGTH, n, c'<'))
    return at


cdef inline Py_ssize_t next_tag(TagStack self, const char_t* s, Py_ssize_t at, Py_ssize_t n, bint final) except -1:
    cdef Py_ssize_t start = at + (at < n and s[at] == c'\n')
    at = start if start >= n or s[start] == c'<' else find(s, start + 1, n, c'<')
    return at if self.top != NOWHERE or at >= n else next_in_prose(self, s, at, n, final)


cdef int scan(TagStack self, const char_t* s, Py_ssize_t n, bint final) except -1:
    cdef Py_ssize_t opener = NOWHERE, at = next_tag(self, s, self.position, n, final)
    cdef bint has_options = self.names is not None or self.raw is not None or self.accept is not None
    cdef Quotes before = self.quotes
    cdef Tag tag
    cdef Mark* mark
    self.quotes.more_to_come = not final
    while at < n:
        if not final:
            self.quotes.starved = False
            before = self.quotes
        tag = read_declaration(self, s, at, n, final) if peek(s, at + 1, n) == c'!' else read_tag(s, at, n)
        if tag.kind == TAG_CLOSER:
            opener = opener_of(self, s, tag.name)
            self.has_stray_closer |= opener == NOWHERE
            if opener == NOWHERE or hides_closer(&self.quotes, s, tag, n):
                tag.kind = TAG_NONE
        elif tag.kind in (TAG_OPENER, TAG_EMPTY) and is_quoted(&self.quotes, s, at, tag.end, n):
            tag.kind = TAG_NONE
        if not final and (self.quotes.starved or tag.kind == TAG_CUT_OFF):
            self.quotes = before
            break
        at = tag.end
        if tag.kind in (TAG_NONE, TAG_CUT_OFF):
            at = tag.start + 1
        elif tag.kind == TAG_CLOSER:
            close(self, opener, tag)
        elif has_options and tag.kind in (TAG_OPENER, TAG_EMPTY):
            at = open_with_options(self, s, tag, n)
        else:
            mark = add_mark(self, tag)
            if spells_name(s, tag.name, &self.wanted, n):
                self.last_wanted = self.count - 1
            if self.notes_namesakes:
                mark.namesake = opener_of(self, s, tag.name)
            if tag.kind == TAG_OPENER:
                push(self, s, mark)
        at = next_tag(self, s, at, n, final)
    self.position = min(at, n)
    return 0


@cython.final
@cython.no_gc
@cython.freelist(2)
cdef class TagStack:
    def __dealloc__(self):
        free_unless(self.first_marks, self.marks)
        free_unless(self.first_buckets, self.buckets)

    cdef int advance(self, object text, Py_ssize_t n, bint final) except -1:
        """Read on in text[:n]. With `final`, no tag reaches past `n`."""
        self.text = text
        if self.raw is not None:
            self.never_closed = set()
        if width_of(text) == 1:
            return scan(self, <const uint8_t*>data_of(text), n, final)
        if width_of(text) == 2:
            return scan(self, <const uint16_t*>data_of(text), n, final)
        return scan(self, <const uint32_t*>data_of(text), n, final)

    cdef int hide(self, Py_ssize_t end) except -1:
        """Pass over the text up to `end` unread."""
        if end > self.position:
            add_mark(self, Tag(self.position, end, Span(end, end), TAG_THOUGHTS, False))
            self.position = end
        return 0


cdef TagStack new_tag_stack():
    cdef TagStack stack = TagStack.__new__(TagStack)
    stack.top = stack.last_wanted = NOWHERE
    stack.marks, stack.capacity = stack.first_marks, FIRST_MARKS
    stack.buckets, stack.bucket_count = stack.first_buckets, FIRST_BUCKETS
    for index in range(FIRST_BUCKETS):
        stack.first_buckets[index] = NOWHERE
    return stack


cdef Py_ssize_t read_answer(TagStack stack, Splitter reply) except -1:
    """Read the rest of the answer, and return where it ends."""
    cdef Py_ssize_t end = 0
    stack.text = reply.text
    for index in range(reply.count):
        if reply.pieces[index].kind == PIECE_ANSWER and reply.pieces[index].end > stack.position:
            end = reply.pieces[index].end
            stack.hide(reply.pieces[index].start)
            stack.advance(reply.text, end, True)
    return end
