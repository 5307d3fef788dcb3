"""What a pool is asked to do, and how one worker does its share, here or on a cluster."""

from __future__ import annotations

import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from taskkit.base.errors import TaskkitError
from taskkit.phone.chromium import INSTALL_REMEDY
from taskkit.workspace.layout import Layout
from taskkit.workspace.pool.worker import DEFAULT_TIME_LIMIT, Worker

Result = TypeVar("Result")

_MEMORY_GROWTH = 512 << 20


@dataclass(frozen=True)
class WorkerSetup:
    layout: Layout
    url: str | None = None
    time_limit: float = DEFAULT_TIME_LIMIT
    allow_hosts: tuple[str, ...] = ()
    browser: bool = True
    """Whether to open the browser at the start. Without, the first `session.phone()` does."""


@dataclass(frozen=True)
class Call(Generic[Result]):
    """`job(session, *arguments)`, for the item at `index`."""

    index: int
    job: Callable[..., Awaitable[Result]]
    arguments: tuple[Any, ...]


@dataclass(frozen=True)
class Outcome(Generic[Result]):
    """What came of the item at `index`: the job's result, or why there is none."""

    index: int
    result: Result | TaskkitError
    seconds: float = 0


class Lane:
    """A worker that does one call after another, and is renewed when its memory has grown."""

    def __init__(self, setup: WorkerSetup, progress: Callable[[str], None] | None = None) -> None:
        self.worker = Worker(
            setup.layout,
            url=setup.url,
            progress=progress,
            time_limit=setup.time_limit,
            allow_hosts=setup.allow_hosts,
            browser=setup.browser,
        )
        self._least_memory: int | None = None

    def do(self, call: Call[Result]) -> Outcome[Result]:
        """Raises only what no item is to blame for, such as a browser that does not start."""
        self.worker.start()
        began = time.monotonic()
        result: Result | TaskkitError
        try:
            result = self.worker.run(call.job, *call.arguments)
        except TaskkitError as error:
            if error.remedy == INSTALL_REMEDY:
                raise
            result = error
        outcome = Outcome(call.index, result, time.monotonic() - began)
        self._renew_if_grown()
        return outcome

    def _renew_if_grown(self) -> None:
        memory = self.worker.memory()
        if memory is None or self._least_memory is None:
            self._least_memory = memory
        elif memory > self._least_memory + _MEMORY_GROWTH:
            self.worker.stop()
            self._least_memory = None
