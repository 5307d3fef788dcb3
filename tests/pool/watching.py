"""Which processes a piece of a test has started."""

import threading
from contextlib import contextmanager

import psutil

from taskkit.pool.processes import await_end, is_alive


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
