# Looking for several words at once, in any letter case. simd.h describes the tables.

from libc.stdint cimport uint8_t, uint32_t

from .text cimport Py_UNICODE_TOUPPER, char_at, char_t, is_alnum, length_of

cdef enum:
    WINDOW = 5  # the characters from one before a word's anchor to three after it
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


cdef inline void add_by_anchor(Sieve* sieve, str word, Py_ssize_t anchor, int group) noexcept:
    """For AVX2. Words that share a group let mixtures of their characters through. The caller sets `anchors`."""
    cdef int place
    for place in range(WINDOW):
        allow(sieve.by_nibble[place], 16, forms_at(word, anchor - 1 + place, ANY), group)


cdef inline void add_by_window(Sieve* sieve, str word, Py_ssize_t start, int group) noexcept:
    """The same for AVX-512, which knows a word by the four characters from `start`."""
    cdef int place
    allow(sieve.first, SLOTS, forms_at(word, start, WIDE), group)
    for place in range(3):
        allow(sieve.later[place], 64, forms_at(word, start + 1 + place, WIDE), group)


cdef inline void add_word(Sieve* sieve, str word, int group) noexcept:
    """One whose anchor is its first character."""
    add_by_anchor(sieve, word, 0, group)
    add_by_window(sieve, word, 0, group)
