"""Compile the scanners. Everything else about the package is in pyproject.toml.

FASTPARSE_SANITIZE=1 builds them with AddressSanitizer and UBSan (gcc or clang), for `make sanitize` and `make fuzz`.
"""

import os
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

PACKAGE = Path("fastparse")
HEADERS = sorted(PACKAGE.rglob("*.h"))
# Plain Python that runs on every call. Compiled as it stands, it saves up to a tenth of the time of a short reply.
FACADE = ("_parse", "_reasoning", "_tags", "_json/answer", "_json/cues", "_json/strict", "batch/replies")
DIRECTIVES = {"language_level": 3, "annotation_typing": False, "auto_pickle": False, "freethreading_compatible": True}
SCANNER_DIRECTIVES = {"boundscheck": False, "wraparound": False, "cdivision": True}
# Cython's support code, compiled once instead of into every module.
SHARED_MODULE = "fastparse._cython"

if os.environ.get("FASTPARSE_SANITIZE") == "1":
    link_flags = ["-fsanitize=address,undefined"]
    # CPython's own flags make signed overflow wrap, which would hide it from UBSan, and turn its assertions off.
    compile_flags = [*link_flags, "-fno-sanitize-recover=all", "-fno-wrapv", "-UNDEBUG", "-Og", "-g1", "-w"]
    compile_flags.append("-fno-sanitize=pointer-overflow")  # Cython adds 0 to NULL in a call without arguments
elif sys.platform == "win32":
    link_flags, compile_flags = [], []
else:
    # -fno-plt: calls into the interpreter go there directly.
    # -fno-builtin-memset: gcc would clear a scanner's state with an instruction that is slow to start.
    link_flags, compile_flags = [], ["-O3", "-g0", "-fno-builtin-memset", *["-fno-plt"] * (sys.platform == "linux")]


def extension(name: str, source: str) -> Extension:
    return Extension(
        name,
        [source],
        include_dirs=sorted({header.parent.as_posix() for header in HEADERS}),
        depends=[header.as_posix() for header in HEADERS],
        extra_compile_args=compile_flags,
        extra_link_args=link_flags,
    )


def extensions(sources: Iterable[Path]) -> list[Extension]:
    return [extension(".".join(source.with_suffix("").parts), source.as_posix()) for source in sorted(sources)]


if __name__ == "__main__":  # Cython's worker processes may import this file
    jobs = int(os.environ.get("JOBS") or os.cpu_count() or 1)
    translate = partial(cythonize, build_dir="build/cython", nthreads=jobs, shared_utility_qualified_name=SHARED_MODULE)
    scanners = [*extensions(PACKAGE.rglob("*.pyx")), extension(SHARED_MODULE, "fastparse/_cython.c")]
    setup(
        ext_modules=[
            *translate(scanners, compiler_directives=DIRECTIVES | SCANNER_DIRECTIVES),
            *translate(extensions(PACKAGE / f"{name}.py" for name in FACADE), compiler_directives=DIRECTIVES),
        ],
        options={"build_ext": {"parallel": jobs}},
    )
