cimport cython
from libc.stdint cimport uint32_t, uint64_t

from .sieve cimport SLOTS, Sieve

cdef enum:
    MAX_TOKENS = 64  # a set of tokens, or of dialects, is one 64-bit mask
    MAX_NEEDLES = 4
    PLACES = 9       # the character before an anchor, and the eight from it on

cdef struct Needles:
    uint32_t chars[MAX_NEEDLES]
    int count

cdef struct Token:
    uint32_t* chars  # in lower case
    uint64_t head    # the first eight of them
    Py_ssize_t length
    Py_ssize_t anchor
    uint32_t anchor_as_spelled  # `İ` is not the capital of its own lower case
    uint64_t opens   # each mask: the dialects in which the token has that role
    uint64_t closes
    uint64_t starts_answer
    uint64_t ends_turn
    bint closes_alone
    bint is_phrase
    Needles closing_anchors  # of an opener


@cython.final
cdef class DelimiterTable:
    cdef Token tokens[MAX_TOKENS]
    cdef uint64_t fits[PLACES][SLOTS]
    cdef Sieve sieve
    cdef Sieve sieve_with_brackets
    cdef Needles all_anchors
    cdef uint64_t phrases
    cdef uint32_t phrase_initials  # by five bits, which the two cases of an ASCII letter share
    cdef Py_ssize_t longest_phrase
    cdef readonly frozenset tag_names
    cdef uint64_t tag_initials  # of those names, by six bits

    cdef add(self, int index, str text, object as_spelled)
