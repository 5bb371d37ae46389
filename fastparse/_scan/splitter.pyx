"""The reasoning splitter: cuts a reply into pieces of thought and pieces of answer.

- An opener starts a thought, unless it is quoted or fenced. One that stands as a word in a sentence, or a phrase
  that does not start the reply, counts only once its closer comes.
- A thought ends at its own closer, or at one of another dialect that starts with the same character
  (`<think>` and `</thinking>`), unless it holds that dialect's opener.
- A closer with no opener makes the text back to the previous delimiter a thought.
- A quotation or fence hides a closer only if it really goes on after it: the marks that follow must be odd in number.
- A thought that is never closed runs to the end, or to the whole elements that end the text.

`advance` takes the text so far and stops before any delimiter that later text could still change. One pass, O(n):
the look-ahead for a hidden closer is counted once and then updated.
"""

cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from .delimiters cimport MAX_NEEDLES, DelimiterTable, Needles, Token
from .gil cimport Scan, end_scan, scanned_to, start_scan
from .quoting cimport (
    STANDS_IN_SENTENCE, Quotes, is_fenced, is_quoted, next_fence_line, restart_fences, restart_quotes, standing,
)
from .sieve cimport REACH, SLOTS, WIDE, WINDOW, sift
from .tag_syntax cimport TAG_CLOSER, TAG_CUT_OFF, TAG_OPENER, Tag, read_tag
from .text cimport (
    NOWHERE, Span, after_word, char_t, checked_length, choose_vector_level, data_of, eight, ends_line, find, folded,
    fp_find, free_unless, grown_from, is_alnum, is_digit, length_of, lowest_bit, peek, same_ascii, skip_blanks,
    skip_space, skip_space_back, trimmed_in, width_of,
)

choose_vector_level()

cdef enum:
    ODD_QUOTES = 1
    ODD_BACKTICKS = 2
    LONGEST_FINAL_TAG = 256

# The elements that start the answer when they end a reply whose thought was never closed.
cdef const char* FINAL_ELEMENTS[2]
FINAL_ELEMENTS[:] = [b"answer", b"tool_call"]


cdef inline Py_ssize_t next_needle(const Needles* needles, const char_t* s, Py_ssize_t at,
                                   Py_ssize_t n) noexcept nogil:
    # Cut to the text's width, the first needle may stop at a wrong character; the comparison passes over it.
    cdef char_t first = <char_t>needles.chars[0]
    if needles.count == 1:
        return find(s, at, n, first)
    if needles.count > MAX_NEEDLES:
        return at
    return fp_find(s, sizeof(char_t), at, n, first, needles.chars[1], needles.chars[2], needles.chars[3], False)


cdef inline uint64_t tokens_that_fit(DelimiterTable table, const char_t* s, Py_ssize_t anchor,
                                     Py_ssize_t n) noexcept nogil:
    cdef uint64_t chars = eight(s, anchor, n)
    cdef uint64_t possible = table.fits[0][min(<uint32_t>s[anchor - 1], <uint32_t>WIDE) % SLOTS if anchor else 0]
    cdef int place
    for place in range(8):
        possible &= table.fits[1 + place][(chars >> 8 * place) % SLOTS]
    return possible


cdef inline Py_ssize_t sifted(DelimiterTable table, const char_t* s, Py_ssize_t at, Py_ssize_t n,
                              bint final) noexcept nogil:
    cdef Py_ssize_t whole_to = n if final else n - REACH - WINDOW  # the sieve knows no token that is still arriving
    return min(sift(s, at, n, &table.sieve), whole_to) if at < whole_to else at


cdef Py_ssize_t after_false_stop(DelimiterTable table, const Needles* needles, const char_t* s, Py_ssize_t at,
                                 Py_ssize_t n, bint final) noexcept nogil:
    """One suggests many, so the sieve is used even for a single needle."""
    cdef Scan scan = start_scan(at)
    while True:
        scanned_to(&scan, at)
        at = next_needle(needles, s, sifted(table, s, at + 1, n, final), n)
        if at >= n or tokens_that_fit(table, s, at, n):
            end_scan(&scan)
            return at


cdef inline Py_ssize_t next_stop(DelimiterTable table, const Needles* needles, const char_t* s, Py_ssize_t at,
                                 Py_ssize_t n, bint final) noexcept nogil:
    """The next place where a delimiter may have its anchor."""
    if at >= n or s[at] == needles.chars[0]:
        return at
    if needles.count > 1:
        at = sifted(table, s, at, n, final)
    return next_needle(needles, s, at, n) if needles.count and at < n else n


cdef inline Token* token_at(Splitter self, const char_t* s, Py_ssize_t anchor, Py_ssize_t n,
                            uint64_t possible) noexcept:
    """The longest delimiter with its anchor here."""
    cdef Py_ssize_t start, matched, room
    cdef Token* token
    while possible:
        token = &self.table.tokens[lowest_bit(possible)]
        possible &= possible - 1
        start = anchor - token.anchor
        if start < self.piece_start:
            continue
        room = min(token.length, n - start)
        matched = min(same_ascii(eight(s, start, n), token.head), room)
        while matched < room and folded(s[start + matched]) == token.chars[matched]:
            matched += 1
        if start + matched == n:
            self.context.quotes.starved = True
        if matched == token.length and not (token.is_phrase and cuts_a_word(s, start, start + matched, n)):
            return token
    return NULL


cdef inline bint cuts_a_word(const char_t* s, Py_ssize_t start, Py_ssize_t end, Py_ssize_t n) noexcept nogil:
    cdef uint32_t before = peek(s, start - 1, n), after = peek(s, end, n)
    return (before < 128 and is_alnum(before)) or (after < 128 and is_alnum(after) and is_alnum(s[end - 1]))


cdef int odd_marks(const char_t* s, Py_ssize_t at, Py_ssize_t end) noexcept nogil:
    cdef int odd = 0
    while at < end:
        if s[at] == c'"' and not (is_digit(s[at - 1]) and peek(s, at + 1, end) == c' '):  # not an inch mark
            odd ^= ODD_QUOTES
        elif s[at] == c'`' and s[at - 1] != c'`':
            odd ^= ODD_BACKTICKS
        at += 2 if s[at] == c'\\' and peek(s, at + 1, end) in (c'\\', c'"') else 1
    return odd


cdef int odd_fence_lines(const char_t* s, Py_ssize_t at, Py_ssize_t end, Py_ssize_t n) noexcept nogil:
    cdef int odd = 0
    cdef Span run = next_fence_line(s, 0, at, end, n)
    while run.start < end:
        odd ^= 1
        run = next_fence_line(s, 0, run.end, end, n)
    return odd


cdef bint quotation_goes_on(Context* context, const char_t* s, Py_ssize_t start, Py_ssize_t end,
                            Py_ssize_t n) noexcept nogil:
    cdef uint32_t mark = context.quotes.mark
    cdef bint tight_before = s[start - 1] == mark
    cdef bint tight_after = end + 1 == context.quotes.latest.end or peek(s, end, n) == mark
    cdef Parity* rest = &context.marks_on_line
    if tight_before and tight_after:
        return True
    if mark != c'"' and mark != c'`':  # apostrophes cannot be counted
        return tight_before or tight_after
    if end >= rest.counted.end:
        rest.counted.end = find(s, end, n, c'\n')
        rest.odd = odd_marks(s, end, rest.counted.end)
        context.quotes.starved |= rest.counted.end == n
    else:
        rest.odd ^= odd_marks(s, rest.counted.start, end)
    rest.counted.start = end
    return rest.odd & (ODD_QUOTES if mark == c'"' else ODD_BACKTICKS)


cdef inline bint fence_could_close(Context* context, const char_t* s, Py_ssize_t end, Py_ssize_t n) noexcept nogil:
    """False if no fence line follows, or the next opens a fence of its own."""
    if end > context.next_fence_line.start:
        context.next_fence_line = next_fence_line(s, end, end, n, n)
    if context.next_fence_line.start == n:
        return context.quotes.more_to_come
    return ends_line(s, context.next_fence_line.end, n)


cdef bint fence_goes_on(Context* context, const char_t* s, Py_ssize_t end, Py_ssize_t n) noexcept nogil:
    cdef Parity* rest = &context.fence_lines
    context.quotes.starved = True
    if rest.counted.end == 0:
        rest.odd = odd_fence_lines(s, end, n, n)
    else:
        rest.odd ^= odd_fence_lines(s, rest.counted.start, end, n)
    rest.counted = Span(end, n)
    return rest.odd


cdef inline bint hides_closer(Context* context, const char_t* s, Py_ssize_t start, Py_ssize_t end,
                              Py_ssize_t n) noexcept nogil:
    if is_quoted(&context.quotes, s, start, end, n):
        return quotation_goes_on(context, s, start, end, n)
    # The answer is shorter than the thoughts as a rule, so look ahead first.
    return (fence_could_close(context, s, end, n) and is_fenced(&context.fences, s, start, n)
            and fence_goes_on(context, s, end, n))


cdef inline bint hides(Context* context, const char_t* s, Py_ssize_t start, Py_ssize_t end,
                       Py_ssize_t n) noexcept nogil:
    return is_quoted(&context.quotes, s, start, end, n) or is_fenced(&context.fences, s, start, n)


cdef enum Action:
    IGNORE
    OPEN
    MENTION
    NEST
    CLOSE
    DROP


cdef inline Action judge(Splitter self, const Token* token, const char_t* s, Py_ssize_t start,
                         Py_ssize_t n) noexcept:
    """What a delimiter means here. Only the context changes, so that an undecided answer can be taken back."""
    cdef Py_ssize_t end = start + token.length
    cdef bint closes = token.closes & (self.open | self.mentioned) or (
        token.closes_alone and not token.opens and not token.closes & self.nested)
    if closes:
        return IGNORE if hides_closer(&self.context, s, start, end, n) else CLOSE
    if token.opens and skip_space_back(s, self.piece_start, start) == self.piece_start:
        return OPEN
    if self.open:
        return NEST if token.opens else IGNORE
    if not (token.opens or token.starts_answer or token.ends_turn & self.seen):
        return IGNORE
    if not token.opens:
        return IGNORE if hides_closer(&self.context, s, start, end, n) else DROP
    if hides(&self.context, s, start, end, n):
        return IGNORE
    self.context.quotes.starved |= skip_blanks(s, end, n) == n
    if token.is_phrase or standing(s, self.piece_start, start, end, n) == STANDS_IN_SENTENCE:
        return MENTION
    return OPEN


cdef inline int add_piece(Splitter self, const char_t* s, Py_ssize_t start, Py_ssize_t end, PieceKind kind) except -1:
    cdef Span visible = trimmed_in(s, start, end)
    if visible.start < end:
        if self.count == self.capacity:
            self.pieces = <Piece*>grown_from(self.first_pieces, self.pieces, &self.capacity, sizeof(Piece))
        self.pieces[self.count] = Piece(start, end, visible, kind)
        self.count += 1
    return 0


cdef inline int act(Splitter self, Action action, const Token* token, const char_t* s, Py_ssize_t start) except -1:
    cdef Py_ssize_t end = start + token.length
    if action == NEST:
        self.nested |= token.opens
    elif action == MENTION:
        if not self.mentioned & token.opens:
            self.mentioned = token.opens
            self.mention = Span(start, end)
    elif action != IGNORE:
        if action != CLOSE:
            add_piece(self, s, self.piece_start, start, PIECE_ANSWER)
        elif token.closes & self.mentioned:
            add_piece(self, s, self.piece_start, self.mention.start, PIECE_ANSWER)
            add_piece(self, s, self.mention.end, start, PIECE_THOUGHT)
        elif self.open:
            add_piece(self, s, self.piece_start, start, PIECE_THOUGHT)
        else:
            add_piece(self, s, self.piece_start, start,
                      PIECE_BEFORE_EXTRA_CLOSER if self.seen else PIECE_UNOPENED_THOUGHT)
        self.open = token.opens if action == OPEN else 0
        self.needles = &token.closing_anchors if action == OPEN else &self.table.all_anchors
        self.seen |= token.opens | token.closes
        self.mentioned = self.nested = 0
        self.piece_start = end
        restart_quotes(&self.context.quotes, end)
        restart_fences(&self.context.fences, end)
        restart_run(&self.run, end)
    return 0


cdef inline void restart_run(FinalRun* run, Py_ssize_t at) noexcept nogil:
    run.read_to, run.start, run.inside = at, NOWHERE, NOWHERE
    restart_quotes(&run.quotes, at)


cdef inline int final_element(const char_t* s, Tag tag) noexcept nogil:
    for element in range(2):
        if after_word(s, tag.name.start, tag.name.end, FINAL_ELEMENTS[element]) == tag.name.end:
            return element
    return NOWHERE


cdef void follow_run(FinalRun* run, const char_t* s, Py_ssize_t stop, Py_ssize_t n, bint final) noexcept nogil:
    cdef Py_ssize_t at
    cdef Quotes before
    cdef Tag tag
    cdef int element
    run.quotes.more_to_come = not final
    while run.read_to < stop:
        at = find(s, run.read_to, stop, c'<')
        if run.inside == NOWHERE and skip_space(s, run.read_to, at) < at:
            run.start = NOWHERE
        run.read_to = at
        if at == stop:
            return
        before = run.quotes
        run.quotes.starved = False
        tag = read_tag(s, at, min(n, at + LONGEST_FINAL_TAG))
        element = final_element(s, tag) if tag.kind in (TAG_OPENER, TAG_CLOSER) else NOWHERE
        if element != NOWHERE and is_quoted(&run.quotes, s, at, tag.end, n):
            element = NOWHERE
        if not final and (run.quotes.starved or (tag.kind == TAG_CUT_OFF and n < at + LONGEST_FINAL_TAG)):
            run.quotes = before
            return
        run.read_to = at + 1 if element == NOWHERE else tag.end
        if element != NOWHERE and tag.kind == TAG_OPENER:
            if run.start == NOWHERE or run.inside != NOWHERE:
                run.start = at
            run.inside = element
        elif run.inside == NOWHERE:
            run.start = NOWHERE
        elif run.inside == element:
            run.inside = NOWHERE


cdef bint starts_phrase(Splitter self, const char_t* s, Py_ssize_t start, Py_ssize_t end) noexcept:
    """Whether s[start:end] is the beginning of a phrase that matters here."""
    cdef Py_ssize_t matched
    cdef Token* token
    cdef uint64_t phrases = self.table.phrases
    while phrases:
        token = &self.table.tokens[lowest_bit(phrases)]
        phrases &= phrases - 1
        if end - start <= token.anchor and (token.closes & (self.open | self.mentioned) or token.opens):
            matched = 0
            while start + matched < end and folded(s[start + matched]) == token.chars[matched]:
                matched += 1
            if start + matched == end:
                return True
    return False


cdef inline Py_ssize_t phrase_start(Splitter self, const char_t* s, Py_ssize_t end) noexcept:
    """Where such a phrase may have begun before `end`, since a phrase is found by its last character."""
    cdef Py_ssize_t start
    for start in range(max(self.piece_start, self.settled, end - self.table.longest_phrase), end):
        if (s[start] > 127 or self.table.phrase_initials >> s[start] % 32 & 1) and not (
                start and s[start - 1] < 128 and is_alnum(s[start - 1])) and starts_phrase(self, s, start, end):
            return start
    return end


cdef inline int settle(Splitter self, const char_t* s, Py_ssize_t n) noexcept:
    self.settled = self.mention.start if self.mentioned else phrase_start(self, s, self.position)
    if self.open:
        follow_run(&self.run, s, self.settled, n, False)
        self.settled = min(self.settled, self.run.read_to if self.run.start == NOWHERE else self.run.start)
    return 0


cdef int finish(Splitter self, const char_t* s, Py_ssize_t n) except -1:
    cdef Py_ssize_t answer_start = self.piece_start
    if self.open:
        if self.run.start != NOWHERE or peek(s, skip_space_back(s, 0, n) - 1, n) == c'>':
            follow_run(&self.run, s, n, n, True)
        self.truncated = self.run.read_to < n or self.run.start == NOWHERE or self.run.inside != NOWHERE
        answer_start = n if self.truncated else self.run.start
        add_piece(self, s, self.piece_start, answer_start, PIECE_THOUGHT)
    add_piece(self, s, answer_start, n, PIECE_ANSWER)
    if self.count and self.pieces[self.count - 1].kind == PIECE_BEFORE_EXTRA_CLOSER and not self.truncated:
        self.pieces[self.count - 1].kind = PIECE_ANSWER
    return 0


cdef int scan(Splitter self, const char_t* s, Py_ssize_t n, bint final) except -1:
    cdef Py_ssize_t at = self.position
    cdef Token* token
    cdef uint64_t fitting = 0
    cdef Action action
    cdef Context before
    self.context.quotes.more_to_come = not final
    self.context.next_fence_line.start = 0  # it was looked for in a shorter text
    while True:
        at = next_stop(self.table, self.needles, s, at, n, final)
        if at < n and not (fitting := tokens_that_fit(self.table, s, at, n)):
            at = after_false_stop(self.table, self.needles, s, at, n, final)
            fitting = tokens_that_fit(self.table, s, at, n) if at < n else 0
        if at >= n:
            break
        self.context.quotes.starved = False
        if not final:
            before = self.context
        token = token_at(self, s, at, n, fitting)
        action = IGNORE if token == NULL else judge(self, token, s, at - token.anchor, n)
        if not final and self.context.quotes.starved:
            self.context = before
            break
        if token == NULL:
            at += 1
        else:
            act(self, action, token, s, at - token.anchor)
            at += token.length - token.anchor
    self.position = at
    return finish(self, s, n) if final else settle(self, s, n)


@cython.final
@cython.no_gc
@cython.freelist(2)
cdef class Splitter:
    def __dealloc__(self):
        free_unless(self.first_pieces, self.pieces)

    def spans(self, bint of_answer):
        """Where the pieces of the answer lie, or those of the thoughts."""
        return [(self.pieces[index].start, self.pieces[index].end) for index in range(self.count)
                if (self.pieces[index].kind == PIECE_ANSWER) == of_answer]

    cdef int advance(self, object text, Py_ssize_t n, bint final) except -1:
        """Read on in text[:n], which must start with the text of the previous call."""
        self.text = text
        if width_of(text) == 1:
            return scan(self, <const uint8_t*>data_of(text), n, final)
        if width_of(text) == 2:
            return scan(self, <const uint16_t*>data_of(text), n, final)
        return scan(self, <const uint32_t*>data_of(text), n, final)


cdef Splitter new_splitter(DelimiterTable table, bint starts_in_thought):
    cdef Splitter splitter = Splitter.__new__(Splitter)
    splitter.table, splitter.needles = table, &table.all_anchors
    splitter.pieces, splitter.capacity = splitter.first_pieces, FIRST_PIECES
    splitter.open = splitter.seen = starts_in_thought  # the first dialect
    restart_run(&splitter.run, 0)
    return splitter


cdef inline Splitter split_from(object text, DelimiterTable table, bint starts_in_thought, Py_ssize_t at):
    cdef Splitter splitter = new_splitter(table, starts_in_thought)
    splitter.position = at
    splitter.advance(text, checked_length(text), True)
    return splitter


cpdef Splitter split(object text, DelimiterTable table, bint starts_in_thought):
    return split_from(text, table, starts_in_thought, 0)


cdef Splitter split_if_needed(object text, const char_t* s, DelimiterTable table, bint starts_in_thought,
                              Py_ssize_t quiet_to):
    """None if the text is plainly all answer. No delimiter may have its anchor before `quiet_to`."""
    cdef Py_ssize_t n = length_of(text), at = next_stop(table, &table.all_anchors, s, quiet_to, n, True)
    if at < n and not tokens_that_fit(table, s, at, n):
        at = after_false_stop(table, &table.all_anchors, s, at, n, True)
    return split_from(text, table, starts_in_thought, at) if at < n or starts_in_thought else None
