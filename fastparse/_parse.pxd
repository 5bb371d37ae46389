# What the compiled module calls and reads without going through Python.

from ._json.readings cimport options_for
