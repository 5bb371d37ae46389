"""The exit statuses beyond click's own."""

import os
import sys
from typing import NoReturn

EXIT_SOME_UNREAD = 1
EXIT_STOPPED = 3
EXIT_INTERRUPTED = 130  # the shell's convention: 128 plus the signal's number
EXIT_PIPE_CLOSED = 141


def exit_on_closed_pipe() -> NoReturn:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python's last flush would complain
    sys.exit(EXIT_PIPE_CLOSED)
