# Looking for several words at once, in any letter case. simd.h describes the tables.

from libc.stdint cimport uint8_t, uint32_t

from .text cimport char_at, char_t, is_alnum, length_of

cdef enum:
    WINDOW = 5  # the characters from one before a word's anchor to three after it
    SLOTS = 128
    GROUPS = 8
    ANY = 0x110000
    WIDE = 255  # a wider character, where text is read as bytes

cdef struct Slots:
    int start
    int end
    int step

cdef extern from "simd.h" nogil:
    enum:
        REACH "FP_SIEVE_REACH"
    ctypedef struct Sieve "fp_sieve":
        uint32_t anchors[4]
        uint8_t by_nibble[5][16]
        uint8_t first[128]
        uint8_t later[3][64]
    Py_ssize_t fp_sift(const void* text, int width, Py_ssize_t at, Py_ssize_t end, const Sieve* sieve)
    Py_ssize_t fp_sift_ahead(const void* text, int width, Py_ssize_t at, Py_ssize_t end, const Sieve* sieve)


cdef inline Py_ssize_t sift(const char_t* s, Py_ssize_t at, Py_ssize_t n, const Sieve* sieve) noexcept nogil:
    """Pass over some text that holds no anchor of a whole word, or none of it."""
    return fp_sift(s, sizeof(char_t), at, n, sieve)


cdef inline Py_ssize_t sift_ahead(const char_t* s, Py_ssize_t at, Py_ssize_t n, const Sieve* sieve) noexcept nogil:
    """The same, only on machines where it costs no more than a search. It needs no `anchors`."""
    return fp_sift_ahead(s, sizeof(char_t), at, n, sieve)


cdef inline uint32_t char_or_any(str word, Py_ssize_t at) noexcept:
    """What stands at this place of a lower-case word. The low bits of a letter beyond ASCII depend on its case."""
    cdef uint32_t ch = char_at(word, at) if 0 <= at < length_of(word) else ANY
    return ANY if 128 <= ch < ANY and is_alnum(ch) else ch


cdef inline uint32_t byte_or_any(str word, Py_ssize_t at) noexcept:
    cdef uint32_t ch = char_or_any(word, at)
    return ch if ch == ANY else min(ch, <uint32_t>WIDE)


cdef inline Slots slots_of(uint32_t ch) noexcept:
    """The low bits that a form of `ch` can have: a letter has two cases."""
    if ch == ANY:
        return Slots(0, SLOTS, 1)
    return Slots(ch - 32, ch + 1, 32) if c'a' <= ch <= c'z' else Slots(ch % SLOTS, ch % SLOTS + 1, 1)


cdef inline void allow(uint8_t* table, int size, uint32_t ch, int group) noexcept:
    cdef Slots slots = slots_of(ch)
    while slots.start < slots.end:
        table[slots.start % size] |= 1 << group
        slots.start += slots.step


cdef inline void add_by_anchor(Sieve* sieve, str word, Py_ssize_t anchor, int group) noexcept:
    """For AVX2. Words that share a group let mixtures of their characters through. The caller sets `anchors`."""
    cdef int place
    for place in range(WINDOW):
        allow(sieve.by_nibble[place], 16, char_or_any(word, anchor - 1 + place), group)


cdef inline void add_by_window(Sieve* sieve, str word, Py_ssize_t start, int group) noexcept:
    """The same for AVX-512, which knows a word by the four characters from `start`."""
    cdef int place
    allow(sieve.first, SLOTS, byte_or_any(word, start), group)
    for place in range(3):
        allow(sieve.later[place], 64, byte_or_any(word, start + 1 + place), group)


cdef inline void add_word(Sieve* sieve, str word, int group) noexcept:
    """One whose anchor is its first character."""
    add_by_anchor(sieve, word, 0, group)
    add_by_window(sieve, word, 0, group)
