"""Compile the scanners. Everything else about the package is in pyproject.toml."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

SCANNERS = Path("fastparse/_scan")
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
    "freethreading_compatible": True,
}

extensions = [
    Extension(
        ".".join(source.with_suffix("").parts),
        [source.as_posix()],
        include_dirs=[SCANNERS.as_posix()],
        depends=[(SCANNERS / "simd.h").as_posix()],
        extra_compile_args=[] if sys.platform == "win32" else ["-O2", "-g0"],
    )
    for source in sorted(SCANNERS.glob("*.pyx"))
]

setup(
    ext_modules=cythonize(extensions, build_dir="build/cython", compiler_directives=DIRECTIVES),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
