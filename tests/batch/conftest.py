import json
import random
import signal
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

import pytest

from fastparse.batch import run

REPLIES = (
    '{{"n": {0}}}',
    '<think>draft {{"n": 0}}</think>Résultat :\n```json\n{{\n  "n": {0},\n  "pad": "{1}"\n}}\n```',
    "{{'n': {0}, 'pad': '{1}',}}",
    '{{"n": {0}, "pad": "{1}',
    "答案 <answer>{0}</answer> {1} 🙂",
)


@pytest.fixture(autouse=True)
def _work_in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def rows_of(tmp_path_factory):
    """Run a batch, and give each row as a tuple of `fields` and then `error`, which is only its kind unless named."""

    def read(inputs, fields, **options):
        output = tmp_path_factory.mktemp("rows") / "rows.jsonl"
        run(inputs, output, fields=fields.split(), **options)
        rows = [json.loads(line, parse_constant=pytest.fail) for line in output.read_text("utf-8").splitlines()]
        if "error" not in fields:
            rows = [{**row, "error": row["error"] and row["error"]["kind"]} for row in rows]
        return [tuple(row.values()) for row in rows]

    return read


@pytest.fixture
def write_log():
    """Write records of several kinds and lengths, with a blank or broken line now and then."""

    def write(name, count):
        draw = random.Random(count)
        lines = []
        for number in range(count):
            text = draw.choice(REPLIES).format(number, "x" * draw.randrange(300))
            record = draw.choice(({"text": text}, {"choices": [{"message": {"content": text}}] * 2}))
            line = json.dumps({"id": number, **record}, ensure_ascii=draw.random() < 0.5)
            lines.append(draw.choices((line, "", line[:-5]), (50, 1, 1))[0])
        Path(name).write_text("\n".join(lines) + "\n", "utf-8", newline="")
        return Path(name)

    return write


@pytest.fixture
def command():
    return [str(Path(sysconfig.get_path("scripts"), "fastparse")), "batch"]


@pytest.fixture
def start(command):
    """Start the installed command in a process group of its own."""
    if sys.platform == "win32":
        pytest.skip("needs POSIX signals")
    started = []

    def launch(*arguments, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        # A shell's background job ignores Ctrl-C, and its children would inherit that.
        inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
        started.append(subprocess.Popen([*command, *arguments], start_new_session=True, **pipes))
        signal.signal(signal.SIGINT, inherited)
        return started[-1]

    yield launch
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def wait_for():
    def wait(condition):
        deadline = time.monotonic() + 120
        while not (result := condition()):
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.002)
        return result

    return wait
