"""The patterns that locate a tag or a JSON candidate in prose.

A scanner first moves the start of the search past text that holds no opener, then asks the pattern where the next
candidate is. Each pattern looks a bounded distance ahead, so that a search is linear.
"""

from .text cimport length_of

import regex

cdef object search_tag = regex.compile(r"<[\p{L}_!]").search

# An opening bracket, unless what follows can only close something else or end a clause. A look-ahead would
# double the cost of a call, so the pattern takes that character, and misses a bracket that ends the text.
cdef object search_bracket = regex.compile(r"[{\[][^)=;&|^%?]").search

cdef object start_of = regex.Match.start


cdef inline Py_ssize_t locate(object search, object text, Py_ssize_t at, Py_ssize_t end) except -1:
    """Where a pattern next matches in text[at:end], or `end`."""
    arguments = (text, at, None if end == length_of(text) else end, False)  # too short to be worth the GIL's release
    found = search(*arguments)
    return end if found is None else start_of(found)


cdef Py_ssize_t locate_tag(object text, Py_ssize_t at, Py_ssize_t end) except -1:
    return locate(search_tag, text, at, end)


cdef Py_ssize_t locate_bracket(object text, Py_ssize_t at, Py_ssize_t end) except -1:
    return locate(search_bracket, text, at, end)
