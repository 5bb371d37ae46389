"""What people write instead of `fastparse batch --fields id,json`: `scripts.py tuned|usual INPUT OUTPUT JOBS`."""

import shutil
import sys
from pathlib import Path


def tuned():
    import orjson
    import repairjson

    def convert(line):
        record = orjson.loads(line)
        text = record["text"].rpartition("</think>")[2]
        _, fence, rest = text.partition("```json")
        if fence:
            text = rest.partition("```")[0]
        try:
            value = orjson.loads(text)
        except ValueError:
            try:
                value = orjson.loads(repairjson.repair(text))
            except ValueError:
                value = None
        return orjson.dumps({"id": record["id"], "json": value}, option=orjson.OPT_APPEND_NEWLINE)

    return convert


def usual():
    import json

    import json_repair

    def convert(line):
        record = json.loads(line)
        try:
            value = json_repair.loads(record["text"])
        except (ValueError, RecursionError):
            value = None
        return (json.dumps({"id": record["id"], "json": value}) + "\n").encode()

    return convert


SCRIPTS = {"tuned": tuned, "usual": usual}


def convert_range(script, source, target, start, end):
    """The lines that start in a range of bytes."""
    convert = SCRIPTS[script]()
    with source.open("rb", 1 << 18) as lines, target.open("wb", 1 << 18) as rows:
        if start:
            lines.seek(start - 1)
            start += len(lines.readline()) - 1
        for line in lines:
            if start >= end:
                break
            start += len(line)
            rows.write(convert(line))


def main(script, source, target, jobs):
    size = source.stat().st_size
    if jobs == 1:
        convert_range(script, source, target, 0, size)
        return
    from multiprocessing import Pool

    parts = [target, *(target.with_suffix(f".{job}") for job in range(1, jobs))]
    ranges = [(script, source, part, size * job // jobs, size * (job + 1) // jobs) for job, part in enumerate(parts)]
    with Pool(jobs) as pool:
        pool.starmap(convert_range, ranges)
    with target.open("ab") as rows:
        for part in parts[1:]:
            with part.open("rb") as more:
                shutil.copyfileobj(more, rows, 1 << 18)
            part.unlink()


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]), int(sys.argv[4]))
