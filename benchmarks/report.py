"""Gather what the benchmarks recorded and write it as Markdown tables."""

import platform
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import version
from itertools import groupby
from pathlib import Path
from statistics import median

import pytest
from pytest_benchmark.plugin import pytest_benchmark_generate_machine_info

from benchmarks import grid, growth
from benchmarks.jobs import Job
from benchmarks.race import Contestant, Lap, Race

PACKAGES = (
    *("fastparse-llm", "regex", "repairjson", "orjson", "json-repair", "fast-json-repair"),
    *("chompjs", "jsonfinder", "lxml", "selectolax", "jiter"),
)


class Standings:
    """Each contestant's laps in one race. Its fastest one counts."""

    def __init__(self) -> None:
        self.laps: dict[Contestant, list[Lap]] = defaultdict(list)

    def ranked(self, role: str) -> list[Lap]:
        best = (min(laps, key=pace) for contestant, laps in self.laps.items() if contestant.role == role)
        return sorted(best, key=pace)

    def fastest(self, role: str) -> Lap | None:
        return next(iter(self.ranked(role)), None)

    def ratio(self, lap: Lap) -> str:
        return f"{rounded(pace(lap) / pace(self.fastest('ours')))}×"

    def usual_ratio(self, contestant: Contestant) -> float:
        """Turn by turn, since one short lap may fall in the host's only quiet moment."""
        ours = self.laps[self.fastest("ours").contestant]
        return median(pace(theirs) / pace(lap) for theirs, lap in zip(self.laps[contestant], ours, strict=False))


class Report:
    """A pytest plugin."""

    def __init__(self, replies: Path | None) -> None:
        self.source = f"replies from `{replies.resolve().name}`" if replies else "generated inputs"
        self.races: dict[Race, Standings] = defaultdict(Standings)
        self.growths: list[growth.Growth] = []
        self.failures: list[str] = []

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.failed:
            self.failures.append(report.nodeid)
        if report.when == "call":
            recorded = dict(report.user_properties)
            if lap := recorded.get("lap"):
                self.races[lap.race].laps[lap.contestant].append(lap)
            if row := recorded.get("growth"):
                self.growths.append(row)

    def markdown(self) -> str:
        finished = {race: standings for race, standings in self.races.items() if standings.fastest("ours")}
        blocks = [
            *job_blocks({race: standings for race, standings in finished.items() if isinstance(race, Job)}),
            *grid_blocks({race: standings for race, standings in finished.items() if isinstance(race, grid.Cell)}),
            *growth_blocks(self.growths),
        ]
        if self.failures:
            blocks.append(f"**Checks that failed: {len(self.failures)}.** Rows may be missing; see standard error.")
        return "\n\n".join([*blocks, f"Measured on {self.source}; {environment()}.\n"]) if blocks else ""


def job_blocks(jobs: dict[Job, Standings]) -> Iterator[str]:
    if not jobs:
        return
    summary, details = [], []
    for job, standings in jobs.items():
        name, ours = f"`{job.function}`, {job.inputs}", standings.fastest("ours")
        if peer := standings.fastest("peer"):
            times = duration(pace(ours)), peer.contestant.name, duration(pace(peer))
            summary.append((name, f"{ours.replies:,}", *times, f"**{standings.ratio(peer)}**"))
        for lap in (ours, *standings.ranked("peer"), *standings.ranked("reference")):
            library = lap.contestant.name + (" (reference)" if lap.contestant.role == "reference" else "")
            figures = duration(pace(lap)), standings.ratio(lap), f"{lap.errors / lap.replies:.1%}"
            details.append((name if lap is ours else "", library, *figures))
    yield "## Beside the fastest peer"
    yield "Times are for one reply. A ratio is the other's time over ours: above 1, fastparse is faster."
    yield table(("Job", "Replies", "fastparse", "Fastest peer", "Its time", "Ratio"), summary)
    yield "## Every contestant"
    yield table(("Job", "Contestant", "Time", "Ratio", "Ends in an error"), details)


def grid_blocks(cells: dict[grid.Cell, Standings]) -> Iterator[str]:
    for task, group in groupby(cells, key=lambda cell: cell.task):
        task_cells = {cell: cells[cell] for cell in group}
        yield f"## Grid: `{task.function}`"
        yield "Our best time for one reply, and the median ratio of the fastest peer that is right in that cell."
        yield matrix({cell: beside_fastest_peer(standings) for cell, standings in task_cells.items()})
        for reference in (contestant for contestant in task.contestants if contestant.role == "reference"):
            yield f"The ratio of the {reference.name}, where it is right."
            yield matrix({cell: beside(reference, standings) for cell, standings in task_cells.items()})


def beside_fastest_peer(standings: Standings) -> str:
    peer = min((peer for peer in standings.laps if peer.role == "peer"), key=standings.usual_ratio, default=None)
    comparison = f"**{rounded(standings.usual_ratio(peer))}×** {peer.name}" if peer else "no peer is right"
    return f"{duration(pace(standings.fastest('ours')))}, {comparison}"


def beside(reference: Contestant, standings: Standings) -> str:
    return f"{rounded(standings.usual_ratio(reference))}×" if reference in standings.laps else "–"


def matrix(entries: dict[grid.Cell, str]) -> str:
    rows: dict[tuple[str, str], dict[str, str]] = defaultdict(lambda: dict.fromkeys(grid.SIZES, ""))
    for cell, entry in entries.items():
        rows[cell.content, str(cell.width)][cell.size] = entry
    return table(("Content", "Width", *grid.SIZES), [(*label, *row.values()) for label, row in rows.items()])


def growth_blocks(growths: list[growth.Growth]) -> Iterator[str]:
    if not growths:
        return
    small, large = growth.SIZES
    yield "## Growth"
    yield f"From {small:,} to {large:,} characters. Growth above {growth.LINEAR_LIMIT}× is in bold."
    yield table(
        ("Function", "Run of", "Time", "Growth", "Peak memory", "Growth", "Ends in"),
        [
            (
                f"`{row.function}`",
                code_span(row.run),
                " → ".join(map(duration, row.seconds)),
                marked(row.time_ratio),
                " → ".join(f"{peak / 1000:,.0f} KB" for peak in row.peak_bytes),
                marked(row.memory_ratio),
                row.outcome,
            )
            for row in growths
        ],
    )


def marked(ratio: float) -> str:
    return f"**{ratio:.1f}×**" if ratio > growth.LINEAR_LIMIT else f"{ratio:.1f}×"


def code_span(text: str) -> str:
    marks = "`" * (text.count("`") + 1)
    return f"{marks} {text} {marks}".replace("\n", "\\n")


def pace(lap: Lap) -> float:
    return lap.seconds_per_reply


def duration(seconds: float) -> str:
    return f"{rounded(seconds * 1e6)} µs" if seconds < 1e-3 else f"{rounded(seconds * 1e3)} ms"


def rounded(number: float) -> str:
    return f"{number:#.3g}" if number < 99.95 else f"{number:,.0f}"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def environment() -> str:
    processor = pytest_benchmark_generate_machine_info()["cpu"].get("brand_raw", platform.machine())
    versions = ", ".join(f"{package} {version(package)}" for package in PACKAGES)
    return f"{processor}, {platform.system()}, CPython {platform.python_version()}; {versions}"
