cpdef list valid_values(text, Py_ssize_t start, bint only_first)
