"""A phone that stays open, to try steps on."""

from __future__ import annotations

import threading
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from taskkit.api.inspection import phone_jobs
from taskkit.api.inspection.sights import Attempt, Judged, Sight, TaskStart
from taskkit.api.inspection.state import StateView
from taskkit.api.inspection.step_syntax import read_step
from taskkit.appmodel.crawl.record import StateChange
from taskkit.base.errors import TaskkitError
from taskkit.base.files import write_atomic
from taskkit.base.plurals import counted
from taskkit.phone.bridge import PhoneError
from taskkit.phone.phone import MAX_PLAYED_STEPS
from taskkit.phone.steps import Step, parse_step
from taskkit.workspace.builds import check_built
from taskkit.workspace.catalog import TaskRef, suite_folder_of
from taskkit.workspace.editions import simulator_edition, tasks_edition
from taskkit.workspace.layout import Layout
from taskkit.workspace.pool.worker import Worker, WorkerLost
from taskkit.workspace.selectors import select_tasks
from taskkit.workspace.simulator import runnable_app


@dataclass(frozen=True)
class _Start:
    app: str | None = None
    task: TaskRef | None = None
    seed: int = 0


class LivePhone:
    """Threads may share one: its calls take turns.

    It shows the files as they are now. After an edit to the task or to an app, or after its browser was lost,
    the next call sets the phone up anew and takes `steps` again.
    """

    def __init__(self, layout: Layout, url: str | None = None) -> None:
        self.layout = layout
        self.steps: list[Step] = []
        """Those that were taken since the last reset, with their placeholders filled."""
        self.task: TaskStart | None = None
        self.lock = threading.RLock()
        """Hold it to keep other threads from getting between several calls."""
        self._url = url
        self._start = _Start()
        self._worker: Worker | None = None
        self._is_set_up = False
        self._simulator_loaded: Hashable = None
        self._tasks_loaded: Hashable = None

    @property
    def app(self) -> str | None:
        """The app that the last reset opened, if it was given one and no task."""
        return self._start.app

    def reset(self, app: str | None = None, *, task: str | None = None, seed: int = 0) -> TaskStart | None:
        """Start again: on a pristine phone with `app` open, or where the task starts on this seed."""
        app_id = runnable_app(self.layout, app).id if app else None
        ref = self._one_task(task) if task else None
        check_built(self.layout, (ref.apps if ref else [app_id] if app_id else ()) or None, self._url)
        if ref and app_id and ref.apps and app_id not in ref.apps:
            raise TaskkitError(
                f"{ref.id} is not a task on {app_id}", remedy=f"It is on {', '.join(ref.apps)}."
            )
        with self.lock:
            self._start = _Start(None if ref else app_id, ref, seed)
            self.steps, self.task, self._is_set_up = [], None, False
            with self._ready():
                return self.task

    def try_steps(self, *steps: str | Mapping[str, Any] | Step) -> Attempt:
        """Take steps from where the phone is, until one fails. If one is badly written, none is tried.

        They are written as in `optimal_paths`, or as `id(key=value)`. `{name}` is a parameter of the task.
        """
        if len(steps) > MAX_PLAYED_STEPS:
            remedy = "Give them in several parts."
            raise TaskkitError(f"the steps are more than the limit of {MAX_PLAYED_STEPS}", remedy=remedy)
        with self._ready() as worker:
            parsed = list(map(self._parsed, steps))
            attempt = worker.run(phone_jobs.take, parsed)
            self.steps += parsed[: len(attempt.taken)]
            return attempt

    def look(self) -> Sight:
        with self._ready() as worker:
            return worker.run(phone_jobs.look)

    def screenshot(self, file: Path | str | None = None) -> bytes:
        """The screen as a PNG, which also replaces `file` if one is given."""
        with self._ready() as worker:
            image = worker.run(phone_jobs.screenshot)
        if file is not None:
            write_atomic(Path(file), image, overwrite=True)
        return image

    def state(self) -> dict[str, Any]:
        with self._ready() as worker:
            return worker.run(phone_jobs.state)

    def query(
        self, path: str = "", *, find: str | None = None, offset: int = 0, limit: int | None = None
    ) -> StateView:
        """As `query_state`, on this phone."""
        with self._ready() as worker:
            return StateView.model_validate(worker.run(phone_jobs.query, path, find, offset, limit))

    def changes(self) -> list[StateChange]:
        """What a judge would see as changed since the last reset."""
        with self._ready() as worker:
            return worker.run(phone_jobs.changes_since_start)

    def judge(self, *answers: Any) -> Judged:
        """The task's verdict on the phone as it is. `answers`, one for each field, count as submitted."""
        with self._ready() as worker:
            if self.task is None:
                raise TaskkitError("the phone is on no task, so it has no judge", remedy="Open it on a task.")
            return worker.run(phone_jobs.judge, answers)

    def close(self) -> None:
        """End the browser."""
        with self.lock:
            worker, self._worker = self._worker, None
            was_on_task = self._tasks_loaded is not None
            self._is_set_up, self._tasks_loaded = False, None
            if worker:
                if was_on_task and not worker.is_aborted:
                    with suppress(TaskkitError):
                        worker.run(phone_jobs.end_episode)
                worker.stop()

    def _parsed(self, step: str | Mapping[str, Any] | Step) -> Step:
        if isinstance(step, Step):
            return step
        return parse_step(
            read_step(step) if isinstance(step, str) else step, self.task.params if self.task else {}
        )

    def _one_task(self, selector: str) -> TaskRef:
        first, *others = select_tasks(self.layout, [selector])
        if others:
            raise TaskkitError(
                f"{selector!r} names {counted(len(others) + 1, 'task')}",
                remedy=f"Give the id of one, such as {first.id} or {others[0].id}.",
            )
        if first.problem:
            raise TaskkitError(first.problem)
        return first

    @contextmanager
    def _ready(self) -> Iterator[Worker]:
        with self.lock:
            try:
                yield self._set_up()
            except BaseException as error:
                # A refusal leaves the phone as it was. After anything else, there is no telling.
                if isinstance(error, WorkerLost | PhoneError) or not isinstance(error, TaskkitError):
                    self._drop()
                raise

    def _drop(self) -> None:
        if self._worker:
            self._worker.abort()
        self.close()

    def _set_up(self) -> Worker:
        start = self._start
        simulator = simulator_edition(self.layout)
        tasks = start.task and tasks_edition(self.layout, suite_folder_of(start.task.file))
        is_edited = simulator != self._simulator_loaded or (
            start.task and self._tasks_loaded not in (None, tasks)
        )
        if is_edited or (self._worker and self._worker.is_aborted):
            self.close()
        if self._worker is None:
            self._worker, self._simulator_loaded = Worker(self.layout, url=self._url), simulator
        if not self._is_set_up:
            self._tasks_loaded = tasks or self._tasks_loaded
            self.task = self._worker.run(phone_jobs.reset, start.app, start.task, start.seed)
            failure = self._worker.run(phone_jobs.take, self.steps).failure if self.steps else None
            self._is_set_up = True
            if failure:
                del self.steps[failure.number - 1 :]
                raise TaskkitError(
                    f"the phone was set up anew, and its earlier steps no longer work: {failure.message}",
                    remedy="It now stands before that step. Go on from there, or start again.",
                )
        return self._worker
