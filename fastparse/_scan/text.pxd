# Reading a str in place, at its own width. Every range is half-open, and a search that fails returns its end.

from cpython.mem cimport PyMem_Free, PyMem_Realloc
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

ctypedef fused char_t:
    uint8_t
    uint16_t
    uint32_t

cdef enum:
    MAX_DEPTH = 256
    NOWHERE = -1
    SMALL_OBJECT = 512  # bytes that CPython allocates quickly
    REREADS = 16  # where text must be read again: at most this often on average, beyond a first allowance
    FREE_REREADING = 1 << 20

cdef struct Span:
    Py_ssize_t start
    Py_ssize_t end

cdef extern from "Python.h":
    bint PyUnicode_Check(object text)
    bint PyUnicode_IS_COMPACT(object text)
    Py_ssize_t PyUnicode_GetLength(object text) except -1
    Py_ssize_t length_of "PyUnicode_GET_LENGTH"(object text)
    int width_of "PyUnicode_KIND"(object text)
    uint32_t widest_of "PyUnicode_MAX_CHAR_VALUE"(object text)
    str PyUnicode_New(Py_ssize_t size, uint32_t widest)
    void* data_of "PyUnicode_DATA"(object text)
    uint32_t char_at "PyUnicode_READ_CHAR"(object text, Py_ssize_t index)
    str substring "PyUnicode_Substring"(object text, Py_ssize_t start, Py_ssize_t end)
    Py_ssize_t PyUnicode_FindChar(object text, uint32_t ch, Py_ssize_t start, Py_ssize_t end, int direction)
    bint Py_UNICODE_ISSPACE(uint32_t ch) nogil
    bint Py_UNICODE_ISALPHA(uint32_t ch) nogil
    bint Py_UNICODE_ISDECIMAL(uint32_t ch) nogil
    uint32_t Py_UNICODE_TOLOWER(uint32_t ch) nogil
    uint32_t Py_UNICODE_TOUPPER(uint32_t ch) nogil

cdef extern from "simd.h" nogil:
    const char* choose_vector_level "fp_choose_level"()
    int lowest_bit "fp_lowest_bit"(uint64_t bits)
    enum:
        FP_AHEAD
        FP_ONE
        FP_TWO
        FP_STRING
        FP_PAIR
    Py_ssize_t fp_search(const void* text, int width, Py_ssize_t at, Py_ssize_t end, int mode,
                         uint32_t a, uint32_t b, uint32_t c, uint32_t d)
    Py_ssize_t fp_search_near(const void* text, int width, Py_ssize_t at, Py_ssize_t end, int mode,
                              uint32_t a, uint32_t b, uint32_t c, uint32_t d)
    void fp_prefetch(const void* at)
    uint64_t fp_eight(const void* text, int width, Py_ssize_t at, Py_ssize_t end)
    Py_ssize_t fp_find(const void* text, int width, Py_ssize_t at, Py_ssize_t end,
                       uint32_t a, uint32_t b, uint32_t c, uint32_t d, bint controls)


cdef inline Py_ssize_t checked_length(object text) except -1:
    if not PyUnicode_Check(text):
        raise TypeError(f"expected str, not {type(text).__name__}")
    return length_of(text) if PyUnicode_IS_COMPACT(text) else PyUnicode_GetLength(text)  # which readies it


cdef inline void* grown(void* items, Py_ssize_t* capacity, size_t item_size) except NULL:
    """Grow an array; on failure the old one stays valid and its owner frees it."""
    cdef Py_ssize_t wanted = capacity[0] * 4 if capacity[0] < 64 else capacity[0] + capacity[0] // 8 + 64
    wanted = max(wanted, <Py_ssize_t>(SMALL_OBJECT // item_size))
    items = PyMem_Realloc(items, wanted * item_size)
    if items == NULL:
        raise MemoryError
    capacity[0] = wanted
    return items


cdef inline void* grown_from(void* first, void* items, Py_ssize_t* capacity, size_t item_size) except NULL:
    """The same for an array that starts as `first`, inside its owner, so that a short reply allocates nothing."""
    cdef size_t filled = capacity[0] * item_size
    if items != first:
        return grown(items, capacity, item_size)
    return memcpy(grown(NULL, capacity, item_size), first, filled)


cdef inline void free_unless(void* first, void* items) noexcept:
    if items != first:
        PyMem_Free(items)


cdef inline bint is_space(uint32_t ch) noexcept nogil:
    if ch <= c' ':
        return 0x1F0003E00ULL >> ch & 1  # as `str.isspace`: 9 to 13, and 28 to 32
    return ch > 127 and (Py_UNICODE_ISSPACE(ch) or ch == 0xFEFF)  # a byte-order mark is as invisible


cdef inline bint is_digit(uint32_t ch) noexcept nogil:
    return c'0' <= ch <= c'9'


cdef inline bint is_ascii_letter(uint32_t ch) noexcept nogil:
    return c'a' <= (ch | 32) <= c'z'


cdef inline bint is_letter(uint32_t ch) noexcept nogil:
    return is_ascii_letter(ch) if ch < 128 else Py_UNICODE_ISALPHA(ch)


cdef inline bint is_alnum(uint32_t ch) noexcept nogil:
    if ch < 128:
        return is_ascii_letter(ch) or is_digit(ch)
    return Py_UNICODE_ISALPHA(ch) or Py_UNICODE_ISDECIMAL(ch)


cdef inline bint is_identifier_part(uint32_t ch) noexcept nogil:
    return is_ascii_letter(ch) or is_digit(ch) or ch == c'_'


cdef inline uint32_t folded(uint32_t ch) noexcept nogil:
    if ch < 128:
        return ch | 32 if c'A' <= ch <= c'Z' else ch
    return Py_UNICODE_TOLOWER(ch)


cdef inline uint32_t peek(const char_t* s, Py_ssize_t at, Py_ssize_t end) noexcept nogil:
    """The character at an offset; a line break outside the text."""
    return s[at] if 0 <= at < end else c'\n'


cdef inline void prefetch_start(const char_t* s, Py_ssize_t n) noexcept nogil:
    """A search asks for text ahead of itself, so never for the first part."""
    cdef Py_ssize_t at
    for at in range(64, min(n * <Py_ssize_t>sizeof(char_t), FP_AHEAD), 64):
        fp_prefetch(<const char*>s + at)


cdef inline uint64_t eight(const char_t* s, Py_ssize_t at, Py_ssize_t end) noexcept nogil:
    """The next eight characters as bytes, to be judged at once. There must be at least one."""
    return fp_eight(s, sizeof(char_t), at, end)


cdef inline Py_ssize_t leading_zero_bytes(uint64_t chars) noexcept nogil:
    return <unsigned int>lowest_bit(chars) // 8 if chars else 8


cdef inline Py_ssize_t same_ascii(uint64_t one, uint64_t other) noexcept nogil:
    """How far two results of `eight` are known to agree."""
    return leading_zero_bytes((one ^ other) | (one & 0x8080808080808080ULL))


cdef inline Py_ssize_t ascii_letters(uint64_t chars) noexcept nogil:
    """How many a result of `eight` starts with. The sums carry into a byte's top bit from `a` on, and after `z`."""
    cdef uint64_t lower = (chars & 0x7F7F7F7F7F7F7F7FULL) | 0x2020202020202020ULL
    return leading_zero_bytes(
        (~(lower + 0x1F1F1F1F1F1F1F1FULL) | (lower + 0x0505050505050505ULL) | chars) & 0x8080808080808080ULL)


cdef inline Py_ssize_t find(const char_t* s, Py_ssize_t at, Py_ssize_t end, uint32_t a) noexcept nogil:
    return fp_search(s, sizeof(char_t), at, end, FP_ONE, a, 0, 0, 0)


cdef inline Py_ssize_t find_either(const char_t* s, Py_ssize_t at, Py_ssize_t end,
                                   uint32_t a, uint32_t b) noexcept nogil:
    return fp_search(s, sizeof(char_t), at, end, FP_TWO, a, b, 0, 0)


cdef inline Py_ssize_t find_in_string(const char_t* s, Py_ssize_t at, Py_ssize_t end) noexcept nogil:
    """A double quote, a backslash or a control character."""
    return fp_search(s, sizeof(char_t), at, end, FP_STRING, c'"', c'\\', 0, 0)


cdef inline Py_ssize_t find_in_key(const char_t* s, Py_ssize_t at, Py_ssize_t end) noexcept nogil:
    return fp_search_near(s, sizeof(char_t), at, end, FP_STRING, c'"', c'\\', 0, 0)


cdef inline Py_ssize_t find_pair(const char_t* s, Py_ssize_t at, Py_ssize_t end, uint32_t first,
                                 uint32_t a, uint32_t b, uint32_t c) noexcept nogil:
    """`first`, with one of the three after it."""
    at = fp_search(s, sizeof(char_t), at, end - 1, FP_PAIR, first, a, b, c)
    return at if at < end - 1 else end


cdef inline Py_ssize_t skip_space(const char_t* s, Py_ssize_t at, Py_ssize_t end) noexcept nogil:
    while at < end and is_space(s[at]):
        at += 1
    return at


cdef inline Py_ssize_t skip_space_back(const char_t* s, Py_ssize_t floor, Py_ssize_t at) noexcept nogil:
    while at > floor and is_space(s[at - 1]):
        at -= 1
    return at


cdef inline Py_ssize_t skip_blanks(const char_t* s, Py_ssize_t at, Py_ssize_t end) noexcept nogil:
    """Skip white space within the line."""
    while at < end and s[at] != c'\n' and is_space(s[at]):
        at += 1
    return at


cdef inline Py_ssize_t skip_blanks_back(const char_t* s, Py_ssize_t floor, Py_ssize_t at) noexcept nogil:
    while at > floor and s[at - 1] != c'\n' and is_space(s[at - 1]):
        at -= 1
    return at


cdef inline Py_ssize_t line_start(const char_t* s, Py_ssize_t floor, Py_ssize_t at) noexcept nogil:
    while at > floor and s[at - 1] != c'\n':
        at -= 1
    return at


cdef inline bint starts_line(const char_t* s, Py_ssize_t floor, Py_ssize_t at) noexcept nogil:
    at = skip_blanks_back(s, floor, at)
    return at <= floor or s[at - 1] == c'\n'


cdef inline bint ends_line(const char_t* s, Py_ssize_t at, Py_ssize_t end) noexcept nogil:
    return peek(s, skip_blanks(s, at, end), end) == c'\n'


cdef inline Py_ssize_t after_word(const char_t* s, Py_ssize_t at, Py_ssize_t end, const char* word) noexcept nogil:
    """Where a lower-case ASCII word ends if it stands at `at` in any letter case, else 0."""
    while word[0]:
        if at >= end or (s[at] | 32 if is_ascii_letter(word[0]) else s[at]) != word[0]:
            return 0
        at += 1
        word += 1
    return at


cdef inline Py_ssize_t find_in(object text, Py_ssize_t at, Py_ssize_t end, uint32_t ch) noexcept:
    at = PyUnicode_FindChar(text, ch, at, end, 1)
    return end if at < 0 else at


cdef inline Span trimmed_in(const char_t* s, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
    start = skip_space(s, start, end)
    return Span(start, skip_space_back(s, start, end))


cdef inline Span trimmed(object text, Py_ssize_t start, Py_ssize_t end) noexcept:
    if width_of(text) == 1:
        return trimmed_in(<const uint8_t*>data_of(text), start, end)
    if width_of(text) == 2:
        return trimmed_in(<const uint16_t*>data_of(text), start, end)
    return trimmed_in(<const uint32_t*>data_of(text), start, end)


cdef inline str in_lower_case(object text):
    """Character by character, as the scanners compare: `str.lower` can change a text's length."""
    cdef Py_ssize_t at = 0, n = checked_length(text)
    if widest_of(text) >= 128:
        return "".join([chr(folded(ord(ch))) for ch in text])
    cdef const uint8_t* s = <const uint8_t*>data_of(text)
    while at < n and not c'A' <= s[at] <= c'Z':
        at += 1
    return text if at == n and type(text) is str else str.lower(text)
