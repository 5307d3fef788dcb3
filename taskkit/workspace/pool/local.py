"""Workers on this machine, each fed by a thread."""

from __future__ import annotations

import queue
import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress

from taskkit.workspace.pool.work import Call, Lane, Outcome, Result, WorkerSetup


def run_locally(
    setup: WorkerSetup, calls: Sequence[Call[Result]], jobs: int, progress: Callable[[str], None] | None
) -> Generator[Outcome[Result]]:
    waiting = deque(calls)
    events: queue.SimpleQueue[Outcome[Result] | Exception | str] = queue.SimpleQueue()
    lanes = [Lane(setup, events.put) for _ in range(min(jobs, len(calls)))]

    def feed(lane: Lane) -> None:
        try:
            with lane.worker:
                while call := _next_of(waiting):
                    events.put(lane.do(call))
        except Exception as error:
            events.put(error)

    threads = [threading.Thread(target=feed, args=(lane,), daemon=True) for lane in lanes]
    left = len(calls)
    try:
        for thread in threads:
            thread.start()
        while left:
            event = events.get()
            if isinstance(event, Exception):
                raise event
            if isinstance(event, Outcome):
                left -= 1
                yield event
            elif progress:
                progress(event)
    finally:
        waiting.clear()
        if left:
            for lane in lanes:
                lane.worker.abort()
        for thread in threads:
            with suppress(RuntimeError):  # interrupted before it was started
                thread.join()


def _next_of(waiting: deque[Call[Result]]) -> Call[Result] | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None
