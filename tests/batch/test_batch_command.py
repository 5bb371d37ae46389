"""The installed command as a process: pipes, terminals, signals and a full disk."""

import json
import os
import random
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "replies.jsonl"
SHARDED = ("--jobs", "2", "--shard-mib", "0.05")


@pytest.fixture
def finish(command):
    return lambda *arguments, **options: subprocess.run(
        [*command, *arguments], **{"capture_output": "stdout" not in options, **options}, check=False
    )


@pytest.fixture
def busy_run(start, write_log, wait_for):
    """A run that cannot finish, since its input stays open; and its workers."""
    process = start("-", "-o", "rows.jsonl", *SHARDED, stdin=subprocess.PIPE)
    process.stdin.write(write_log("log.jsonl", 1000).read_bytes())
    process.stdin.flush()
    wait_for(lambda: list(Path().glob(".fastparse-*/shard-1")))

    def workers():
        return [child for child in psutil.Process(process.pid).children(recursive=True) if child.num_threads() > 1]

    wait_for(lambda: len(workers()) == 2)
    return process, workers()


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_the_example(finish):
    result = finish(EXAMPLE, "--fields", "id,json", "--tag", "answer")
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(row["id"], row["json"], row["tags"]["answer"], row["error"] and row["error"]["kind"]) for row in rows] == [
        ("fenced", {"sentiment": "positive", "score": 0.92}, [], None),
        ("draft", {"sentiment": "negative", "score": 0.81}, [], None),
        ("broken", {"sentiment": "neutral", "score": 0.5}, [], None),
        ("tagged", None, ["mixed"], None),
        ("cut-off", None, [], "truncated"),
        ("tool", None, [], None),
        ("failed", None, [], "request_failed"),
    ]
    assert result.stderr.startswith(b"7 rows: 3 with JSON, 1 repaired, 1 cut off, 2 with an error (")
    assert result.returncode == 0


def test_a_whole_row_and_the_status_of_an_unreadable_line(finish):
    result = finish("-", "--quiet", input=b'{"id": "a", "text": "<think>t</think>[1]"}\n{"text":\n')
    empty = {"repairs": [], "truncated": False, "tags": {}, "tool_calls": []}
    error = {"kind": "unreadable", "message": "-:2: the record is not JSON (Expecting value: character 9)"}
    assert [json.loads(line) for line in result.stdout.splitlines()] == [
        dict(id="a", file="-", line=1, index=0, thoughts="t", answer="[1]", json=[1], **empty, error=None),
        dict(id=None, file="-", line=2, index=0, thoughts=None, answer=None, json=None, **empty, error=error),
    ]
    assert (result.returncode, result.stderr) == (1, b"")


def test_the_parser_options_reach_the_rows(finish):
    options = "--format", "text", "--fields", "thoughts,json", "--delimiters", "<<", ">>", "--pick", "first"
    result = finish("-", *options, "--starts-in-thought", input=b'hmm>>\n{"a": 1}\n\n{"a": 2}')
    assert json.loads(result.stdout) == {"thoughts": "hmm", "json": {"a": 1}, "error": None}


@pytest.mark.parametrize("arguments", [[], ["missing.jsonl"], [EXAMPLE, "--fields", "x"], [EXAMPLE, "--jobs", "0"]])
def test_a_wrong_call(arguments, finish):
    result = finish(*arguments)
    assert (result.returncode, result.stdout) == (2, b"")


def test_redirections_cannot_overwrite_an_input(finish, write_log):
    log = write_log("log.jsonl", 5)
    before = log.read_bytes()
    with log.open("rb") as reading, log.open("ab") as appending:
        assert finish("-", "-o", log, stdin=reading).returncode == 2
        assert finish(log, stdout=appending).returncode == 2
    assert log.read_bytes() == before


def test_standard_input_is_shared_out_too(finish, write_log):
    data = write_log("log.jsonl", 1000).read_bytes()
    assert finish("-", *SHARDED, input=data).stdout == finish("-", "--jobs", "1", input=data).stdout != b""


def test_a_descriptor_is_read_by_the_process_that_owns_it(start, write_log):
    log = write_log("log.jsonl", 1000)
    with log.open("rb") as file:
        rows, _ = start("/dev/stdin", "--fields", "id,line", *SHARDED, stdin=file).communicate()
    expected, _ = start(log, "--fields", "id,line").communicate()
    assert rows.replace(b"/dev/stdin", b"log.jsonl") == expected


def test_one_job_follows_a_growing_log(start):
    process = start("-", "--jobs", "1", "--fields", "json", stdin=subprocess.PIPE)
    process.stdin.write(b'{"text": "[1]"}\n')
    process.stdin.flush()
    assert process.stdout.readline() == b'{"json":[1],"error":null}\n'


def test_a_terminal_gets_a_progress_bar(start):
    screen, terminal = os.openpty()
    process = start(EXAMPLE, "-o", "rows.jsonl", stderr=terminal, env={**os.environ, "TERM": "xterm"})
    shown = b""
    while b"7 rows" not in shown:
        shown += os.read(screen, 1 << 16)
    os.close(screen)
    os.close(terminal)
    assert process.wait() == 0
    assert "{0:.1f}/{0:.1f} kB".format(EXAMPLE.stat().st_size / 1000).encode() in shown


@pytest.mark.parametrize("sharing", [("--jobs", "1"), SHARDED], ids=["alone", "sharded"])
def test_a_closed_pipe(sharing, start, write_log):
    process = start(write_log("log.jsonl", 2000), *sharing)
    process.stdout.readline()
    process.stdout.close()
    assert (process.wait(), process.stderr.read()) == (141, b"")


@pytest.mark.parametrize(("name", "status", "said"), [("SIGINT", 130, b"Interrupted.\n"), ("SIGTERM", 143, b"")])
def test_a_signal_leaves_nothing_behind(name, status, said, busy_run):
    process, workers = busy_run
    os.killpg(process.pid, getattr(signal, name))
    assert (process.wait(), process.stderr.read()) == (status, said)
    assert all(map(has_ended, workers))
    assert [path.name for path in Path().iterdir()] == ["log.jsonl"]


def test_workers_do_not_outlive_a_killed_parent(busy_run, wait_for):
    process, workers = busy_run
    process.kill()
    wait_for(lambda: all(map(has_ended, workers)))
    assert not Path("rows.jsonl").exists()


def test_a_dead_worker_ends_the_run(busy_run, wait_for):
    process, workers = busy_run
    workers[0].kill()
    wait_for(lambda: all(map(has_ended, workers)))
    _, said = process.communicate()
    assert (process.returncode, said) == (3, b"Error: a worker process died: it was killed, or ran out of memory.\n")
    assert not Path("rows.jsonl").exists()


def test_a_run_killed_at_random_moments_resumes(start, finish, write_log, wait_for):
    log = write_log("log.jsonl", 20_000)
    draw = random.Random(0)
    kills = 0
    while not Path("parts/_SUCCESS").exists():
        goal = len(list(Path("parts").glob("part-*"))) + draw.randrange(30)
        process = start(log, "-o", "parts/", *SHARDED)
        wait_for(lambda: process.poll() is not None or len(list(Path("parts").glob("part-*"))) >= goal)  # noqa: B023
        time.sleep(draw.random() / 200)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        kills += process.wait() == -signal.SIGKILL
    assert kills
    assert b"".join(part.read_bytes() for part in sorted(Path("parts").glob("part-*"))) == finish(log).stdout


def test_a_full_disk_stops_the_run_and_the_same_command_finishes_it(finish, write_log):
    resource = pytest.importorskip("resource")
    inputs = write_log("small.jsonl", 5), write_log("large.jsonl", 1000)

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    stopped = finish(*inputs, "-o", "parts/", *SHARDED, preexec_fn=limit_file_size)
    assert stopped.returncode == 3
    assert stopped.stderr.endswith(b"File too large. The same command resumes the run.\n")
    assert sorted(path.name for path in Path("parts").iterdir()) == [".fastparse", "part-000000.jsonl"]
    assert b"parts kept from an earlier run: 1\n" in finish(*inputs, "-o", "parts/", *SHARDED).stderr
    assert b"".join(part.read_bytes() for part in sorted(Path("parts").glob("part-*"))) == finish(*inputs).stdout
