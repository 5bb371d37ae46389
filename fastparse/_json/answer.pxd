# What the compiled module calls and reads without going through Python.

from .choice cimport outcome_in
from .readings cimport options_for

cdef object NoJsonError
cdef tuple _NO_JSON

cdef object _value_of(outcome)

# Like built-in functions, these leave no frame in a traceback. Making one up took a seventh of a reply without JSON.
cdef extern from "frameobject.h":
    """
    #define PyFrame_New(thread, code, globals, locals) NULL
    """
