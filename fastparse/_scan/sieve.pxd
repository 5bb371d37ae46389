# Looking for several words at once, in any letter case. simd.h describes the tables.

from libc.stdint cimport uint8_t, uint32_t

from .text cimport char_at, char_t, folded, is_alnum, length_of

cdef enum:
    WINDOW = 5  # the characters from one before a word's anchor to three after it
    SLOTS = 128
    GROUPS = 8

cdef extern from "simd.h" nogil:
    ctypedef struct Sieve "fp_sieve":
        uint32_t anchors[4]
        uint8_t by_nibble[5][16]
        uint8_t first[128]
        uint8_t third[64]
        uint8_t fourth[64]
    Py_ssize_t fp_sift(const void* text, int width, Py_ssize_t at, Py_ssize_t end, const Sieve* sieve)
    Py_ssize_t fp_sift_ahead(const void* text, int width, Py_ssize_t at, Py_ssize_t end, const Sieve* sieve)


cdef inline Py_ssize_t sift(const char_t* s, Py_ssize_t at, Py_ssize_t n, const Sieve* sieve) noexcept nogil:
    """Pass over some text that holds no anchor of a word, or none of it."""
    return fp_sift(s, sizeof(char_t), at, n, sieve)


cdef inline Py_ssize_t sift_ahead(const char_t* s, Py_ssize_t at, Py_ssize_t n, const Sieve* sieve) noexcept nogil:
    """The same, only on machines where it costs no more than a search. It needs no `anchors`."""
    return fp_sift_ahead(s, sizeof(char_t), at, n, sieve)


cdef inline bint allows(str word, Py_ssize_t at, uint32_t slot) noexcept:
    """Whether a character with these low bits can stand at this place of a lower-case word, or beside it."""
    if not 0 <= at < length_of(word):
        return True
    cdef uint32_t ch = char_at(word, at)
    return folded(slot) == ch if ch < 128 else is_alnum(ch) or ch % SLOTS == slot


cdef inline void add_word(Sieve* sieve, str word, Py_ssize_t anchor, int group) noexcept:
    """Words that share a group let mixtures of their characters through. The caller sets `anchors`."""
    cdef Py_ssize_t place, start = max(anchor - 3, 0)
    cdef int slot
    for slot in range(SLOTS):
        for place in range(WINDOW):
            sieve.by_nibble[place][slot % 16] |= allows(word, anchor - 1 + place, slot) << group
        sieve.first[slot] |= allows(word, start, slot) << group
        sieve.third[slot % 64] |= allows(word, start + 2, slot) << group
        sieve.fourth[slot % 64] |= allows(word, start + 3, slot) << group
    sieve.first[SLOTS - 1] |= (char_at(word, start) >= SLOTS) << group
