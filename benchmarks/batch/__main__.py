"""Time `fastparse batch --fields id,json` against two scripts, on one core and two, and weigh its memory (POSIX)."""

import argparse
import filecmp
import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks import corpus

SCRIPTS = Path(__file__).with_name("scripts.py")
# A child's peak memory starts at its parent's, so commands are started from a bare interpreter.
WEIGH = (
    "import os, sys; _, status, used = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0); "
    "print(status, used.ru_utime + used.ru_stime, used.ru_maxrss)"
)
MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float  # of the largest process


def sample_log(folder: Path | None) -> bytes:
    if folder:
        return gzip.decompress((folder / "json.jsonl.gz").read_bytes())
    texts = enumerate(corpus.generate()["json"])
    return "".join(json.dumps({"id": n, "text": text}, ensure_ascii=False) + "\n" for n, text in texts).encode()


def build(path: Path, sample: bytes, megabytes: float) -> Path:
    """Whole copies of the sample, so that every size has the same mix."""
    with path.open("wb") as file:
        while file.tell() < megabytes * 1e6:
            file.write(sample)
        os.fsync(file.fileno())
    return path


def measure(contestant: str, jobs: int, log: Path, output: Path) -> Cost:
    if contestant == "fastparse":
        arguments = ["-m", "fastparse", "batch", log, "-o", output, "--fields", "id,json", "--jobs", str(jobs), "-q"]
    else:
        arguments = [SCRIPTS, contestant, log, output, str(jobs)]
    output.unlink(missing_ok=True)
    started = time.perf_counter()
    report = subprocess.check_output([sys.executable, "-S", "-c", WEIGH, sys.executable, *arguments])
    seconds = time.perf_counter() - started
    status, cpu_seconds, peak = map(float, report.split())
    if status:
        sys.exit(f"{contestant} failed")
    return Cost(seconds, cpu_seconds, peak * MAXRSS_BYTES / 1e6)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.batch", description=__doc__)
    parser.add_argument("--replies", type=Path, help="a folder with json.jsonl.gz; without it, replies are generated")
    parser.add_argument("--megabytes", type=float, default=100, help="the size of the input (default: 100)")
    parser.add_argument("--rounds", type=int, default=3, help="the fastest of so many runs counts (default: 3)")
    options = parser.parse_args()
    sample = sample_log(options.replies)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        log = build(folder / "log.jsonl", sample, options.megabytes)
        tenth = build(folder / "tenth.jsonl", sample, options.megabytes / 10)
        sizes = {path: path.stat().st_size / 1e6 for path in (log, tenth)}
        runs = [(contestant, jobs, log) for jobs in (1, 2) for contestant in ("fastparse", "tuned")]
        runs += [("fastparse", 1, tenth), ("fastparse", 2, tenth)]
        costs: dict[tuple[str, int, Path], Cost] = {}
        # The usual script is so slow that it gets the smaller input, once.
        for run in [*runs * options.rounds, ("usual", 1, tenth), ("usual", 2, tenth)]:
            cost = measure(*run, folder / f"{run[0]}-{run[1]}-{run[2].name}")
            costs[run] = min(cost, costs.get(run, cost))
        same_rows = filecmp.cmp(folder / "fastparse-1-log.jsonl", folder / "fastparse-2-log.jsonl", shallow=False)

    def speed(contestant: str, jobs: int, path: Path = log) -> float:
        return sizes[path] / costs[contestant, jobs, path].seconds

    print(f"{'':10}{'jobs':>5}{'MB':>8}{'seconds':>9}{'CPU s':>8}{'MB/s':>8}{'peak MB':>9}")
    for (contestant, jobs, path), cost in costs.items():
        print(
            f"{contestant:10}{jobs:5}{sizes[path]:8.0f}{cost.seconds:9.2f}{cost.cpu_seconds:8.2f}"
            f"{speed(contestant, jobs, path):8.1f}{cost.peak_mb:9.0f}"
        )
    print()
    for jobs in (1, 2):
        ours = speed("fastparse", jobs)
        print(
            f"--jobs {jobs}: {ours / speed('tuned', jobs):.2f}x the tuned script, "
            f"{ours / speed('usual', jobs, tenth):.1f}x the usual one"
        )
    print(f"two jobs: {speed('fastparse', 2) / speed('fastparse', 1):.2f}x one", end=" ")
    print(f"(the tuned script: {speed('tuned', 2) / speed('tuned', 1):.2f}x); the same rows: {same_rows}")


if __name__ == "__main__":
    main()
