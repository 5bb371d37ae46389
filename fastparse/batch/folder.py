"""An output folder: one part for each shard, and what is needed to resume.

part-000000.jsonl             whole, or absent
.fastparse/run.json           the inputs and options that the parts belong to
.fastparse/part-000000.json   the part's counts, written before the part appears
.fastparse/lock               locked by the run that is writing
_SUCCESS                      there when every part is
"""

import errno
import json
import os
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fastparse.batch.errors import UsageError
from fastparse.batch.inputs import Source
from fastparse.batch.options import Options
from fastparse.batch.summary import Summary

STATE_FORMAT = 1  # raise it with any change to these files, or to how the plan cuts shards
FLAGS = {"tags": "tag", "repair": "no-repair", "max_record_bytes": "max-record-mib", "shard_bytes": "shard-mib"}


class Folder:
    def __init__(self, path: Path, output_format: str) -> None:
        self.path, self.output_format = path, output_format
        self.state = path / ".fastparse"

    @contextmanager
    def open(self, sources: list[Source], options: Options, shard_bytes: int) -> Iterator[Path]:
        """Begin or resume a run, and give its scratch folder."""
        if inside := [source.name for source in sources if Path(source.path).resolve().is_relative_to(self.path)]:
            raise UsageError(f"the output folder holds an input: {inside[0]}")
        if self.path.is_file():
            raise UsageError(f"{self.path} is a file, not a folder")
        run = {
            "state format": STATE_FORMAT,
            "fastparse version": version("fastparse-llm"),
            "inputs": [[source.name, source.size, source.version or os.urandom(8).hex()] for source in sources],
            "options": {**asdict(options), "output_format": self.output_format, "shard_bytes": shard_bytes},
        }
        is_new = not (self.state / "run.json").exists()
        if is_new and self.path.exists() and any(not file.name.startswith(".") for file in self.path.iterdir()):
            raise UsageError(f"{self.path} holds other files: name a new or empty folder")
        self.state.mkdir(parents=True, exist_ok=True)
        with self._lock():
            self._claim(json.loads(json.dumps(run, default=repr)))
            for leftover in self.state.glob("scratch-*"):
                shutil.rmtree(leftover, ignore_errors=True)
            (self.path / "_SUCCESS").unlink(missing_ok=True)
            with TemporaryDirectory(prefix="scratch-", dir=self.state) as scratch:
                yield Path(scratch)
            (self.path / "_SUCCESS").touch()

    def earlier_summary(self, number: int) -> Summary | None:
        """The counts of a part that an earlier run finished."""
        part, counts = self._files(number)
        if not (part.exists() and counts.exists()):
            return None
        saved = Summary(**json.loads(counts.read_bytes()))
        return replace(saved, repairs=Counter(saved.repairs), errors=Counter(saved.errors), parts_reused=1)

    def commit(self, number: int, written: Path, summary: Summary) -> None:
        part, counts = self._files(number)
        _save(vars(summary), counts)
        _publish(written, part)

    def _files(self, number: int) -> tuple[Path, Path]:
        return self.path / f"part-{number:06}.{self.output_format}", self.state / f"part-{number:06}.json"

    @contextmanager
    def _lock(self) -> Iterator[None]:
        """The lock ends with this process, however that ends: unlike `flock`, no worker inherits it."""
        with (self.state / "lock").open("ab") as file:
            try:
                if sys.platform == "win32":
                    import msvcrt

                    msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
                else:
                    import fcntl

                    fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError as error:
                if error.errno in (errno.EACCES, errno.EAGAIN):  # any other: this file system has no locks
                    raise UsageError(f"another run is writing to {self.path}") from None
            yield

    def _claim(self, run: dict[str, Any]) -> None:
        record = self.state / "run.json"
        if not record.exists():
            _save(run, record)
            return
        try:
            earlier = dict(json.loads(record.read_bytes()))
        except (ValueError, TypeError):
            earlier = {}
        if differing := _difference(run, earlier):
            if differing == "options" and isinstance(earlier.get(differing), dict):
                name = _difference(run[differing], earlier[differing]) or differing
                differing = "--" + FLAGS.get(name, name.replace("_", "-"))
            raise UsageError(
                f"{self.path} holds parts of another run (not the same {differing}): name another folder, or delete it"
            )


def _difference(now: dict[str, Any], earlier: dict[str, Any]) -> str | None:
    return next((key for key in now if now[key] != earlier.get(key)), None)


def _save(value: object, path: Path) -> None:
    unfinished = path.with_suffix(".unfinished")
    unfinished.write_text(json.dumps(value))
    _publish(unfinished, path)


def _publish(written: Path, path: Path) -> None:
    """A later run trusts whatever has its final name, so the bytes reach the disk first."""
    with written.open("rb+") as file:
        os.fsync(file.fileno())
    written.replace(path)
