"""The installed command on a pipe that is still open."""

import json
import select
import subprocess
import sys

import pytest
from test_cli import COMMAND

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="select does not take pipes")


def converse(arguments, chunks):
    """Wait for one line after each chunk, which comes only if the command streams."""
    with subprocess.Popen([COMMAND, *arguments.split()], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        lines = []
        for chunk in chunks:
            process.stdin.write(chunk)
            process.stdin.flush()
            assert select.select([process.stdout], [], [], 20)[0]
            lines.append(process.stdout.readline())
        process.stdin.close()
        lines += process.stdout
    return process.returncode, [json.loads(line) for line in lines]


def test_think_streams():
    assert converse("think --stream", [b"\xef\xbb\xbf<think>caf\xc3", b"\xa9</th", b"ink>\r\nYes"]) == (
        0,
        [{"kind": "thought", "text": "caf"}, {"kind": "thought", "text": "é"}, {"kind": "answer", "text": "Yes"}],
    )


def test_json_streams():
    assert converse("json --stream", [b'{"a": "x', b'y", "b": 1', b"2}"]) == (
        0,
        [{"a": "x"}, {"a": "xy"}, {"a": "xy", "b": 12}, {"a": "xy", "b": 12}],
    )


def test_json_stream_that_is_cut_off_fails():
    assert converse("json --stream", [b'{"a": "x']) == (1, [{"a": "x"}])


def test_think_reports_a_thought_that_is_cut_off():
    assert converse("think --stream", [b"<think>Hm"]) == (
        0,
        [{"kind": "thought", "text": "Hm"}, {"kind": "truncated", "text": ""}],
    )


def test_a_closed_pipe_ends_quietly():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([COMMAND, "think", "--stream"], **pipes) as process:
        process.stdout.close()
        process.stdin.write(b"Yes")
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)
