# What the compiled module calls and reads without going through Python.

from .._scan.strict cimport valid_values
