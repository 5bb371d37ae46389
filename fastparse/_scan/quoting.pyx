"""Is a piece of markup meant, or only mentioned? Quotations, code fences and words in a sentence.

A quotation is a pair of backtick runs, straight quotes or curly quotes on one line. A mark after a digit or inside a
word opens none, and a mark that itself looks like an opening one closes none.

A fence opens with three or more backticks or tildes that start a line, or with backticks and a language that end
one. A run as long, with nothing after it, closes it; one with a language starts the next fence instead.

Nothing is read until a scanner asks, and scanners ask in order of offset. Each cursor only moves forward, and a
search for a closing mark stops at the next mark of its kind, so all questions about a text cost O(n) together.
"""

from libc.stdint cimport uint32_t

from .text cimport (
    NOWHERE, Span, after_word, char_t, choose_vector_level, ends_line, find_either, fp_find, is_alnum, is_digit,
    is_identifier_part, is_space, line_start, peek, skip_blanks, skip_blanks_back, starts_line,
)

VECTOR_LEVEL = choose_vector_level().decode()

cdef enum:
    LEFT_QUOTE = 0x201C
    RIGHT_QUOTE = 0x201D
    FIRST_UNSPACED_SCRIPT = 0x2E80  # Chinese and Japanese put no space around a word
    LONGEST_CODE_SPAN_MARK = 3
    LONGEST_LANGUAGE = 32


cdef inline Py_ssize_t run_end(const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept nogil:
    cdef uint32_t mark = s[at]
    while at < n and s[at] == mark:
        at += 1
    return at


cdef inline bint is_trailing_punctuation(uint32_t ch) noexcept nogil:
    return ch in (c',', c'.', c';', c':', c'!', c'?', c')', c']', c'}', 0x3001, 0x3002, 0xFF09, 0xFF0C)


cdef inline bint can_open(const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept nogil:
    cdef uint32_t before = peek(s, at - 1, n)
    if s[at] == c'"':
        return before != c'\\' and not is_digit(before)
    if s[at] != c"'":
        return not (after_word(s, at, n, b"```") and starts_line(s, 0, at))  # that is a fence
    if before in (c'f', c'r', c'b'):  # a string prefix in code
        before = peek(s, at - 2, n)
        return before in (c'(', c'=', c' ')
    return is_space(before) or before in (c'(', c'[', c'{', c'=', c',', c':', c'+')


cdef inline bint looks_opening(const char_t* s, Py_ssize_t start, Py_ssize_t end, Py_ssize_t n) noexcept nogil:
    cdef uint32_t before = s[start - 1], after = peek(s, end, n)
    if is_space(after) or is_trailing_punctuation(after) or after in (c'+', c'<'):
        return False
    return is_space(before) or before in (c'{', c'[', c'(', c'=', c',', c':')


cdef Py_ssize_t quotation_end(Quotes* quotes, const char_t* s, Py_ssize_t opening, Py_ssize_t inside,
                              Py_ssize_t n) noexcept nogil:
    cdef uint32_t mark = s[opening]
    cdef uint32_t closing = RIGHT_QUOTE if mark == LEFT_QUOTE else mark
    cdef Py_ssize_t at = inside, end
    while True:
        at = fp_find(s, sizeof(char_t), at, n, c'\n', c'\\', mark, closing, False)
        end = run_end(s, at, n) if at < n and s[at] == c'`' else at + 1
        if end >= n:
            quotes.starved = True
        if at >= n or s[at] == c'\n' or s[at] == <uint32_t>LEFT_QUOTE:
            return NOWHERE
        if s[at] == c'\\':
            at = end + (mark != c'`' and peek(s, end, n) != c'\n')
        elif end - at != inside - opening or (mark == c"'" and is_alnum(s[at - 1]) and is_alnum(peek(s, end, n))):
            at = end
        else:
            return NOWHERE if looks_opening(s, at, end, n) or (end - at == 3 and is_alnum(peek(s, end, n))) else end


cdef bint finds_quotation(Quotes* quotes, const char_t* s, Py_ssize_t start, Py_ssize_t end,
                          Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t at, inside, closed
    if starts_line(s, quotes.read_to, start):
        return False
    if not quotes.more_to_come:
        # The usual case, settled without reading back: nothing on the rest of the line could close a quotation.
        if quotes.next_mark < end:
            at = end
            while True:
                at = fp_find(s, sizeof(char_t), at, n, c'"', c'`', c"'", RIGHT_QUOTE, True)
                if at == n or s[at] == c'\n' or s[at] > c' ':
                    break
                at += 1
            quotes.next_mark = at
        if peek(s, quotes.next_mark, n) == c'\n':
            return False
    at = line_start(s, quotes.read_to, start)
    while True:
        at = fp_find(s, sizeof(char_t), at, start, c'"', c'`', c"'", LEFT_QUOTE, False)
        if at >= start:
            quotes.read_to = start
            return False
        inside = run_end(s, at, start) if s[at] == c'`' else at + 1
        closed = NOWHERE
        if inside - at <= LONGEST_CODE_SPAN_MARK and can_open(s, at, n):
            closed = quotation_end(quotes, s, at, inside, n)
        if closed > start:
            quotes.latest = Span(at, closed)
            quotes.mark = s[at]
            quotes.read_to = closed
            return True
        at = inside if closed == NOWHERE else closed


cdef inline Span next_fence_run(const char_t* s, Py_ssize_t at, Py_ssize_t stop, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t end
    while True:
        at = find_either(s, at, stop, c'`', c'~')
        if at >= stop:
            return Span(stop, stop)
        end = run_end(s, at, n)
        if end - at >= 3:
            return Span(at, end)
        at = end


cdef Span next_fence_line(const char_t* s, Py_ssize_t floor, Py_ssize_t at, Py_ssize_t stop,
                          Py_ssize_t n) noexcept nogil:
    """The next run of fence marks that starts or ends a line, as `floor` does; empty at `stop` if there is none."""
    cdef Span run = next_fence_run(s, at, stop, n)
    while run.start < stop and not (starts_line(s, floor, run.start) or ends_line(s, run.end, n)):
        run = next_fence_run(s, run.end, stop, n)
    return run


cdef inline Span language_after(const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t start = skip_blanks(s, at, n)
    at = start
    n = min(n, start + LONGEST_LANGUAGE)
    while at < n and (is_identifier_part(s[at]) or s[at] in (c'+', c'#', c'-')):
        at += 1
    return Span(start, at)


cdef bint is_fenced(Fences* fences, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept nogil:
    """Whether a fence is open at an offset; `fences` then describes it."""
    cdef Span run, language
    cdef bint first_on_line, named, opens
    while fences.read_to < at:
        run = next_fence_run(s, fences.read_to, at, n)
        fences.read_to = run.end
        if run.start == at or run.end - run.start < fences.length or (fences.length and s[run.start] != fences.mark):
            continue
        language = language_after(s, run.end, n)
        first_on_line = starts_line(s, fences.floor, run.start)
        named = language.end > language.start and ends_line(s, language.end, n)
        if fences.length:
            opens = first_on_line and named and language.start == run.end
            if first_on_line or ends_line(s, run.end, n) or is_space(s[run.end]):
                fences.length = 0
        elif s[run.start] == c'~':
            opens = first_on_line and ends_line(s, language.end, n)
        else:
            opens = first_on_line or (named and language.start == run.end and not is_alnum(s[run.start - 1])) or (
                after_word(s, run.end, n, b"json") and peek(s, skip_blanks(s, language.end, n), n) in (c'{', c'['))
        if opens:
            fences.length = run.end - run.start
            fences.mark = s[run.start]
            fences.language = language
    return fences.length != 0


cdef inline bint is_unspaced_letter(uint32_t ch) noexcept nogil:
    return ch >= FIRST_UNSPACED_SCRIPT and is_alnum(ch)


cdef Standing standing(const char_t* s, Py_ssize_t floor, Py_ssize_t start, Py_ssize_t end,
                       Py_ssize_t n) noexcept nogil:
    """Whether s[start:end] is a word of its own, after other words of its sentence. Real markup ends at `floor`."""
    cdef Py_ssize_t previous = skip_blanks_back(s, floor, start)
    if previous <= floor:
        return STANDS_APART
    cdef uint32_t before = s[previous - 1], after = peek(s, end, n)
    if before == after == c'*':  # in bold
        return STANDS_IN_SENTENCE
    if before in (c'(', c'/', c'=', c'>', c'"', c"'", 0xFF08):
        pass
    elif is_unspaced_letter(before):
        if is_unspaced_letter(after):
            return STANDS_IN_SENTENCE
    elif previous == start or not (is_alnum(before) or before in (c',', c'`', c')')):
        return STANDS_APART
    if ends_line(s, end, n):
        return STANDS_AT_LINE_END
    if is_space(after) or is_trailing_punctuation(after) or after in (c'/', c'"', c"'"):
        return STANDS_IN_SENTENCE
    return STANDS_APART
