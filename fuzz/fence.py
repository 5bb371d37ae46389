"""Make AddressSanitizer see a read just outside a text.

Left alone it cannot: a str has a header before its first character and a terminator after its last, and a stream's
buffer has spare room. The interpreter is not instrumented, so only our own modules trip over a fence.
"""

import ctypes
import gc
import sys
from contextlib import contextmanager

from fastparse import Stream

_process = ctypes.CDLL(None)
_poison, _unpoison = _process["__asan_poison_memory_region"], _process["__asan_unpoison_memory_region"]
_poison.argtypes = _unpoison.argtypes = [ctypes.c_void_p, ctypes.c_size_t]

_ASCII_HEADER = sys.getsizeof("") - 1
_HEADER = str.__basicsize__ - ctypes.sizeof(ctypes.c_void_p)


class Detached(str):
    """CPython gives a subclass's characters an allocation of their own, so a read before the first is seen too."""

    __slots__ = ()


def _layout(text):
    """The address of the first character, and the width of each."""
    if isinstance(text, bytes):
        return id(text) + bytes.__basicsize__ - 1, 1
    widest = ord(max(text))
    width = 1 if widest < 0x100 else 2 if widest < 0x10000 else 4
    if isinstance(text, Detached):
        return ctypes.c_void_p.from_address(id(text) + _HEADER).value, width
    return id(text) + (_ASCII_HEADER if text.isascii() else _HEADER), width


@contextmanager
def fenced(text, end=None):
    """Forbid everything from `end` on, the terminator included."""
    end = len(text) if end is None else end
    if len(text) < 2 or end > len(text):  # the shortest strings are shared by the whole interpreter
        yield
        return
    address, width = _layout(text)
    region = address + end * width, (len(text) + 1 - end) * width
    _poison(*region)
    try:
        yield
    finally:
        _unpoison(*region)


class FencedStream(Stream):
    """A stream that may not read its buffer beyond what it was fed."""

    fed = 0

    def _fence(self):
        return fenced(next(part for part in gc.get_referents(self) if type(part) is str), self.fed)

    def feed(self, chunk):
        self.fed += len(chunk)
        with self._fence():
            return super().feed(chunk)

    @property
    def json(self):
        with self._fence():
            return super().json
