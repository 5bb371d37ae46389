"""The compiled scanners: text in, spans out, no I/O and no global mutable state."""
