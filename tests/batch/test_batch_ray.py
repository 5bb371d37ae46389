"""The Ray engine, on a real cluster of two nodes."""

import gzip
import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from fastparse.batch import run

pytest.importorskip("ray")


@pytest.fixture(scope="module")
def environment():
    """Keeps Ray on loopback and to itself."""
    with tempfile.TemporaryDirectory(prefix="ray") as home:  # short, for the sockets in it
        # Without this file the head asks the cloud metadata services where it runs, even with usage statistics off.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        yield {
            **{name: value for name, value in os.environ.items() if not name.startswith("RAY_")},
            "HOME": home,
            "RAY_TMPDIR": home,
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_USAGE_STATS_REPORT_URL": "nowhere",  # no URL at all: the head reports even that statistics are off
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on any system: use 127.0.0.1, and look for no other address
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": os.urandom(16).hex(),
        }


@pytest.fixture(scope="module")
def cluster(environment):
    script = [sys.executable, Path(__file__).with_name("ray_cluster.py")]
    with subprocess.Popen(script, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        address = process.stdout.readline().strip()
        assert address.startswith("127.0.0.1:")
        yield psutil.Process(process.pid), address


@pytest.fixture
def start_on_ray(start, cluster, environment):
    return lambda *arguments: start(*arguments, "--engine", "ray", "--ray-address", cluster[1], env=environment)


def workers_reading(log, cluster):
    found = []
    for process in cluster[0].children(recursive=True):
        with suppress(psutil.Error):
            if process.name().startswith("ray::") and any(log.name in file.path for file in process.open_files()):
                found.append(process)
    return found


def test_ray_gives_the_rows_of_one_job(start_on_ray, write_log):
    Path("packed.jsonl.gz").write_bytes(gzip.compress(write_log("log.jsonl", 2000).read_bytes()))
    inputs = "log.jsonl", "packed.jsonl.gz"
    process = start_on_ray(*inputs, "-o", "ray.jsonl", "--shard-mib", "0.015")
    summary = run(inputs, "one.jsonl", jobs=1)
    printed, said = process.communicate()
    assert (process.returncode, printed) == (1, b""), said
    assert Path("ray.jsonl").read_bytes() == Path("one.jsonl").read_bytes()
    assert f"{summary.rows:,} rows: {summary.with_json:,} with JSON".encode() in said


def test_a_worker_killed_in_mid_run_costs_no_row(start_on_ray, cluster, write_log, wait_for):
    log = write_log("log.jsonl", 2000)
    log.write_bytes(log.read_bytes() * 40)
    process = start_on_ray(log, "-o", "parts/", "--shard-mib", "4")
    wait_for(lambda: workers_reading(log, cluster))[0].kill()
    run(log, "one.jsonl", jobs=1)
    _, said = process.communicate()
    assert process.returncode == 1, said
    assert (
        b"".join(part.read_bytes() for part in sorted(Path("parts").glob("part-*"))) == Path("one.jsonl").read_bytes()
    )


def test_a_task_that_fails_ends_the_run(start_on_ray, write_log, wait_for):
    process = start_on_ray(write_log("log.jsonl", 5), "-o", "rows.jsonl")
    wait_for(lambda: list(Path().glob(".fastparse-*")))
    Path("log.jsonl").unlink()
    _, said = process.communicate()
    assert process.returncode == 3
    assert b"every node must see the inputs and the output" in said.splitlines()[-1]
    assert not list(Path().iterdir())
