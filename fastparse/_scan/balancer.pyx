"""The brace balancer: where does the value that opens here end, and is it strict JSON?

It follows the grammar rather than counting brackets, so it gives up at the first character that JSON forbids and the
decoder is never run on a value that it would refuse. `NaN` and `Infinity` are not JSON. Nothing is allocated, and
string bodies are skipped with the vector search. O(length of the value).
"""

from libc.stdint cimport uint8_t, uint32_t

from .escapes cimport could_be_latex, escape_length, is_latex
from .gil cimport Scan, end_scan, scanned_to, start_scan
from .text cimport MAX_DEPTH, NOWHERE, char_t, choose_vector_level, find_in_key, find_in_string

choose_vector_level()


cdef inline Py_ssize_t skip_json_space(const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept nogil:
    while at < n and s[at] <= c' ' and is_json_space(s[at]):
        at += 1
    return at


cdef inline Py_ssize_t string_end(Walk* found, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t inside = at + 1
    cdef int length = 1
    while length:
        at = find_in_string(s, at + length, n)
        if at == n or s[at] != c'\\':
            return at + 1 if at < n and s[at] == c'"' else NOWHERE
        length = escape_length(s, at, n)
        if could_be_latex(s, at, n):
            found.has_latex = found.has_latex or is_latex(s, inside, at, n, False)
    return NOWHERE


cdef inline Py_ssize_t key_end(Walk* found, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept nogil:
    if s[at] != c'"':
        return NOWHERE
    cdef Py_ssize_t stop = find_in_key(s, at + 1, n)
    at = stop + 1 if stop < n and s[stop] == c'"' else string_end(found, s, at, n)
    if at == NOWHERE:
        return NOWHERE
    at = skip_json_space(s, at, n)
    if at == n or s[at] != c':':
        return NOWHERE
    found.contents.has_member = True
    return skip_json_space(s, at + 1, n)


cdef inline Walk follow_grammar(Scan* scan, const char_t* s, Py_ssize_t start, Py_ssize_t n) noexcept nogil:
    cdef Walk found = Walk(BALANCE_BROKEN, start, Contents(False, False, False), False)
    cdef uint8_t closers[MAX_DEPTH]
    cdef Py_ssize_t at = start, end
    cdef int depth = 0
    cdef uint32_t ch
    while at < n:
        found.end = at
        scanned_to(scan, at)
        if depth and closers[depth - 1] == c'}':
            at = key_end(&found, s, at, n)
            if at == NOWHERE or at == n:
                break
        ch = s[at]
        if ch == c'"':
            at = string_end(&found, s, at, n)
            if at == NOWHERE:
                break
            found.contents.has_value = found.contents.has_words = True
        elif ch in (c'{', c'['):
            if depth == MAX_DEPTH:
                found.balance, found.end = BALANCE_TOO_DEEP, at
                break
            closers[depth] = ch + 2
            depth += 1
            at = skip_json_space(s, at + 1, n)
            if at == n or s[at] != ch + 2:
                continue
        else:
            end = number_end(s, at, n) if ch <= c'9' else literal_end(s, at, n)
            if end == at:
                break
            found.contents.has_value = True
            found.contents.has_words |= ch > c'9'
            at = end
        at = skip_json_space(s, at, n)
        while at < n and s[at] == closers[depth - 1]:
            depth -= 1
            if depth == 0:
                found.balance, found.end = BALANCE_VALID, at + 1
                return found
            at = skip_json_space(s, at + 1, n)
        if at == n or s[at] != c',':
            break
        at = skip_json_space(s, at + 1, n)
    return found


cdef Walk walk(const char_t* s, Py_ssize_t start, Py_ssize_t n) noexcept:
    cdef Scan scan = start_scan(start)
    cdef Walk found = follow_grammar(&scan, s, start, n)
    end_scan(&scan)
    return found
