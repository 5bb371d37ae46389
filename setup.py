"""Compile the scanners. Everything else about the package is in pyproject.toml.

FASTPARSE_SANITIZE=1 builds them with AddressSanitizer and UBSan (gcc or clang), for `make sanitize` and `make fuzz`.
"""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

PACKAGE = Path("fastparse")
HEADERS = sorted(PACKAGE.rglob("*.h"))
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
    "freethreading_compatible": True,
}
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
    link_flags, compile_flags = [], ["-O3", "-g0"]


def extension(name: str, source: str) -> Extension:
    return Extension(
        name,
        [source],
        include_dirs=sorted({header.parent.as_posix() for header in HEADERS}),
        depends=[header.as_posix() for header in HEADERS],
        extra_compile_args=compile_flags,
        extra_link_args=link_flags,
    )


if __name__ == "__main__":  # Cython's worker processes may import this file
    jobs = int(os.environ.get("JOBS") or os.cpu_count() or 1)
    modules = [extension(".".join(pyx.with_suffix("").parts), pyx.as_posix()) for pyx in sorted(PACKAGE.rglob("*.pyx"))]
    setup(
        ext_modules=cythonize(
            [*modules, extension(SHARED_MODULE, "fastparse/_cython.c")],
            build_dir="build/cython",
            compiler_directives=DIRECTIVES,
            nthreads=jobs,
            shared_utility_qualified_name=SHARED_MODULE,
        ),
        options={"build_ext": {"parallel": jobs}},
    )
