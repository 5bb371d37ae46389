"""What people write instead of `fastparse batch --fields id,json`: `scripts.py tuned|usual SHAPE INPUT OUTPUT JOBS`."""

import shutil
import sys
from functools import partial
from pathlib import Path


def tuned(is_flat):
    import orjson
    import repairjson

    def convert(line):
        record = orjson.loads(line)
        text = record["text"] if is_flat else record["choices"][0]["message"]["content"]
        text = text.rpartition("</think>")[2]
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


def usual(is_flat):
    import json

    import json_repair

    def convert(line):
        record = json.loads(line)
        try:
            value = json_repair.loads(record["text"] if is_flat else record["choices"][0]["message"]["content"])
        except (ValueError, RecursionError):
            value = None
        return (json.dumps({"id": record["id"], "json": value}) + "\n").encode()

    return convert


SCRIPTS = {"tuned": tuned, "usual": usual}


def convert_range(script, shape, source, target, start, end):
    """The lines that start in a range of bytes."""
    convert = SCRIPTS[script](shape == "flat")
    with source.open("rb", 1 << 18) as lines, target.open("wb", 1 << 18) as rows:
        if start:
            lines.seek(start - 1)
            start += len(lines.readline()) - 1
        for line in lines:
            if start >= end:
                break
            start += len(line)
            rows.write(convert(line))


def main(script, shape, source, target, jobs):
    size = source.stat().st_size
    if jobs == 1:
        convert_range(script, shape, source, target, 0, size)
        return
    from multiprocessing import Pool

    parts = [target, *(target.with_suffix(f".{job}") for job in range(1, jobs))]
    ranges = [(part, size * job // jobs, size * (job + 1) // jobs) for job, part in enumerate(parts)]
    with Pool(jobs) as pool:
        pool.starmap(partial(convert_range, script, shape, source), ranges)
    with target.open("ab") as rows:
        for part in parts[1:]:
            with part.open("rb") as more:
                shutil.copyfileobj(more, rows, 1 << 18)
            part.unlink()


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]), Path(sys.argv[4]), int(sys.argv[5]))
