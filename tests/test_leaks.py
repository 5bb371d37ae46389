"""No call keeps memory or a reference to its text. LEAK_ROUNDS makes the run longer."""

import gc
import os
import sys

import pytest
from workload import CALLS, REPLIES, outcome

ROUNDS = int(os.environ.get("LEAK_ROUNDS", "100"))


@pytest.fixture(autouse=True, scope="module")
def _quick_collections():
    """Spare each collection the objects of every package that other tests have imported."""
    gc.freeze()
    yield
    gc.unfreeze()


def blocks_after(rounds, call):
    """The count covers PyMem_Malloc, the scanners' only allocator, at any size."""
    for _ in range(rounds):
        for reply in REPLIES:
            outcome(call, reply[:1] + reply[1:])  # a fresh copy, so that a reference to it keeps a block
    # The interpreter's attribute cache holds on to names.
    getattr(sys, "_clear_internal_caches", sys._clear_type_cache)()
    gc.collect()
    return sys.getallocatedblocks()


def leaks(call):
    """A leak on one reply alone would cost a block in every round."""
    before = blocks_after(20, call)
    return blocks_after(ROUNDS, call) - before >= 50


@pytest.mark.parametrize("name", CALLS)
def test_no_leak(name):
    assert not leaks(CALLS[name])


def test_a_leak_on_one_reply_would_be_seen():
    kept = []
    assert leaks(lambda text: text == REPLIES[0] and kept.append(text))
