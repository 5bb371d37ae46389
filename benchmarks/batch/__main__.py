"""Time `fastparse batch --fields id,json` against two scripts, on one core and two, and weigh its memory (POSIX)."""

import argparse
import gzip
import hashlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from itertools import starmap
from pathlib import Path
from statistics import median_low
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
    digest: str  # of the output


def sample_log(folder: Path | None) -> bytes:
    if folder:
        return gzip.decompress((folder / "json.jsonl.gz").read_bytes())
    texts = enumerate(corpus.generate()["json"])
    return "".join(json.dumps({"id": n, "text": text}, ensure_ascii=False) + "\n" for n, text in texts).encode()


def as_chat_response(number: int, line: bytes) -> bytes:
    text = json.loads(line)["text"]
    message = {"role": "assistant", "content": text, "refusal": None}
    tokens = {"prompt_tokens": number % 500, "completion_tokens": len(text) // 4}
    response = {
        "id": f"chatcmpl-{number:029x}",
        "object": "chat.completion",
        "created": 1_730_000_000 + number,
        "model": "model",
        "choices": [{"index": 0, "message": message, "logprobs": None, "finish_reason": "stop"}],
        "usage": {**tokens, "total_tokens": sum(tokens.values()), "prompt_tokens_details": {"cached_tokens": 0}},
    }
    return json.dumps(response, ensure_ascii=False).encode() + b"\n"


def build(path: Path, sample: bytes, megabytes: float) -> Path:
    """Whole copies of the sample, so that every size has the same mix."""
    with path.open("wb") as file:
        while file.tell() < megabytes * 1e6:
            file.write(sample)
        os.fsync(file.fileno())
    return path


def measure(contestant: str, jobs: int, log: Path, output: Path, shape: str) -> Cost:
    if contestant == "fastparse":
        arguments = ["-m", "fastparse", "batch", log, "-o", output, "--fields", "id,json", "--jobs", str(jobs), "-q"]
    else:
        arguments = [SCRIPTS, contestant, shape, log, output, str(jobs)]
    started = time.perf_counter()
    report = subprocess.check_output([sys.executable, "-S", "-c", WEIGH, sys.executable, *arguments])
    seconds = time.perf_counter() - started
    status, cpu_seconds, peak = map(float, report.split())
    if status:
        sys.exit(f"{contestant} failed")
    with output.open("rb") as rows:
        digest = hashlib.file_digest(rows, "sha256").hexdigest()
    output.unlink()  # or the system would write it to the disk during a later run
    return Cost(seconds, cpu_seconds, peak * MAXRSS_BYTES / 1e6, digest)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.batch", description=__doc__)
    parser.add_argument("--replies", type=Path, help="a folder with json.jsonl.gz; without it, replies are generated")
    parser.add_argument("--megabytes", type=float, default=100, help="the size of the input (default: 100)")
    parser.add_argument("--rounds", type=int, default=5, help="runs of each, taken in turns (default: 5)")
    parser.add_argument("--shape", choices=["flat", "chat"], default="flat", help="chat: OpenAI's chat responses")
    options = parser.parse_args()
    sample = sample_log(options.replies)
    if options.shape == "chat":
        sample = b"".join(starmap(as_chat_response, enumerate(sample.splitlines())))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        log = build(folder / "log.jsonl", sample, options.megabytes)
        tenth = build(folder / "tenth.jsonl", sample, options.megabytes / 10)
        sizes = {path: path.stat().st_size / 1e6 for path in (log, tenth)}
        runs = [(contestant, jobs, log) for jobs in (1, 2) for contestant in ("fastparse", "tuned")]
        runs += [("fastparse", 1, tenth), ("fastparse", 2, tenth)]
        costs: dict[tuple[str, int, Path], list[Cost]] = defaultdict(list)
        # The usual script is so slow that it gets the smaller input, once.
        for run in [*runs * options.rounds, ("usual", 1, tenth), ("usual", 2, tenth)]:
            costs[run].append(measure(*run, folder / "rows.jsonl", options.shape))
    same_rows = len({cost.digest for jobs in (1, 2) for cost in costs["fastparse", jobs, log]}) == 1

    def ratio(fast: tuple[str, int, Path], slow: tuple[str, int, Path]) -> str:
        """Of the fastest runs, and in brackets of the middle ones, which other work on the machine has slowed."""
        best, middle = (
            (pick(costs[slow]).seconds / sizes[slow[2]]) / (pick(costs[fast]).seconds / sizes[fast[2]])
            for pick in (min, median_low)
        )
        return f"{best:.2f}x ({middle:.2f}x)"

    print(f"{'':10}{'jobs':>5}{'MB':>8}{'seconds':>9}{'CPU s':>8}{'MB/s':>8}{'peak MB':>9}  seconds of each run")
    for (contestant, jobs, path), each in costs.items():
        best = min(each)
        print(
            f"{contestant:10}{jobs:5}{sizes[path]:8.0f}{best.seconds:9.2f}{best.cpu_seconds:8.2f}"
            f"{sizes[path] / best.seconds:8.1f}{max(cost.peak_mb for cost in each):9.0f} ",
            *(f"{cost.seconds:.2f}" for cost in each),
        )
    print("\nRatios of the fastest runs (and of the median ones)")
    for jobs in (1, 2):
        ours = ("fastparse", jobs, log)
        print(
            f"--jobs {jobs}: {ratio(ours, ('tuned', jobs, log))} the tuned script, "
            f"{ratio(ours, ('usual', jobs, tenth))} the usual one"
        )
    for contestant in ("fastparse", "tuned"):
        print(f"{contestant}: two jobs give {ratio((contestant, 2, log), (contestant, 1, log))} one")
    print(f"one job and two give the same rows: {same_rows}")


if __name__ == "__main__":
    main()
