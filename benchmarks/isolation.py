"""Run a call in a child process, because compiled code that hangs or crashes cannot be stopped from within."""

import multiprocessing
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")


class NoResultError(Exception):
    """The call crashed, raised or took too long."""


def isolated(call: Callable[[], Result], seconds: float) -> Result:
    context = multiprocessing.get_context("fork")  # the call need not pickle, and nothing is imported again
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=lambda: sender.send(call()))
    child.start()
    sender.close()  # now the child's death ends the wait
    try:
        if not receiver.poll(seconds):
            raise NoResultError(f"no result in {seconds:g} s")
        return receiver.recv()
    except EOFError:
        raise NoResultError("crashed") from None
    finally:
        child.kill()
        child.join()
        receiver.close()
