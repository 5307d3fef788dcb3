"""A worker kept warm for a server, whose requests come one by one and may be cancelled."""

from __future__ import annotations

import threading
from collections.abc import Awaitable, Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Concatenate

from taskkit.phone.bridge import PhoneError
from taskkit.workspace.builds import check_built
from taskkit.workspace.editions import simulator_edition, tasks_edition
from taskkit.workspace.layout import Layout
from taskkit.workspace.pool.worker import Arguments, Result, Worker, WorkerLost
from taskkit.workspace.session import Session


class Standby:
    def __init__(self, layout: Layout, url: str | None = None) -> None:
        self.generation = 0
        """Goes up whenever the phone is lost, and with it whatever was done on it."""
        self._progress: Callable[[str], None] | None = None
        self._layout = layout
        self._url = url
        self._lock = threading.RLock()
        self._worker: Worker | None = None
        self._edition: Hashable = None
        self._is_closed = False

    def renew_if_edited(self, apps: Sequence[str]) -> None:
        """A worker holds on to the tasks that it has imported, and to the apps that it serves."""
        check_built(self._layout, apps or None, self._url)
        with self._lock:
            edition = (simulator_edition(self._layout), tasks_edition(self._layout))
            if edition != self._edition:
                self._edition = edition
                self._discard()

    @contextmanager
    def reporting_to(self, progress: Callable[[str], None]) -> Iterator[None]:
        self._progress = progress
        try:
            yield
        finally:
            self._progress = None

    def run(
        self,
        job: Callable[Concatenate[Session, Arguments], Awaitable[Result]],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        with self._lock:
            if self._is_closed:
                raise WorkerLost("the run was stopped")
            if self._worker is None or self._worker.is_aborted:
                self._discard()
                self._worker = Worker(self._layout, url=self._url, progress=self._report)
            try:
                return self._worker.run(job, *args, **kwargs)
            except (WorkerLost, PhoneError):
                self._discard()
                raise

    def close(self) -> None:
        """From any thread: a job that is running fails."""
        self._is_closed = True
        if worker := self._worker:
            worker.abort()
        with self._lock:
            self._discard()

    def _report(self, text: str) -> None:
        if self._progress:
            self._progress(text)

    def _discard(self) -> None:
        worker, self._worker = self._worker, None
        self.generation += 1
        if worker:
            worker.stop()
