"""What starting costs, and how long scans scale over threads: `python -m benchmarks.overheads`."""

import compileall
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from time import perf_counter
from timeit import repeat

import fastparse
from benchmarks.writing import Writer, fence

ROUNDS = 31
CALLS = 100  # shared among the threads
STARTS = {
    "a bare interpreter": ["-c", "pass"],
    "import json, regex": ["-c", "import json, regex"],
    "import fastparse": ["-c", "import fastparse"],
    **{f"fastparse {command}": ["-m", "fastparse", command] for command in ("json", "tags", "think", "show")},
    "fastparse batch": ["-m", "fastparse", "batch", "-", "--format", "text", "--quiet"],
}
REPLY = b"<think>Short.</think><answer>{'a': 1}</answer>"


def start_up_seconds(arguments: list[str]) -> float:
    began = perf_counter()
    subprocess.run([sys.executable, *arguments], input=REPLY, stdout=subprocess.DEVNULL, check=True)
    return perf_counter() - began


def seconds_on(threads: int, function: Callable[[str], object], text: str) -> float:
    def work(_: int) -> None:
        for _ in range(CALLS // threads):
            function(text)

    with ThreadPoolExecutor(threads) as pool:
        return min(repeat(lambda: list(pool.map(work, range(threads))), number=1, repeat=3))


def main() -> None:
    compileall.compile_dir(Path(fastparse.__file__).parent, quiet=1)  # as pip does when it installs
    rounds = [[start_up_seconds(arguments) for arguments in STARTS.values()] for _ in range(ROUNDS)]  # in turns
    for name, *seconds in zip(STARTS, *rounds, strict=True):
        print(f"{name}: {min(seconds) * 1e3:.1f} ms")
    writer, size = Writer("threads", 1), 1_000_000
    scans = {
        "parse_json after maths": (fastparse.parse_json, writer.maths(size) + "\n" + fence("json", '{"a": 1}')),
        "parse_json of dense JSON": (fastparse.parse_json, writer.dense_json(size)),
        "parse_tags of dense tags": (fastparse.parse_tags, writer.dense_tags(size)),
    }
    for name, scan in scans.items():
        print(f"{name}, 1 MB: two threads give {seconds_on(1, *scan) / seconds_on(2, *scan):.2f}x one")


if __name__ == "__main__":
    main()
