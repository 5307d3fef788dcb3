"""Keeping a server's command running."""

from __future__ import annotations

import signal
import sys
import threading


def wait_for_interrupt() -> None:
    """Ends in KeyboardInterrupt, also when the process is told to terminate, so that it tidies up."""
    sys.stdout.flush()  # a script may be waiting for the address
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    while not threading.Event().wait(1):  # on Windows, Ctrl-C cannot break an endless wait
        pass
