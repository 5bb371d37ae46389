from libc.stdint cimport uint32_t

from .text cimport Span, char_t

cdef struct Quotes:
    Py_ssize_t read_to    # marks before this offset are paired already
    Py_ssize_t next_mark  # no mark or line break lies between the last question and this offset
    Span latest           # the last quotation found, with its marks
    uint32_t mark
    bint more_to_come     # the text may grow
    bint starved          # an answer depended on text that has not come yet

cdef struct Fences:
    Py_ssize_t read_to
    Py_ssize_t floor      # counts as the start of a line
    Py_ssize_t length     # of the run that opened the current fence; 0 outside a fence
    Span language
    uint32_t mark

cdef enum Standing:
    STANDS_APART
    STANDS_IN_SENTENCE
    STANDS_AT_LINE_END

cdef bint finds_quotation(Quotes* quotes, const char_t* s, Py_ssize_t start, Py_ssize_t end,
                          Py_ssize_t n) noexcept nogil
cdef bint is_fenced(Fences* fences, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept nogil
cdef Span next_fence_line(const char_t* s, Py_ssize_t floor, Py_ssize_t at, Py_ssize_t stop,
                          Py_ssize_t n) noexcept nogil
cdef Standing standing(const char_t* s, Py_ssize_t floor, Py_ssize_t start, Py_ssize_t end,
                       Py_ssize_t n) noexcept nogil


cdef inline bint is_quoted(Quotes* quotes, const char_t* s, Py_ssize_t start, Py_ssize_t end,
                           Py_ssize_t n) noexcept nogil:
    """Whether s[start:end] lies in a quotation, which is then `quotes.latest`. Most markup starts or ends a line."""
    if start < quotes.latest.end:
        return True
    if start <= quotes.read_to or s[start - 1] == c'\n' or (not quotes.more_to_come and (end >= n or s[end] == c'\n')):
        return False
    return finds_quotation(quotes, s, start, end, n)


cdef inline void restart_quotes(Quotes* quotes, Py_ssize_t at) noexcept nogil:
    """Real markup ends here, so no quotation is open."""
    quotes.read_to = at
    quotes.latest.end = 0


cdef inline void restart_fences(Fences* fences, Py_ssize_t at) noexcept nogil:
    fences.read_to = fences.floor = at
    fences.length = 0


cdef inline void enter_fence(Fences* fences, Py_ssize_t start, Span language) noexcept nogil:
    fences.length, fences.mark, fences.language, fences.read_to = language.start - start, c'`', language, language.end
