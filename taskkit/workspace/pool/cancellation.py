"""Stopping work from another thread, however deep in the library its workers were started."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_current: ContextVar[Cancellation | None] = ContextVar("cancellation", default=None)


class Cancellation:
    def __init__(self) -> None:
        self.is_cancelled = False
        self._lock = threading.Lock()
        self._aborts: list[Callable[[], None]] = []

    @contextmanager
    def scope(self) -> Iterator[None]:
        """`cancel` aborts the workers that this thread makes or uses inside the block."""
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)
            with self._lock:
                self._aborts.clear()

    def cancel(self) -> None:
        with self._lock:
            self.is_cancelled = True
            for abort in self._aborts:
                abort()

    def _watch(self, abort: Callable[[], None]) -> None:
        with self._lock:
            if self.is_cancelled:
                abort()
            elif abort not in self._aborts:
                self._aborts.append(abort)


def on_cancel(abort: Callable[[], None]) -> None:
    """Have `abort` called if the scope that this thread is in, if any, is cancelled."""
    if cancellation := _current.get():
        cancellation._watch(abort)
