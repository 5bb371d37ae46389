"""Files as people save them give the same rows as clean ones, and damage costs only what it touches."""

import bz2
import gzip
import json
import lzma
import threading
import zlib
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib import import_module
from pathlib import Path

import pytest

from fastparse.batch import UsageError
from fastparse.batch.compression import CODECS

zstd = import_module(CODECS[".zst"])
COMPRESSORS = {".gz": gzip, ".bz2": bz2, ".xz": lzma, ".zst": zstd}

RECORDS = [{"id": "1", "text": 'café, "x"; ]\\'}, {"id": "2", "text": "two\nlines\u2028{}"}]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)
CSV = 'id,text\n1,"café, ""x""; ]\\"\n2,"two\nlines\u2028{}"\n'
SAME_RECORDS = {
    "clean.jsonl": LINES,
    "bom.jsonl": "\ufeff" + LINES,
    "joined-boms.jsonl": "\ufeff" + LINES.replace("\n", "\n\ufeff"),
    "crlf.jsonl": LINES.replace("\n", "\r\n"),
    "blank-lines.jsonl": "\n" + LINES.replace("\n", "\n \t\r\n\n"),
    "no-final-newline.jsonl": LINES.rstrip(),
    "nan.jsonl": LINES.replace('{"id"', '{"loss": NaN, "best": -Infinity, "id"'),
    "lines-in.json": LINES,
    "no-suffix": LINES,
    "indented.jsonl": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "array.json": json.dumps(RECORDS),
    "indented-array.json": "\ufeff" + json.dumps(RECORDS, indent=2).replace("\n", "\r\n"),
    "clean.csv": CSV,
    "UPPER.CSV": "\ufeff" + CSV.rstrip(),
    "semicolons.csv": CSV.replace("id,", "id;").replace(',"c', ';"c').replace(',"t', ';"t'),
    "tabs.tsv": CSV.replace("id,", "id\t").replace(',"c', '\t"c').replace(',"t', '\t"t'),
    "capitals.csv": CSV.replace("id,text", "ID,Response"),
    "excel.csv": "sep=,\n\n" + CSV.replace("id,text", "id, text ") + ",\n\n",
}


def save(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def clean_rows():
    return [(record["id"], record["text"], None) for record in RECORDS]


@pytest.mark.parametrize("shard_bytes", [1, 1 << 20])
@pytest.mark.parametrize("name", SAME_RECORDS)
def test_same_records(name, shard_bytes, rows_of):
    assert rows_of(save(name, SAME_RECORDS[name]), "id answer", shard_bytes=shard_bytes, jobs=2) == clean_rows()


@pytest.mark.parametrize("name", SAME_RECORDS)
def test_it_does_not_matter_where_chunks_end(name, rows_of, monkeypatch):
    monkeypatch.setattr("fastparse.batch.pieces.CHUNK_BYTES", 1)
    assert rows_of(save(name, SAME_RECORDS[name]), "id answer") == clean_rows()


@pytest.mark.parametrize("suffix", COMPRESSORS)
@pytest.mark.parametrize("name", ["clean.jsonl", "array.json", "clean.csv"])
def test_compressed(name, suffix, rows_of):
    archive = save(name + suffix, COMPRESSORS[suffix].compress(SAME_RECORDS[name].encode()))
    assert rows_of(archive, "id answer") == clean_rows()


@pytest.mark.parametrize("name", ["clean.jsonl", "array.json", "clean.csv"])
def test_utf16_is_read_when_named_and_explained_when_not(name, rows_of):
    save(name, SAME_RECORDS[name].encode("utf-16"))
    assert rows_of(name, "id answer", encoding="utf-16") == clean_rows()
    message = f"{name}:1: the text is in another encoding: name it with --encoding (cp1252, utf-16, ...)"
    assert rows_of(name, "error") == [({"kind": "unreadable", "message": message},)]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.jsonl", '{"text": "é"}\n{"text": "e"}'), ("a.csv", "text\né\ne"), ("a.log", "é\ne")],
)
def test_a_wrong_byte_costs_one_record(name, content, rows_of):
    save(name, content.encode("cp1252"))
    assert rows_of(name, "answer") == [(None, "unreadable"), ("e", None)]
    assert rows_of(name, "answer", encoding="cp1252") == [("é", None), ("e", None)]


def test_values_that_decoders_disagree_on(rows_of):
    huge = 10**40 + 1
    record = {"id": huge, "loss": float("nan"), "text": f'{{"n": {huge}, "s": "\ud83d"}}'}
    log = save("a.jsonl", json.dumps(record))
    assert rows_of(log, "id json", keep=["loss"]) == [(huge, {"n": huge, "s": "\ud83d"}, None, None)]


def test_plain_lines_and_text_files(rows_of):
    content = '\ufeffINFO got {"a": 1}\r\n\r\ndone\r\n'
    assert rows_of(save("app.log.1", content), "line answer json") == [
        (1, 'INFO got {"a": 1}', {"a": 1}, None),
        (3, "done", None, None),
    ]
    assert rows_of(save("a.txt", content), "line answer") == [(1, 'INFO got {"a": 1}\n\ndone', None)]
    assert rows_of("a.txt", "line", format="lines") == [(1, None), (3, None)]


def test_a_conversation_on_each_line(rows_of):
    turns = json.dumps([{"role": "user", "content": "q"}, {"role": "assistant", "content": "a"}])
    assert rows_of(save("a.jsonl", f"{turns}\n{turns}\n"), "line answer") == [(1, "a", None), (2, "a", None)]


@pytest.mark.parametrize(
    ("name", "content", "lines"),
    [
        ("a.jsonl", '{"text": "a"}\n\n{"text": "b{"text": "x"}\n{"text": "c"}', (1, 3, 4)),
        ("a.jsonl", '{"text": "a"}\n' + "[" * 50_000 + '\n{"text": "c"}', (1, 2, 3)),
        ("a.json", '[{"text": "a"}, {"text": oops}, {"text": "c"}]', (1, 2, 3)),
        ("a.json", '[{"text": "a"}, {\n"text": "b\n}, {"text": "c"}]', (1, 2, 3)),
        ("a.json", '[\n{"text": "a"},\n{"text": "b},\n{"text": "c"}\n]', (1, 2, 3)),
        ("a.json", '[{"text": "a"},\n {"text": "b",\n {"text": "c"}]', (1, 2, 3)),
        ("a.csv", 'id,text\n1,"a\n"\n2,b,x\n3,c', (2, 4, 5)),
        ("a.csv", 'id,text\n1,a\n2,"b"x\n3,c', (2, 3, 4)),
    ],
    ids=range(8),
)
def test_a_broken_record_is_one_error_row(name, content, lines, rows_of):
    expected = [(lines[0], "a", None), (lines[1], None, "unreadable"), (lines[2], "c", None)]
    assert rows_of(save(name, content), "line answer") == expected


@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("a.jsonl", '{{"text": "a"}}\n{{"text": "{}"}}\n{{"text": "c"}}'),
        ("a.json", '[{{"text": "a"}}, {{"text": "{}"}}, {{"text": "c"}}]'),
        ("a.csv", 'text\na\n"{}\nstill ""inside""\nthe cell"\nc'),
        ("a.log", "a\n{}\nc"),
    ],
)
def test_a_record_over_the_limit(name, template, rows_of):
    save(name, template.format("x" * 500_000))
    assert rows_of(name, "answer", max_record_bytes=1000) == [("a", None), (None, "unreadable"), ("c", None)]
    assert rows_of(name, "index") == [(0, None)] * 3


@pytest.mark.parametrize("content", ['[{"text": "a"}', '[{"text": "a"},', '[{"text": "a"}, {"te'])
def test_an_array_that_is_cut_off(content, rows_of):
    assert rows_of(save("a.json", content), "line answer") == [(1, "a", None), (2, None, "unreadable")]


@pytest.mark.parametrize("chunk_bytes", [1, 1 << 17])
@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('{\n{"text": "a"}\n', [(1, None, "unreadable"), (2, "a", None)]),
        ('[\n  {"text": "a"},\n  {"text": "b}\n]', [(1, "a", None), (2, None, "unreadable")]),
        ('[\n{\n"text": "a",\n"x":\n{\n"y": [\n{},\n{}\n]\n}\n}\n]', [(1, "a", None)]),
    ],
)
def test_where_a_record_ends(content, expected, chunk_bytes, rows_of, monkeypatch):
    monkeypatch.setattr("fastparse.batch.pieces.CHUNK_BYTES", chunk_bytes)
    assert rows_of(save("a.json", content), "line answer") == expected


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.csv",
            'text\n"a\nb\nc\n',
            "a.csv:2: the row's quotes do not match (unexpected end of data); lines 2 to 4 are not read",
        ),
        (
            "a.json",
            '[{"text":"b},{"text":"c"}]',
            "a.json:1: the record never ends: a quote or bracket is missing, or the file is cut off; "
            "the last 25 bytes are not read",
        ),
        (
            "a.jsonl",
            gzip.compress(b"{}"),
            "a.jsonl:1: the data is compressed: decompress it first, or pass a file whose name ends in .gz",
        ),
    ],
    ids=range(3),
)
def test_what_is_not_read_is_named(name, content, message, rows_of):
    assert rows_of(save(name, content), "error") == [({"kind": "unreadable", "message": message},)]


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_an_archive_of_several_streams(suffix, rows_of):
    a, b = (COMPRESSORS[suffix].compress(line) for line in (b"a\n", b"b\n"))
    padding = b"" if suffix == ".zst" else bytes(4)
    assert rows_of(save("a.log" + suffix, a + padding + b + padding), "answer") == [("a", None), ("b", None)]
    assert rows_of(save("a.log" + suffix, a + b"?" + a[1:] + b), "answer") == [("a", None), (None, "unreadable")]


def test_times_that_python_cannot_hold(rows_of):
    pa, pq = import_module("pyarrow"), import_module("pyarrow.parquet")
    far = pa.array([[{"at": 1 << 62}]], pa.list_(pa.struct({"at": pa.timestamp("us")})))
    pq.write_table(pa.table({"text": ["a"], "fine": pa.array([1], pa.timestamp("ns")), "far": far}), "a.parquet")
    assert rows_of("a.parquet", "answer") == [("a", None)]


def test_two_columns_of_one_name(rows_of):
    message = "a.csv:1: the header has more than one column named 'text'"
    assert rows_of(save("a.csv", "text,text\na,b"), "error") == [({"kind": "unreadable", "message": message},)]


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.csv", "a.log"])
def test_an_empty_file_has_no_rows(name, rows_of):
    assert rows_of(save(name, ""), "answer") == []


@pytest.mark.parametrize("shard_bytes", [5000, 1 << 24])
def test_a_cut_off_archive_gives_every_line_that_it_holds(shard_bytes, rows_of):
    cut = gzip.compress(b"".join(b'{"id": %d, "text": "a"}\n' % number for number in range(3000)))[:-1000]
    whole = zlib.decompressobj(wbits=31).decompress(cut).count(b"\n")
    expected = [(number, number + 1, None) for number in range(whole)] + [(None, whole + 1, "unreadable")]
    assert rows_of(save("a.jsonl.gz", cut), "id line", shard_bytes=shard_bytes, jobs=2) == expected


@pytest.mark.parametrize("shard_bytes", [1, 1 << 24])
@pytest.mark.parametrize("suffix", [*COMPRESSORS, ".parquet"])
def test_a_file_that_is_not_what_its_name_says_stops_no_other(suffix, shard_bytes, rows_of):
    inputs = [save("a" + suffix, LINES), save("b.txt", "b")]
    rows = rows_of(inputs, "file answer", shard_bytes=shard_bytes, jobs=2)
    assert rows == [(inputs[0], None, "unreadable"), ("b.txt", "b", None)]


@pytest.mark.parametrize("shard_bytes", [1, 1 << 24])
def test_parquet(shard_bytes, rows_of):
    pa, pq = import_module("pyarrow"), import_module("pyarrow.parquet")
    turns = [[{"role": "user", "content": "q"}, {"role": "assistant", "content": f"a{n}"}] for n in range(5)]
    pq.write_table(pa.table({"id": range(5), "messages": turns}), "a.parquet", row_group_size=2)
    expected = [(n, n + 1, f"a{n}", None) for n in range(5)]
    assert rows_of("a.parquet", "id line answer", shard_bytes=shard_bytes, jobs=2) == expected


def test_a_damaged_row_group_costs_no_other(rows_of):
    pa, pq = import_module("pyarrow"), import_module("pyarrow.parquet")
    pq.write_table(pa.table({"text": list("abcd")}), "a.parquet", row_group_size=2)
    save("a.parquet", b"PAR1" + b"\xff" * 16 + Path("a.parquet").read_bytes()[20:])
    assert rows_of("a.parquet", "line answer") == [(1, None, "unreadable"), (3, "c", None), (4, "d", None)]


def test_folders_and_globs(rows_of):
    for name in ("logs/b.txt", "logs/a/z.txt", "logs/.hidden/x.txt", "logs/.DS_Store", "logs/c[1].md"):
        save(name, "text")

    def files(*inputs):
        return [Path(file).as_posix() for file, _ in rows_of(inputs, "file")]

    assert files("logs") == ["logs/a/z.txt", "logs/b.txt", "logs/c[1].md"]
    assert files("logs/c[1].md", "logs/**/*.txt") == ["logs/c[1].md", "logs/a/z.txt", "logs/b.txt"]
    with pytest.raises(UsageError, match=r"no file found at logs/\*.csv"):
        files("logs/*.csv")


def test_a_web_address(rows_of, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    save("a.jsonl.gz", gzip.compress(LINES.encode()))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=Path.cwd())) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            site = f"http://127.0.0.1:{server.server_port}"
            assert rows_of(f"{site}/a.jsonl.gz?token=1", "id answer") == clean_rows()
            assert rows_of([f"{site}/a.jsonl.gz"] * 10, "id answer", jobs=2, shard_bytes=1) == clean_rows() * 10
            with pytest.raises(UsageError, match="404"):
                rows_of(f"{site}/missing.jsonl", "id")
        finally:
            server.shutdown()


def test_a_folder_and_a_glob_in_another_file_system(rows_of):
    save("logs/a.jsonl", LINES)
    save("logs/b.csv", CSV)
    assert rows_of(Path("logs").resolve().as_uri(), "id answer") == clean_rows() * 2
    assert rows_of(Path("logs").resolve().as_uri() + "/*.csv", "id answer") == clean_rows()
