"""The reasoning delimiters, compiled into the form that the splitter searches with.

Each token has an anchor, the character that a vector search stops at: its first, or the punctuation that ends a
phrase. `fits` then gives, for each character around the anchor, the tokens that could be there.
"""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.stdint cimport uint32_t, uint64_t

from .sieve cimport GROUPS, REACH, SLOTS, WIDE, WINDOW, Forms, add_word, allows, forms_at
from .text cimport char_at, eight, in_lower_case, is_alnum


cdef add_needle(Needles* needles, uint32_t ch):
    for index in range(min(needles.count, MAX_NEEDLES)):
        if needles.chars[index] == ch:
            return
    for spare in range(needles.count, MAX_NEEDLES):
        needles.chars[spare] = ch
    needles.count += 1


cdef add_anchor(Needles* needles, const Token* token):
    add_needle(needles, token.chars[token.anchor])
    add_needle(needles, ord(chr(token.chars[token.anchor]).upper()[0]))
    add_needle(needles, token.anchor_as_spelled)


cdef Py_ssize_t window_start(str text, Py_ssize_t anchor) except -1:
    """What is rarest in other text: the end of a phrase, or the last mark before a name, as `:thi` of `<mm:think>`."""
    if anchor:
        return max(anchor - 2, 0)
    marks = [at for at in range(min(REACH + 1, len(text) - 3))
             if not is_alnum(ord(text[at])) and is_alnum(ord(text[at + 1]))]
    return max(marks, default=0)


cdef add_to_sieve(Sieve* sieve, str text, Py_ssize_t anchor):
    """Tokens in a group start alike. The last group is kept for brackets."""
    cdef Py_ssize_t start = window_start(text, anchor)
    cdef int group = 0 if is_alnum(ord(text[0])) else 1 if len(text) < WINDOW else 2 + ord(text[start]) % 5
    add_word(sieve, text, start, group)


@cython.final
cdef class DelimiterTable:
    def __cinit__(self, dialects):
        cdef Token* token
        cdef uint64_t bit
        cdef int opener, closer
        texts = {in_lower_case(text): text for dialect in dialects for role in dialect for text in role}
        if len(texts) > MAX_TOKENS or len(dialects) > MAX_TOKENS:
            raise ValueError(f"at most {MAX_TOKENS} delimiters can be used at once")
        longest_first = sorted(texts, key=len, reverse=True)
        self.tag_names = frozenset([text[1:len(text) - 1] for text in texts if text.startswith("<")])
        for name in self.tag_names:
            self.tag_initials |= <uint64_t>1 << <int>(min(ord(name[:1] or " "), 255) % 64)
        for index, text in enumerate(longest_first):
            self.add(index, text, texts[text])
        self.sieve_with_brackets = self.sieve
        for bracket in "{[":
            add_word(&self.sieve_with_brackets, bracket, 0, GROUPS - 1)
        for number, dialect in enumerate(dialects):
            bit = <uint64_t>1 << <int>number
            for role, role_texts in zip(dialect._fields, dialect):
                for text in role_texts:
                    token = &self.tokens[<int>longest_first.index(in_lower_case(text))]
                    if role == "openers":
                        token.opens |= bit
                        continue
                    token.closes |= bit
                    if role == "closers":
                        token.closes_alone = not token.is_phrase
                    elif role == "answer_openers":
                        token.starts_answer |= bit
                    else:
                        token.ends_turn |= bit
        for opener in range(len(texts)):
            for closer in range(len(texts)):
                if self.tokens[opener].opens & self.tokens[closer].closes:
                    add_anchor(&self.tokens[opener].closing_anchors, &self.tokens[closer])

    def __dealloc__(self):
        for index in range(MAX_TOKENS):
            PyMem_Free(self.tokens[index].chars)

    cdef add(self, int index, str text, object as_spelled):
        cdef Token* token = &self.tokens[index]
        cdef Py_ssize_t at, place
        cdef int slot
        cdef Forms forms
        token.length = len(text)
        token.chars = <uint32_t*>PyMem_Malloc(token.length * sizeof(uint32_t))
        if token.chars == NULL:
            raise MemoryError
        for at in range(token.length):
            token.chars[at] = char_at(text, at)
        token.head = eight(token.chars, 0, token.length)
        token.is_phrase = is_alnum(token.chars[0])
        if token.is_phrase and not is_alnum(token.chars[token.length - 1]):
            token.anchor = token.length - 1
            self.phrases |= <uint64_t>1 << index
            self.phrase_initials |= <uint32_t>1 << token.chars[0] % 32
            self.longest_phrase = max(self.longest_phrase, token.length)
        token.anchor_as_spelled = char_at(as_spelled, token.anchor)
        add_anchor(&self.all_anchors, token)
        add_to_sieve(&self.sieve, text, token.anchor)
        for place in range(PLACES):
            forms = forms_at(text, token.anchor - 1 + place, WIDE)
            for slot in range(SLOTS):  # slot 0 stands for what lies outside the text
                self.fits[place][slot] |= <uint64_t>(not slot or allows(forms, slot, SLOTS)) << index
