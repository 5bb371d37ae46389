r"""Is this backslash an escape? `\n` is a line break in `one\ntwo`, and not in `x \neq 0` or `C:\Users\new`.

Every question reads at most ESCAPE_LOOKAROUND characters on either side.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from .text cimport char_t, is_alnum, is_ascii_letter, peek

# Commands that start with the letter of a control character, and whose remainder is no word.
LATEX_COMMANDS = """
    backslash bar barwedge bbox because begin beta between bf bfseries bgroup big bigcap bigcirc bigcup bigg biggl
    biggr bigl bigodot bigoplus bigotimes bigr bigsqcup bigstar bigtriangledown bigtriangleup bigvee bigwedge binom
    blacksquare blacktriangle blacktriangleright bm bmatrix bmod bold boldsymbol bot bowtie box boxdot boxed boxplus
    boxtimes bra braket breve bullet
    fbox flat footnote footnotesize forall frac frak framebox frown
    nabla newcommand newline newpage noindent nolimits nonumber normalsize nwarrow
    rangle rbrace rbrack rceil renewcommand rfloor rho right rightarrow rightharpoonup rightleftarrows
    rightleftharpoons rm rtimes rvert
    tanh tbinom textbackslash textbf textcolor textdegree textit textnormal textrm textsc textsf textstyle
    textsubscript textsuperscript texttt tfrac therefore theta thickapprox thinspace tilde times tiny triangle
    triangledown triangleleft triangleq triangleright
""".split()
# Commands that a line of code or a column could start like (`mid`, `eq`). They count where LaTeX is likely.
LIKELY_COMMANDS = """
    natural ncong nearrow neq nexists ngeq ngtr nleq nmid notag notin nparallel nsim nsubset nsubseteq nsupseteq
    ref tag tan tau text to top
""".split()
# Those that ordinary lines start like, even among LaTeX. They count only inside an inline formula.
COMMANDS_IN_FORMULAS = "ne neg ni nless not nu".split()

cdef enum:
    TABLE_SIZE = 1024
    PACKED_LETTERS = 12
    ANYWHERE = 1
    WHERE_LIKELY = 2
    IN_FORMULAS = 3

cdef uint64_t packed_commands[TABLE_SIZE]
cdef uint8_t command_scopes[TABLE_SIZE]


cdef inline uint64_t packed_word(const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept nogil:
    """The first letters of a lower-case word, five bits each; 0 for any other word."""
    cdef uint64_t word = 0
    n = min(n, at + PACKED_LETTERS)
    while at < n and is_ascii_letter(s[at]):
        if s[at] < c'a':
            return 0
        word = word << 5 | (s[at] & 31)
        at += 1
    return word


cdef inline size_t slot_of(uint64_t word) noexcept nogil:
    cdef size_t slot = (word * 0x9E3779B97F4A7C15ULL >> 40) % TABLE_SIZE
    while packed_commands[slot] and packed_commands[slot] != word:
        slot = (slot + 1) % TABLE_SIZE
    return slot


cdef add_commands(list commands, uint8_t scope):
    cdef uint64_t word
    cdef const uint8_t* letters
    for command in commands:
        encoded = command.encode()
        letters = encoded
        word = packed_word(letters, 0, len(encoded))
        command_scopes[slot_of(word)] = scope
        packed_commands[slot_of(word)] = word


add_commands(LATEX_COMMANDS, ANYWHERE)
add_commands(LIKELY_COMMANDS, WHERE_LIKELY)
add_commands(COMMANDS_IN_FORMULAS, IN_FORMULAS)


cdef bint in_inline_formula(const char_t* s, Py_ssize_t floor, Py_ssize_t backslash, Py_ssize_t n) noexcept nogil:
    r"""Between `\(` and `\)`, or between two `$` that hug their formula as those of two prices do not."""
    cdef Py_ssize_t at = backslash - 1, ahead = backslash + 2
    floor, n = max(floor, backslash - ESCAPE_LOOKAROUND), min(n, backslash + ESCAPE_LOOKAROUND)
    while at >= floor and s[at] != c'$' and not (s[at] == c'\\' and s[at + 1] in (c'(', c')')):
        at -= 1
    if at < floor or s[at] != c'$':
        return at >= floor and s[at + 1] == c'('
    while ahead < n and s[ahead] not in (c'$', c'"'):
        ahead += 1
    if ahead == n or s[ahead] != c'$' or s[at - 1] == c'$' or is_alnum(peek(s, ahead + 1, n)):
        return False
    cdef bint starts_word = not is_alnum(s[at - 1]) or s[at - 2] == c'\\'
    return starts_word and s[at + 1] not in (c' ', c'.', c',') and s[ahead - 1] != c' '


cdef bint is_latex(const char_t* s, Py_ssize_t floor, Py_ssize_t backslash, Py_ssize_t n,
                   bint after_latex) noexcept nogil:
    """Whether a valid escape, in the string whose text starts at `floor`, is really the start of a command."""
    cdef uint8_t scope = command_scopes[slot_of(packed_word(s, backslash + 1, n))]
    cdef Py_ssize_t end = backslash + 1
    if scope < WHERE_LIKELY:
        return scope == ANYWHERE
    while end < n and is_ascii_letter(s[end]):
        end += 1
    cdef uint32_t before = s[backslash - 1], after = peek(s, end, n)
    if scope == WHERE_LIKELY:
        if after_latex or after == c'{' or (before == c' ' and after == c' ' and peek(s, end + 1, n) != c'='):
            return True
        if s[backslash + 1] == c't' and (before in (c' ', c'{', c'(') or after in (c'(', c'^', c'_')):
            return True  # no tab would stand there
    return in_inline_formula(s, floor, backslash, n)


cdef inline bint is_any_escape(const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept nogil:
    """Of JSON or of Python."""
    return escape_length(s, at, n) or s[at + 1] == c"'" or (
        s[at + 1] in (c'x', c'U') and hex_value(s, at + 2, 2, n) >= 0)


cdef bint has_invalid_escape(const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept nogil:
    """Whether one comes soon, before the next quote."""
    cdef Py_ssize_t stop = min(n - 1, at + ESCAPE_LOOKAROUND)
    while at < stop and s[at] != c'"':
        if s[at] == c'\\' and not is_any_escape(s, at, n):
            return True
        at += 1 + (s[at] == c'\\')
    return False


cdef inline bint fits_file_name(uint32_t ch) noexcept nogil:
    return ch >= c' ' and ch not in (c'"', c'<', c'>', c':', c'|', c'?', c'{', c'}', c'=', c'^', c',', c';', c'`', c"'")


cdef Py_ssize_t path_end(const char_t* s, Py_ssize_t floor, Py_ssize_t backslash, Py_ssize_t n,
                         bint broken) noexcept nogil:
    """Where the text that `starts_path` ends as a Windows path; 0 if it is none.

    An invalid escape proves a path. Where the value is `broken` anyway, so does a drive with folders that is the
    whole string.
    """
    cdef Py_ssize_t at = backslash, end = 0, stop = min(n, backslash + ESCAPE_LOOKAROUND)
    cdef int folders = 0
    cdef bint proven = False, spaced = False
    if backslash == floor:
        at += 2
        while at < stop and (is_alnum(s[at]) or s[at] in (c'.', c'-', c'_')):
            at += 1
        if at == backslash + 2 or peek(s, at, n) != c'\\' or not is_alnum(peek(s, at + 1, n)):
            return 0
    while at < stop and fits_file_name(s[at]):
        if s[at] == c'\\':
            if s[at - 1] == c' ' or (folders and s[at - 1] == c'.' and s[at - 2] != c'.') or (
                    peek(s, at + 1, n) in (c'\\', c'(', c'[', c' ')):
                break
            proven |= not spaced and not escape_length(s, at, n)
            folders += 1
            end = at + 1
        spaced |= s[at] == c' '
        at += 1
    if broken and folders > 1 and not spaced and backslash == floor + 2 and peek(s, at, n) == c'"':
        proven = c'c' <= (s[floor] | 32) <= c'h'
    return end if proven else 0


cdef Py_ssize_t relative_path_end(const char_t* s, Py_ssize_t floor, Py_ssize_t backslash, Py_ssize_t n) noexcept nogil:
    r"""Likewise for a word such as `src\utils\test.py`: a file name, or the whole string, with an invalid escape."""
    cdef Py_ssize_t start = backslash, at = backslash, end = 0, dot = 0, stop = min(n, backslash + ESCAPE_LOOKAROUND)
    cdef bint proven = False
    while at < stop and fits_relative_path(s[at]):
        if s[at] == c'\\':
            if at + 2 >= n or not is_alnum(s[at + 1]) or (s[at + 1] == c'n' and not c'a' <= s[at + 2] <= c'z'):
                return 0
            proven |= not is_any_escape(s, at, n)
            end = at + 1
        elif s[at] == c'.' and is_ascii_letter(peek(s, at + 1, n)):
            dot = at
        at += 1
    while proven and start > max(floor, backslash - ESCAPE_LOOKAROUND) and fits_relative_path(s[start - 1]):
        start -= 1
    return end if proven and (dot > end or (start == floor and peek(s, at, n) in (c'"', c"'"))) else 0


cdef bint needs_context(const char_t* s, Py_ssize_t floor, Py_ssize_t backslash, Py_ssize_t n) noexcept nogil:
    """Whether the meaning of a backslash can depend on text after its own word."""
    return (starts_path(s, floor, backslash, n) or s[backslash + 1] in (c'b', c'f')
            or (s[backslash + 1] == c'r' and is_ascii_letter(peek(s, backslash + 2, n)))
            or command_scopes[slot_of(packed_word(s, backslash + 1, n))] >= WHERE_LIKELY)
