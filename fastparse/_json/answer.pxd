# What the compiled module calls and reads without going through Python.

from .choice cimport outcome_in
from .readings cimport options_for
