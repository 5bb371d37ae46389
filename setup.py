"""Compile the scanners. Everything else about the package is in pyproject.toml.

FASTPARSE_SANITIZE=1 builds them with AddressSanitizer and UBSan (gcc or clang); `make sanitize` runs the tests so.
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

if os.environ.get("FASTPARSE_SANITIZE") == "1":
    link_flags = ["-fsanitize=address,undefined"]
    # CPython's own flags make signed overflow wrap, which would hide it from UBSan.
    compile_flags = [*link_flags, "-fno-sanitize-recover=all", "-fno-wrapv", "-fno-omit-frame-pointer", "-O1", "-g"]
else:
    link_flags = []
    compile_flags = [] if sys.platform == "win32" else ["-O3", "-g0"]

extensions = [
    Extension(
        ".".join(source.with_suffix("").parts),
        [source.as_posix()],
        include_dirs=sorted({header.parent.as_posix() for header in HEADERS}),
        depends=[header.as_posix() for header in HEADERS],
        extra_compile_args=compile_flags,
        extra_link_args=link_flags,
    )
    for source in sorted(PACKAGE.rglob("*.pyx"))
]

if __name__ == "__main__":  # Cython's worker processes may import this file
    jobs = os.cpu_count() or 1
    setup(
        ext_modules=cythonize(extensions, build_dir="build/cython", compiler_directives=DIRECTIVES, nthreads=jobs),
        options={"build_ext": {"parallel": jobs}},
    )
