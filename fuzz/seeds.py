"""Starting inputs and a dictionary for libFuzzer, from the tests' samples."""

import json

from samples import CASES, JSON_FRAGMENTS, TAG_FRAGMENTS, THINK_FRAGMENTS, WIDTHS
from test_batch_outlines import KNOWN_KEYS, RECORDS, log_of
from test_reasoning import DIALECTS
from test_repair import MENDED


def encoded(text):
    return text.encode("utf-8", "surrogatepass")


def write_seeds(folder, as_records):
    texts = [*(case["input"] for case in CASES), *(text for text, *_ in MENDED), *DIALECTS]
    for number, text in enumerate(texts):
        record = {"id": number, "meta": [1.5, None, {}], "text": text}
        seed = json.dumps(record, ensure_ascii=number % 2) if as_records else text
        (folder / f"seed-{number}").write_bytes(b"\0" + encoded(seed))
    for number, record in enumerate(RECORDS if as_records else ()):
        (folder / f"shape-{number}").write_bytes(b"\0" + log_of([record] * 2))


def write_dictionary(path, as_records):
    words = [*JSON_FRAGMENTS, *WIDTHS, "\ud800"]
    if as_records:
        words += [f'"{key}":' for key in KNOWN_KEYS]
    else:
        words += [*TAG_FRAGMENTS, *THINK_FRAGMENTS]
    path.write_text("".join('"' + "".join(f"\\x{byte:02x}" for byte in encoded(word)) + '"\n' for word in words))
