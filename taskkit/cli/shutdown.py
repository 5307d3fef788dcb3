"""Ending a command in good order, and keeping a server's command running until then."""

from __future__ import annotations

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def interrupted_by_sigterm() -> Iterator[None]:
    """CI cancels a job with SIGTERM. As after Ctrl-C, workers and scratch files are then tidied away."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def wait_for_interrupt() -> None:
    sys.stdout.flush()  # a script may be waiting for the address
    while not threading.Event().wait(1):  # on Windows, Ctrl-C cannot break an endless wait
        pass
