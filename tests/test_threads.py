"""Calls from many threads. They prove most on free-threaded CPython."""

import subprocess
import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from workload import CALLS, REPLIES, outcome

import fastparse

THREADS = 4


@pytest.fixture(autouse=True)
def _switch_often():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(interval)


def at_once(work):
    barrier = threading.Barrier(THREADS)

    def run(number):
        barrier.wait()
        return work(number)

    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(run, range(THREADS)))


@pytest.mark.parametrize("name", CALLS)
def test_threads_get_what_one_thread_gets(name):
    long_enough_to_release_the_gil = "word " * 14_000 + REPLIES[0].replace("1.5", '"x", ' * 14_000 + "1")
    replies = REPLIES * 5 + [long_enough_to_release_the_gil] * (name != "Stream")

    def work(_):
        return [outcome(CALLS[name], reply) for reply in replies]

    assert at_once(work) == [work(0)] * THREADS


def test_results_may_be_shared_before_their_parts_are_made():
    def results():
        makers = fastparse.parse, fastparse.extract_think_answer, fastparse.find_all_json, fastparse.parse_tags
        return [make(reply) for reply in REPLIES[:9] * 6 for make in makers]

    def read(result):
        return (result, result.tags, result.json) if isinstance(result, fastparse.Response) else result

    expected = [outcome(read, result) for result in results()]
    for _ in range(5):
        shared = results()
        assert at_once(lambda _, shared=shared: [outcome(read, result) for result in shared]) == [expected] * THREADS


def test_a_stream_that_is_fed_read_and_closed_at_once_keeps_what_it_took():
    chunk = '<a>x</a> {"k": ["界", 1]} ' * 3

    def work(stream, number):
        taken = 0
        for turn in range(30):
            with suppress(RuntimeError):
                if number == 0:
                    stream.snapshot(), stream.json_revision
                elif number == 1 and turn == 29:
                    stream.close()
                else:
                    try:
                        stream.feed(chunk)
                    except ValueError:  # closed
                        break
                    taken += 1
        return taken

    for _ in range(20):
        stream = fastparse.Stream(tags=["a"])
        taken = sum(at_once(lambda number, stream=stream: work(stream, number)))
        assert stream.close().text == chunk * taken


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="needs free-threaded CPython")
def test_import_leaves_the_gil_off():
    script = "import sys, regex, fastparse, fastparse.batch, fastparse.cli; print(sys._is_gil_enabled())"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
