from .mending cimport Mender
from .text cimport char_t

cdef enum Verdict:
    QUOTE_INNER
    QUOTE_CLOSES
    QUOTE_STARTS_NEXT   # it opens the next key or element, so the string's own closing quote is missing
    QUOTE_UNCLEAR


cdef Verdict judge_quote(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept
cdef bint structure_follows(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept
cdef Py_ssize_t end_before_closers(Mender* m, const char_t* s, Py_ssize_t line_break, Py_ssize_t n) noexcept
cdef bint next_block_starts(Mender* m, const char_t* s, Py_ssize_t line_break, Py_ssize_t n) noexcept
cdef bint next_bare_member_starts(Mender* m, const char_t* s, Py_ssize_t line_break, Py_ssize_t n) noexcept
cdef Verdict judge_other_quote(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept
