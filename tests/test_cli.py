"""The installed command on one reply."""

import json
import os
import subprocess
import sys
import sysconfig
from importlib.metadata import version
from pathlib import Path

import pytest

COMMAND = Path(sysconfig.get_path("scripts"), "fastparse")
TWO = '{"a": 1}\n\n{"a": 2}'


def fastparse(arguments, reply="", **options):
    data = reply.encode() if isinstance(reply, str) else reply
    result = subprocess.run([COMMAND, *arguments.split()], input=data, capture_output=True, check=False, **options)
    return result.returncode, [json.loads(line) for line in result.stdout.splitlines()], result.stderr.decode()


@pytest.mark.parametrize(
    ("arguments", "reply", "printed"),
    [
        ("json", '<think>{"a": 0}</think>So:\n```json\n{\n  "a": "é"\n}\n```', [{"a": "é"}]),
        ("json", "{'a': True,}", [{"a": True}]),
        ("json", "{}", [{}]),
        ("json --type dict", '[{"a": 1}]', [{"a": 1}]),
        ("json --type list", "The range is [0, 255] here.", [[0, 255]]),
        ("json --partial", '{"a": [1, "b', [{"a": [1, "b"]}]),
        ("json --pick last", TWO, [{"a": 2}]),
        ("json --all", TWO, [{"a": 1}, {"a": 2}]),
        ("json --all --partial", '{"a": 1}\n\n{"a": "b', [{"a": 1}, {"a": "b"}]),
        ("json --delimiters (( ))", '(({"a": 1}))\n{"a": 2}', [{"a": 2}]),
        ("think", "<think>t</think>\na", [{"thoughts": "t", "answer": "a", "truncated": False}]),
        ("think", "\ufeffa\r\nb\r\n", [{"thoughts": "", "answer": "a\nb", "truncated": False}]),
        ("think --starts-in-thought", "t", [{"thoughts": "t", "answer": "", "truncated": True}]),
        ("think --encoding utf-16", "é".encode("utf-16"), [{"thoughts": "", "answer": "é", "truncated": False}]),
        ("tags", "<a>x</a>", [[{"tagName": "a", "content": "x", "children": []}]]),
        ("tags --raw a", "<a><b>x</b></a>", [[{"tagName": "a", "content": "<b>x</b>", "children": []}]]),
        ("tags --name a", "<a><b>x</b></a>", [[{"tagName": "a", "content": "<b>x</b>", "children": []}]]),
    ],
)
def test_prints(arguments, reply, printed):
    assert fastparse(arguments, reply) == (0, printed, "")


@pytest.mark.parametrize(
    ("arguments", "reply", "status", "advice"),
    [
        ("json", "Nothing here.", 1, "no JSON"),
        ("json --all", "Nothing here.", 1, "no JSON"),
        ("json --starts-in-thought", '{"a": 1}', 1, "no JSON"),
        ("json", TWO, 1, "--pick"),
        ("json", '{"a": "b', 1, "--partial"),
        ("json --all", '{"a": "b', 1, "--partial"),
        ("json --no-repair", "{'a': 1}", 1, "--no-repair"),
        ("json", "é".encode("cp1252"), 2, "--encoding"),
        ("json --encoding klingon", "", 2, "klingon"),
        ("json --all --pick last", TWO, 2, "--all"),
        ("json missing.txt", "", 2, "missing.txt"),
    ],
)
def test_explains(arguments, reply, status, advice):
    returned, printed, said = fastparse(arguments, reply)
    assert (returned, printed) == (status, [])
    assert advice in said.splitlines()[-1]


def test_finding_nothing_is_status_1():
    assert fastparse("tags", "a < b")[::2] == (1, "Error: the reply holds no tags\n")
    assert fastparse("think", " ")[::2] == (1, "Error: the reply is empty\n")


def test_show_takes_the_parser_options():
    shown = subprocess.check_output([COMMAND, "show", "--delimiters", "((", "))"], input=b"((a doubt)) {'a': 1}")
    assert b"a doubt" in shown
    assert b"((" not in shown
    assert b"quote_style" in shown


def test_a_file_in_any_locale(tmp_path):
    (tmp_path / "reply.txt").write_text('["答"]', "utf-8")
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    assert fastparse("json reply.txt", cwd=tmp_path, env=environment) == (0, [["答"]], "")


def test_control_characters_never_reach_the_terminal():
    result = subprocess.run([COMMAND, "think"], input="\x1b[2J\x9b".encode(), capture_output=True, check=True)
    assert result.stdout == b'{"thoughts":"","answer":"\\u001b[2J\\u009b","truncated":false}\n'


def test_one_reply_loads_nothing_heavy():
    _, _, imports = fastparse("json", "[1]", env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert loaded & {"click", "rich", "msgspec", "pyarrow", "pydantic", "multiprocessing"} == {"click"}


def test_runs_as_a_module():
    printed = subprocess.check_output([sys.executable, "-m", "fastparse", "--version"], text=True)
    assert printed == f"fastparse, version {version('fastparse-llm')}\n"
