"""The patterns that locate a tag or a JSON candidate in prose.

A scanner first moves the start of the search past text that holds no opener, then asks the pattern where the next
candidate is. Each pattern looks a bounded distance ahead, so that a search is linear.
"""

from .text cimport length_of

import regex

cdef object TAG = regex.compile(r"<[\p{L}_!]")

# An opening bracket, unless what follows can only close something else or end a clause. A look-ahead would
# double the cost of a call, so the pattern takes that character, and misses a bracket that ends the text.
cdef object BRACKET = regex.compile(r"[{\[][^)=;&|^%?]")

cdef object match_tag = TAG.match, match_bracket = BRACKET.match


cdef inline Py_ssize_t locate(object pattern, object match, object text, Py_ssize_t at, Py_ssize_t end) except -1:
    """Where a pattern next matches in text[at:end], or `end`. Trying `at` alone first spares asking for the offset."""
    arguments = (text, at, None if end == length_of(text) else end, False)  # too short to be worth the GIL's release
    if match(*arguments) is not None:
        return at
    found = pattern.search(*arguments)
    return end if found is None else found.start()


cdef Py_ssize_t locate_tag(object text, Py_ssize_t at, Py_ssize_t end) except -1:
    return locate(TAG, match_tag, text, at, end)


cdef Py_ssize_t locate_bracket(object text, Py_ssize_t at, Py_ssize_t end) except -1:
    return locate(BRACKET, match_bracket, text, at, end)
