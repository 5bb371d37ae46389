"""The patterns that locate a tag or a JSON candidate in prose.

A scanner first moves the start of the search past text that holds no opener, then asks the pattern where the next
candidate is. Each pattern looks a bounded distance ahead, so that a search is linear.
"""

import regex

search_tag = regex.compile(r"<[\p{L}_!]").search

# An opening bracket, unless what follows can only close something else or end a clause. A look-ahead would
# double the cost of a call, so the pattern takes that character, and misses a bracket that ends the text.
search_bracket = regex.compile(r"[{\[][^)=;&|^%?]").search
