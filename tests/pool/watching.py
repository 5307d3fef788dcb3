"""Which processes a piece of a test has started."""

import signal
import threading
from contextlib import contextmanager

import psutil

from taskkit.workspace.pool.processes import await_end, is_alive


@contextmanager
def leaving_no_process(*, after_seconds=0):
    """Gives the set of those seen so far."""
    me, over, seen = psutil.Process(), threading.Event(), set()
    before = set(me.children(recursive=True))

    def watch():
        while not over.wait(0.1):
            seen.update(set(me.children(recursive=True)) - before)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield seen
    finally:
        over.set()
        watcher.join()
    await_end(seen, after_seconds)
    assert seen
    assert [process.cmdline() for process in seen if is_alive(process)] == []


def hear_ctrl_c():
    """A job that a shell started in the background ignores SIGINT, and its children inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
