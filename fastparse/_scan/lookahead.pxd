from libc.stdint cimport uint32_t

from .mending cimport IN_ARRAY, IN_OBJECT, Mender
from .text cimport char_t

cdef enum:
    LEFT_SINGLE = 0x2018
    RIGHT_SINGLE = 0x2019
    LEFT_DOUBLE = 0x201C
    RIGHT_DOUBLE = 0x201D
    LOW_DOUBLE = 0x201E

cdef struct Gap:
    Py_ssize_t end
    bint has_line_break
    bint is_plain  # only JSON's own white space

cdef enum Next:
    NEXT_OTHER
    NEXT_END
    NEXT_FRAME        # a closing fence or tag
    NEXT_CLOSER
    NEXT_COMMA
    NEXT_ELLIPSIS
    NEXT_MEMBER       # a quoted key and its colon
    NEXT_BARE_MEMBER
    NEXT_VALUE        # a quote, an opening bracket, a number or a literal

cdef enum Tail:
    TAIL_PROSE
    TAIL_MORE_MEMBERS
    TAIL_MORE_STRING


cdef Py_ssize_t filler_end(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n, Py_ssize_t reach) noexcept
cdef Py_ssize_t ellipsis_end(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept
cdef Py_ssize_t bare_key_end(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept
cdef Py_ssize_t after_quoted_key(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept
cdef bint is_frame(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept
cdef Next what_is(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept
cdef Tail tail_of(Mender* m, const char_t* s, Py_ssize_t end, Py_ssize_t n) noexcept


cdef inline uint32_t plain(uint32_t ch) noexcept nogil:
    """The ASCII form of full-width punctuation."""
    if ch < 0x3001:
        return ch
    if ch == 0x3001:
        return c','
    return ch - 0xFEE0 if ch in (0xFF0C, 0xFF1A, 0xFF3B, 0xFF3D, 0xFF5B, 0xFF5D) else ch


cdef inline bint is_quote(uint32_t ch) noexcept nogil:
    return ch in (c'"', c"'", LEFT_SINGLE, LEFT_DOUBLE, RIGHT_DOUBLE, LOW_DOUBLE, 0xFF02)


cdef inline bint can_close(uint32_t mark, uint32_t ch) noexcept nogil:
    """Whether a quote is of the kind that ends a string opened with `mark`."""
    if mark < 128:
        return ch == mark
    if mark == <uint32_t>LEFT_SINGLE:
        return ch in (RIGHT_SINGLE, c"'")
    return ch in (RIGHT_DOUBLE, LEFT_DOUBLE, c'"', 0xFF02)


cdef inline uint32_t closer_at(const Mender* m, int depth) noexcept:
    cdef int container = m.containers[depth - 1]
    return c']' if container == IN_ARRAY else c'}' if container >= IN_OBJECT else c')'


cdef inline Gap gap_at(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n, Py_ssize_t reach) noexcept:
    """The white space and comments here. A comment counts if it ends within `reach`."""
    cdef Gap gap = Gap(at, False, True)
    cdef uint32_t ch
    reach = min(reach, n) + at
    while gap.end < n:
        ch = s[gap.end]
        if ch == c'\n':
            gap.has_line_break = True
        elif ch not in (c' ', c'\t', c'\r'):
            if c' ' < ch < 128 and ch not in (c'/', c'#', c'\\', c'>'):
                return gap
            at = filler_end(m, s, gap.end, n, reach)
            if at == gap.end:
                return gap
            gap.has_line_break |= ch == c'\\'
            gap.end, gap.is_plain = at - 1, False
        gap.end += 1
    m.starved = True
    return gap
