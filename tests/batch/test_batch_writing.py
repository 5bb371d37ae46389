"""Output formats, and the same rows however the work is shared out."""

import gzip
import json
import os
import subprocess
from collections import Counter
from importlib import import_module
from pathlib import Path

import pytest

from fastparse.batch import UsageError, run
from fastparse.batch.compression import CODECS

SHARDED = {"jobs": 2, "shard_bytes": 20_000}


def expected_rows(inputs):
    run(inputs, "expected.jsonl", jobs=1)
    return Path("expected.jsonl").read_bytes()


def parts_in(folder):
    return sorted(Path(folder).glob("part-*"))


def joined(folder):
    return b"".join(part.read_bytes() for part in parts_in(folder))


@pytest.mark.parametrize("shard_bytes", [1, 700, 20_000])
def test_messages_give_the_same_lines_where_the_plan_counts_none(shard_bytes, write_log, rows_of):
    logs = [write_log("log.jsonl", 400), write_log("other.jsonl", 300), "log.jsonl"]
    numbered = rows_of(logs, "file line error", jobs=1)
    assert all(error["message"].startswith(f"{file}:{line}: ") for file, line, error in numbered if is_unread(error))
    assert sum(is_unread(error) for *_, error in numbered) > 10
    assert rows_of(logs, "error", jobs=2, shard_bytes=shard_bytes) == [(error,) for *_, error in numbered]


def is_unread(error):
    return error is not None and error["kind"] == "unreadable"


def test_one_job_two_jobs_and_parts_agree(write_log):
    Path("packed.jsonl.gz").write_bytes(gzip.compress(write_log("large.jsonl", 1500).read_bytes()))
    inputs = [write_log("small.jsonl", 3), "large.jsonl", "packed.jsonl.gz", "small.jsonl"]
    alone = run(inputs, "one.jsonl", jobs=1)
    assert run(inputs, "two.jsonl", **SHARDED) == run(inputs, "parts/", **SHARDED) == alone
    assert Path("two.jsonl").read_bytes() == joined("parts") == Path("one.jsonl").read_bytes()
    assert len(parts_in("parts")) > 20
    assert not list(Path().glob(".*"))


@pytest.mark.parametrize("sharing", [{}, SHARDED], ids=["alone", "sharded"])
@pytest.mark.parametrize("count", [0, 400])
@pytest.mark.parametrize("suffix", CODECS)
def test_compressed_output(suffix, count, sharing, write_log):
    log = write_log("log.jsonl", count)
    run(log, f"rows.jsonl{suffix}", **sharing)
    assert Path(f"rows.jsonl{suffix}").stat().st_size
    with import_module(CODECS[suffix]).open(f"rows.jsonl{suffix}") as rows:
        assert rows.read() == expected_rows(log)


def test_parquet_rows():
    pq = import_module("pyarrow.parquet")
    call = {"function": {"name": "f", "arguments": '{"x": 1}'}}
    record = {"id": 7, "n": [1], "text": "<think>\ud800</think><a>b</a>\n{'k': 1}", "tool_calls": [call]}
    Path("log.jsonl").write_text(json.dumps(record) + "\n")
    run("log.jsonl", "rows.parquet", tags=["a"], keep=["n"])
    [row] = pq.read_table("rows.parquet").to_pylist()
    assert row == {
        "id": "7",
        "file": "log.jsonl",
        "line": 1,
        "index": 0,
        "thoughts": "\\ud800",
        "answer": "<a>b</a>\n{'k': 1}",
        "json": '{"k": 1}',
        "repairs": ["quote_style"],
        "truncated": False,
        "tags": {"a": ["b"]},
        "tool_calls": [{"name": "f", "arguments": '{"x":1}'}],
        "error": None,
        "n": "[1]",
    }


def test_parquet_has_one_schema_and_the_same_rows_however_it_is_made(write_log):
    pq = import_module("pyarrow.parquet")
    log = write_log("log.jsonl", 600)
    run(log, "one.parquet", jobs=1)
    run(log, "two.parquet", **SHARDED)
    run(log, "parts/", output_format="parquet", **SHARDED)
    run(write_log("empty.jsonl", 0), "empty.parquet")
    table = pq.read_table("one.parquet")
    assert table.num_rows == expected_rows(log).count(b"\n")
    assert pq.read_table("two.parquet") == pq.read_table("parts") == table
    assert pq.read_table("empty.parquet") == table.slice(0, 0)


def test_the_summary():
    texts = ["no JSON", '{"a": 1}', "{'a': 'b',}", '{"a": [', None]
    Path("log.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    summary = run("log.jsonl", os.devnull)
    assert (summary.rows, summary.with_json, summary.repaired, summary.cut_off, summary.unread) == (5, 2, 1, 1, 1)
    assert summary.repairs == Counter(quote_style=1, extra_comma=1)
    assert summary.errors == Counter(truncated=1, no_reply=1)
    assert summary.bytes_read == Path("log.jsonl").stat().st_size


def test_an_input_is_never_overwritten(write_log):
    log = write_log("log.jsonl", 5)
    before = log.read_bytes()
    Path("link.jsonl").hardlink_to(log)
    for inputs, output in [(log, log), (log, "link.jsonl"), (".", log), (log.resolve().as_uri(), log), (log, "./")]:
        with pytest.raises(UsageError, match="an input"):
            run(inputs, output)
    assert log.read_bytes() == before


def test_the_folder_of_the_inputs_is_no_output(write_log):
    write_log("log.jsonl", 1)
    with pytest.raises(UsageError, match="the output folder holds the inputs"):
        run(".", "./")


def test_a_second_run_leaves_a_live_folder_alone(write_log, command):
    outcomes = []

    def run_again(_done, _total):
        second = subprocess.run([*command, "log.jsonl", "-o", "parts/"], capture_output=True, check=False)
        outcomes.append((second.returncode, b"another run is writing" in second.stderr))

    run(write_log("log.jsonl", 5), "parts/", progress=run_again)
    assert outcomes == [(2, True)]
    assert joined("parts") == expected_rows("log.jsonl")


def test_a_run_that_stops_leaves_the_old_output(write_log):
    def interrupt(done, _total):
        if done > 50_000:
            raise KeyboardInterrupt

    log = write_log("log.jsonl", 1000)
    Path("rows.jsonl").write_text("old")
    for sharing in ({}, SHARDED):
        with pytest.raises(KeyboardInterrupt):
            run(log, "rows.jsonl", progress=interrupt, **sharing)
        assert Path("rows.jsonl").read_text() == "old"
        assert sorted(path.name for path in Path().iterdir()) == ["log.jsonl", "rows.jsonl"]


def test_resuming_redoes_only_the_missing_parts(write_log):
    Path("logs").mkdir()
    write_log("logs/log.jsonl", 1000)
    first = run("logs", "logs/parts/", **SHARDED)
    lost, *kept = parts_in("logs/parts")
    lost.unlink()
    identities = [part.stat().st_ino for part in kept]
    second = run("logs", "logs/parts", **{**SHARDED, "jobs": 1})
    assert [part.stat().st_ino for part in kept] == identities
    assert (second.rows, second.errors, second.parts_reused) == (first.rows, first.errors, len(kept))
    assert joined("logs/parts") == expected_rows("logs/log.jsonl")


@pytest.mark.parametrize(
    ("change", "flag"),
    [
        ({"fields": ["id"]}, "--fields"),
        ({"pick": "last"}, "--pick"),
        ({"type": dict}, "--type"),
        ({"shard_bytes": 99}, "--shard-mib"),
        ({"output_format": "parquet"}, "--output-format"),
    ],
)
def test_parts_made_with_other_options_are_refused(change, flag, write_log):
    run(write_log("log.jsonl", 5), "parts/")
    with pytest.raises(UsageError, match=f"not the same {flag}"):
        run("log.jsonl", "parts/", **change)


def test_parts_of_other_inputs_or_of_another_format_version_are_refused(write_log):
    run(write_log("log.jsonl", 5), "parts/")
    with pytest.raises(UsageError, match="not the same inputs"):
        run(write_log("log.jsonl", 6), "parts/")
    state = Path("parts/.fastparse/run.json")
    state.write_text(json.dumps({**json.loads(state.read_text()), "state format": 0}))
    with pytest.raises(UsageError, match="not the same state format"):
        run("log.jsonl", "parts/")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ({"output": "rows.csv"}, "JSON Lines or Parquet"),
        ({"output": "rows.parquet.gz"}, "leave out .gz"),
        ({"output": "missing/rows.jsonl"}, "not a folder that can be written to"),
        ({"output": "s3://bucket/rows.jsonl"}, "local or mounted"),
        ({"output": "notes/"}, "holds other files"),
        ({"fields": ["model"]}, "no field is named 'model'"),
        ({"fields": "id"}, "list of names"),
        ({"keep": ["line"]}, "write --keep .line"),
        ({"encoding": "klingon"}, "klingon"),
        ({"pick": "best"}, "pick"),
        ({"jobs": 0}, "at least 1"),
        ({"engine": "ray"}, "pass -o"),
    ],
)
def test_a_wrong_call(call, message, write_log):
    Path("notes").mkdir()
    Path("notes/todo.txt").touch()
    with pytest.raises(UsageError, match=message):
        run(write_log("log.jsonl", 1), **call)
