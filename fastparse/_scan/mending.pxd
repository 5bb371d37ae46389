# The repairer's state, and the list of edits that turns a broken value into JSON.

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy, strlen

from .balancer cimport Contents
from .text cimport MAX_DEPTH, char_t, grown

cdef enum Kind:  # named for users in mending.pyx, in this order
    FIX_CONTROL_CHARACTER
    FIX_INVALID_ESCAPE
    FIX_LATEX
    FIX_INNER_QUOTE
    FIX_QUOTE_STYLE
    FIX_MISSING_QUOTE
    FIX_LITERAL
    FIX_TUPLE
    FIX_BARE_KEY
    FIX_BARE_VALUE
    FIX_NUMBER
    FIX_COMMENT
    FIX_MISSING_COMMA
    FIX_EXTRA_COMMA
    FIX_BRACKET
    FIX_MISSING_CLOSER
    FIX_ELLIPSIS
    FIX_FULL_WIDTH
    FIX_SPACE
    FIX_UNLISTED  # the rest of a listed repair, or the completion of a cut-off value

cdef enum Fault:  # worded in mending.pyx, in this order
    FAULT_NO_KEY
    FAULT_NO_COLON
    FAULT_NO_VALUE
    FAULT_NO_COMMA
    FAULT_STRING_END
    FAULT_BARE_VALUE
    FAULT_NOT_A_NUMBER
    FAULT_BRACKET
    FAULT_NO_OPENER

cdef enum Stage:
    STAGE_FIRST       # after an opening bracket
    STAGE_KEY
    STAGE_COLON
    STAGE_VALUE
    STAGE_IN_STRING
    STAGE_AFTER_VALUE
    STAGE_WHOLE       # this and those below are final
    STAGE_CUT_OFF
    STAGE_FAILED
    STAGE_TOO_DEEP

cdef enum Container:
    IN_ARRAY
    IN_PARENTHESES    # a tuple once it has a comma
    IN_TUPLE
    IN_OBJECT
    IN_DOUBLED_OBJECT

cdef enum:
    END_OF_TEXT = 0x7FFFFFFF
    LOOKAHEAD = 1024

cdef struct Edit:
    Py_ssize_t at
    Py_ssize_t removed
    char text[14]
    uint8_t length
    uint8_t kind

cdef struct OpenString:
    Py_ssize_t inside
    Py_ssize_t path_end
    Py_ssize_t counted_to   # the next four describe the string's text up to here
    int brackets            # open brackets
    bint has_stray_closer
    bint in_fence
    bint in_curly_quotes
    bint in_quotation       # between two unescaped inner quotes
    uint32_t mark
    bint is_triple
    bint is_key
    bint has_inner_quote
    bint has_lone_quote
    bint has_line_break
    bint has_invalid_escape
    bint has_latex          # that was not escaped
    bint has_other_quote    # a double quote, in a string that another mark opened
    bint odd_escaped_quotes
    bint passed_boundary    # an inner quote could also have ended an element

cdef struct Progress:       # all that a step changes, so that it can be taken back
    Py_ssize_t at
    Py_ssize_t whole_to     # the end of the last whole value or opening bracket
    Py_ssize_t whole_edits  # the edits up to there
    Py_ssize_t edit_count
    Py_ssize_t start
    Py_ssize_t doubled_at   # the last brace that directly followed another, and so could be one too many
    Stage stage
    Fault fault
    int depth
    OpenString string
    Contents contents
    bint has_bare_key
    bint has_bare_value
    bint has_escaped_gap
    bint has_supplied_closer
    bint after_bare_value
    bint has_doubtful_end   # a closing quote or bracket was supplied, or a string ended with an odd quote in it

cdef struct Mender:
    Progress now
    Edit* edits
    Py_ssize_t capacity
    bint final              # no more text will come
    bint starved            # the current step looked past the end of the text
    uint8_t containers[MAX_DEPTH]


cdef inline uint32_t look(Mender* m, const char_t* s, Py_ssize_t at, Py_ssize_t n) noexcept:
    if at < n:
        return s[at]
    m.starved = True
    return END_OF_TEXT


cdef inline bint in_object(const Mender* m, int depth) noexcept:
    return m.containers[depth - 1] >= IN_OBJECT


cdef inline int edit(Mender* m, Kind kind, Py_ssize_t at, Py_ssize_t removed, const char* text) except -1:
    if m.now.edit_count == m.capacity:
        m.edits = <Edit*>grown(m.edits, &m.capacity, sizeof(Edit))
    cdef Edit* added = &m.edits[m.now.edit_count]
    m.now.edit_count += 1
    added.at, added.removed, added.kind, added.length = at, removed, kind, <uint8_t>strlen(text)
    memcpy(added.text, text, strlen(text))
    return 0


cdef inline void take_back_edits(Mender* m, Py_ssize_t start) noexcept:
    while m.now.edit_count and m.edits[m.now.edit_count - 1].at >= start:
        m.now.edit_count -= 1


cdef inline int fail(Mender* m, Fault fault, Py_ssize_t at) noexcept:
    m.now.stage, m.now.fault, m.now.at = STAGE_FAILED, fault, at
    return 0


cdef inline int end_value(Mender* m, Py_ssize_t end) noexcept:
    m.now.stage = STAGE_AFTER_VALUE
    m.now.at = m.now.whole_to = end
    m.now.whole_edits = m.now.edit_count
    m.now.after_bare_value = False
    return 0


cdef str edited(object text, Py_ssize_t start, Py_ssize_t end, const Edit* edits, Py_ssize_t count)
cdef tuple repairs_of(const Edit* edits, Py_ssize_t count)
cdef tuple kinds_of(const Edit* edits, Py_ssize_t count)
cdef str describe(Fault fault)
