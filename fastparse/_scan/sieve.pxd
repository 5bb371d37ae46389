# Looking for several words at once, in any letter case. simd.h describes the tables.

from libc.stdint cimport uint8_t, uint32_t

from .text cimport Py_UNICODE_TOUPPER, char_at, char_t, is_alnum, length_of

cdef enum:
    WINDOW = 4
    SLOTS = 128
    GROUPS = 8
    ANY = 0x110000
    WIDE = 255  # a wider character, where text is read as bytes
    DOTTED_CAPITAL_I = 0x130
    KELVIN_SIGN = 0x212A

cdef struct Forms:  # of a character, in either case
    uint32_t lower
    uint32_t upper
    uint32_t wide_upper

cdef extern from "simd.h" nogil:
    enum:
        REACH "FP_SIEVE_REACH"
    ctypedef struct Sieve "fp_sieve":
        uint8_t first[128]
        uint8_t later[3][64]
        uint8_t first_high[16]
        uint8_t low_nibble[4][16]
    Py_ssize_t fp_sift(const void* text, int width, Py_ssize_t at, Py_ssize_t end, const Sieve* sieve)


cdef inline Py_ssize_t sift(const char_t* s, Py_ssize_t at, Py_ssize_t n, const Sieve* sieve) noexcept nogil:
    """Pass over some text that holds no anchor of a whole word, or none of it."""
    return fp_sift(s, sizeof(char_t), at, n, sieve)


cdef inline Forms forms_at(str word, Py_ssize_t at, uint32_t widest) noexcept:
    """What can stand at this place of a lower-case word. Beyond ASCII, a character with a case counts as ANY."""
    cdef uint32_t ch = char_at(word, at) if 0 <= at < length_of(word) else ANY
    if ch == ANY or (ch >= 128 and (is_alnum(ch) or Py_UNICODE_TOUPPER(ch) != ch)):
        return Forms(ANY, ANY, ANY)
    cdef uint32_t wide_upper = DOTTED_CAPITAL_I if ch == c'i' else KELVIN_SIGN if ch == c'k' else ch
    return Forms(min(ch, widest), min(Py_UNICODE_TOUPPER(ch), widest), min(wide_upper, widest))


cdef inline bint allows(Forms forms, uint32_t slot, uint32_t size) noexcept:
    """Whether a form has these low bits."""
    return forms.lower == ANY or slot in (forms.lower % size, forms.upper % size, forms.wide_upper % size)


cdef inline void allow(uint8_t* table, uint32_t size, Forms forms, int group) noexcept:
    cdef uint32_t slot
    for slot in range(size):
        table[slot] |= allows(forms, slot, size) << group


cdef inline void add_word(Sieve* sieve, str word, Py_ssize_t start, int group) noexcept:
    """Its window begins at `start`. Words that share a group let mixtures of their characters through."""
    cdef Forms first = forms_at(word, start, 127)
    cdef int place
    if first.lower != ANY:
        first = Forms(first.lower >> 4, first.upper >> 4, first.wide_upper >> 4)
    allow(sieve.first_high, 16, first, group)
    allow(sieve.first, SLOTS, forms_at(word, start, WIDE), group)
    for place in range(WINDOW):
        allow(sieve.low_nibble[place], 16, forms_at(word, start + place, 127), group)
        if place:
            allow(sieve.later[place - 1], 64, forms_at(word, start + place, WIDE), group)
