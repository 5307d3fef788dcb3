"""A worker with one browser, shared by environments that each have a seat in it."""

from __future__ import annotations

import threading
import weakref
from collections.abc import Sequence
from itertools import count

from taskkit.base.errors import TaskkitError
from taskkit.episodes.messages import Frame, Request
from taskkit.episodes.stage import serve
from taskkit.phone.bridge import PhoneError
from taskkit.workspace.layout import Layout
from taskkit.workspace.pool.capacity import default_jobs
from taskkit.workspace.pool.pool import Pool
from taskkit.workspace.pool.work import WorkerSetup
from taskkit.workspace.pool.worker import Worker, WorkerLost
from taskkit.workspace.simulator import check_can_run_tasks

SCALES = (1, 2, 3)


def check_scale(scale: int) -> None:
    if scale not in SCALES:
        raise TaskkitError(f"there is no scale {scale!r}", remedy="Give 1 for 360 x 800 pixels, 2, or 3.")


def pool_for(
    layout: Layout, url: str | None, allow_hosts: Sequence[str], jobs: int | None, scheduler: str | None
) -> Pool:
    """For jobs that take their phone from a stage, so that their workers open none beforehand."""
    check_can_run_tasks(layout, url, browser=scheduler is None)
    setup = WorkerSetup(layout, url, allow_hosts=tuple(allow_hosts), browser=False)
    return Pool(setup, default_jobs(browser=True) if jobs is None and not scheduler else jobs, scheduler)


class Host:
    """The worker starts with the first request, and ends when the last seat is left."""

    def __init__(self, layout: Layout, url: str | None, scale: int, allow_hosts: Sequence[str] = ()) -> None:
        check_scale(scale)
        check_can_run_tasks(layout, url)
        self.layout, self.scale = layout, scale
        self.worker = Worker(layout, url=url, browser=False, allow_hosts=allow_hosts)
        self.numbers = count()
        self._seats: set[int] = set()
        self._vacated: list[int] = []
        self._turn = threading.RLock()
        weakref.finalize(self, self.worker.stop)

    def take_seat(self) -> int:
        with self._turn:
            self._seats.add(seat := next(self.numbers))
            return seat

    def leave(self, seat: int) -> None:
        with self._turn:
            self._seats.discard(seat)
            self._vacated.append(seat)
            if not self._seats:
                self.worker.stop()

    def ask(self, requests: Sequence[Request]) -> list[Frame | TaskkitError]:
        """All at once. If the browser or the worker is gone, new ones are brought to where they stood."""
        with self._turn:
            answers = self._ask(requests)
            lost = [at for at, answer in enumerate(answers) if isinstance(answer, WorkerLost)]
            if len(lost) == len(answers) > 1:  # one of them may be to blame, and must not fail the rest
                return [self._ask([request])[0] for request in requests]
            return self._ask(requests) if lost else answers

    def _ask(self, requests: Sequence[Request]) -> list[Frame | TaskkitError]:
        if not requests:
            return []
        vacated, self._vacated = self._vacated, []
        try:
            return self.worker.run(serve, self.scale, requests, vacated)
        except (WorkerLost, PhoneError) as error:
            self.worker.stop()
            return [WorkerLost(error.message, remedy=error.remedy)] * len(requests)
        except BaseException:
            self.worker.stop()  # its answer would be taken for that of the next request
            raise
