"""Time fastparse beside its peers and print the results as Markdown."""

import argparse
import sys
from contextlib import redirect_stdout
from pathlib import Path

import pytest

from benchmarks.report import Report


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "--replies",
        type=Path,
        metavar="DIR",
        help="a folder of json, plain, tags and think .jsonl.gz files with a `text` field (default: generate replies)",
    )
    parser.add_argument("-k", default="", metavar="JOB", help="only what matches, as in pytest: 'parse_json and valid'")
    parser.add_argument("--grid", action="store_true", help="run the grid of sizes, widths and contents")
    parser.add_argument("--growth", action="store_true", help="run degenerate inputs at two sizes")
    options = parser.parse_args()

    suites = [name for name in ("grid", "growth") if getattr(options, name)] or ["jobs"]
    if options.replies and suites != ["jobs"]:
        parser.error("--grid and --growth make their own inputs, so they take no --replies")
    arguments = [str(Path(__file__).with_name(f"test_{suite}.py")) for suite in suites]
    arguments += ["-k", options.k, "--quiet", "--capture=no", "--tb=line", "-rfE", "--benchmark-quiet"]
    if options.replies:
        arguments.append(f"--replies={options.replies}")

    report = Report(options.replies)
    with redirect_stdout(sys.stderr):  # progress goes there, so that standard output is only the tables
        status = pytest.main(arguments, plugins=[report])
    print(report.markdown(), end="")
    return status


if __name__ == "__main__":
    sys.exit(main())
