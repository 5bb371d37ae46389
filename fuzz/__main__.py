"""python -m fuzz TARGET [libFuzzer's options, or files to replay]

The corpus grows from run to run in build/fuzz/TARGET/corpus, and a failing input is saved beside it.
"""

import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["fastparse"]):
    import fastparse.batch  # noqa: F401

from .seeds import write_dictionary, write_seeds
from .targets import TARGETS

program, name, *arguments = sys.argv
target = TARGETS[name]
folder = Path("build/fuzz", name)
corpus, dictionary = folder / "corpus", folder / "dictionary"
corpus.mkdir(parents=True, exist_ok=True)
write_seeds(corpus, as_records=name == "records")
write_dictionary(dictionary, as_records=name == "records")
if all(argument.startswith("-") for argument in arguments):
    arguments.append(str(corpus))

defaults = [
    f"-dict={dictionary}",
    f"-artifact_prefix={folder}/",
    "-max_len=600",  # several vectors, and past the nesting limit; longer inputs only slow the search
    "-len_control=10",
    "-timeout=20",
    "-detect_leaks=0",
    "-print_final_stats=1",
]
atheris.Setup([program, *defaults, *arguments], lambda data: data and target(data[0], data[1:]))
atheris.Fuzz()
