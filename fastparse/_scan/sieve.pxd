# Looking for several words at once, in any letter case. simd.h describes the tables.

from libc.stdint cimport uint8_t, uint32_t

from .text cimport char_at, char_t, folded, is_alnum, length_of

cdef enum:
    WINDOW = 5  # the characters from one before a word's anchor to three after it
    SLOTS = 128
    GROUPS = 8
    ANY = 0x110000
    WIDE = 255  # a wider character, where text is read as bytes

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


cdef inline bint allows(uint32_t ch, uint32_t slot) noexcept:
    """Whether a character with these low bits can be a form of `ch`."""
    return ch == ANY or (folded(slot) if ch < 128 else slot) == ch % SLOTS


cdef inline void add_by_anchor(Sieve* sieve, str word, Py_ssize_t anchor, int group) noexcept:
    """For AVX2. Words that share a group let mixtures of their characters through. The caller sets `anchors`."""
    cdef uint32_t ch
    cdef int place, slot
    for place in range(WINDOW):
        ch = char_or_any(word, anchor - 1 + place)
        for slot in range(SLOTS):
            sieve.by_nibble[place][slot % 16] |= allows(ch, slot) << group


cdef inline void add_by_window(Sieve* sieve, str word, Py_ssize_t start, int group) noexcept:
    """The same for AVX-512, which knows a word by the four characters from `start`."""
    cdef uint32_t ch
    cdef int place, slot
    for place in range(4):
        ch = byte_or_any(word, start + place)
        for slot in range(SLOTS):
            if place:
                sieve.later[place - 1][slot % 64] |= allows(ch, slot) << group
            else:
                sieve.first[slot] |= allows(ch, slot) << group


cdef inline void add_word(Sieve* sieve, str word, int group) noexcept:
    """One whose anchor is its first character."""
    add_by_anchor(sieve, word, 0, group)
    add_by_window(sieve, word, 0, group)
