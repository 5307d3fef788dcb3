"""Long work, done in the background: the page watches it, and may cancel it."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Literal

from taskkit.base.errors import TaskkitError
from taskkit.explorer.replies import problem_of
from taskkit.workspace.pool.cancellation import Cancellation

FINISHED_KEPT = 30

State = Literal["waiting", "running", "done", "failed", "cancelled"]
Lane = Literal["looking", "recording", "proving"]


class Dropped(Exception):
    """Nobody waits for the job any more."""


@dataclass
class Job:
    id: int
    title: str
    lane: Lane
    notify: Callable[[], None] = field(repr=False)
    link: str | None = None
    """The view that shows its result."""
    state: State = "waiting"
    text: str = ""
    problem: dict[str, Any] | None = None
    result: Any = None
    revision: int = 0
    """Of the result, which may grow while the job runs."""
    is_dropped: bool = False
    cancellation: Cancellation = field(default_factory=Cancellation)

    @property
    def is_over(self) -> bool:
        return self.state not in ("waiting", "running")

    def report(self, text: str) -> None:
        self.text = text
        self.notify()

    def show(self, result: object) -> None:
        """Publish what there is so far. Between two workers' calls is also where a dropped job ends."""
        self.result, self.revision = result, self.revision + 1
        self.notify()
        if self.is_dropped:
            raise Dropped

    def summary(self) -> dict[str, Any]:
        names = ("id", "title", "lane", "link", "state", "text", "problem", "revision")
        return {name: getattr(self, name) for name in names}


class Jobs:
    """The jobs of one lane take turns, since they share its browser."""

    def __init__(self) -> None:
        self._jobs: dict[int, Job] = {}
        self._lanes: dict[Lane, ThreadPoolExecutor] = {}
        self._numbers = count(1)
        self._news = threading.Condition()
        self._version = 0

    def start(self, title: str, lane: Lane, work: Callable[[Job], object], link: str | None = None) -> Job:
        with self._news:
            job = Job(next(self._numbers), title, lane, self._notify, link)
            for old in [each for each in self._jobs.values() if each.is_over][:-FINISHED_KEPT]:
                del self._jobs[old.id]
            self._jobs[job.id] = job
            self._lanes.setdefault(lane, ThreadPoolExecutor(1, f"taskkit-{lane}")).submit(
                self._run, job, work
            )
            self._notify()
            return job

    def get(self, job_id: int) -> Job:
        if job := self._jobs.get(job_id):
            return job
        raise TaskkitError(f"there is no job {job_id}", remedy="Reload the page.")

    def cancel(self, job_id: int, *, gently: bool = False) -> None:
        """`gently` lets the current step end, which keeps the browser warm."""
        job = self.get(job_id)
        with self._news:
            job.is_dropped = True
            if job.state == "waiting":
                job.state = "cancelled"
                self._notify()
        if not gently:
            job.cancellation.cancel()

    def news(self, since: int, seconds: float) -> dict[str, Any]:
        """Every job, as soon as any has changed after the version `since`."""
        with self._news:
            self._news.wait_for(lambda: self._version != since, seconds)
            return {"version": self._version, "jobs": [job.summary() for job in self._jobs.values()]}

    def close(self) -> None:
        for job_id in list(self._jobs):
            self.cancel(job_id)
        for lane in self._lanes.values():
            lane.shutdown()

    def _notify(self) -> None:
        with self._news:
            self._version += 1
            self._news.notify_all()

    def _run(self, job: Job, work: Callable[[Job], object]) -> None:
        with self._news:
            if job.state != "waiting":
                return
            job.state = "running"
            self._notify()
        try:
            with job.cancellation.scope():
                job.result = work(job)
            job.revision, job.state = job.revision + 1, "done"
        except Exception as error:
            job.problem, job.state = (None, "cancelled") if job.is_dropped else (problem_of(error), "failed")
        self._notify()
