"""One episode of a task on the phone: set it up, act, judge."""

from __future__ import annotations

import traceback
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import Any

from taskkit.base.errors import TaskkitError
from taskkit.phone.bridge import PhoneError
from taskkit.phone.phone import Phone
from taskkit.phone.records import Replay
from taskkit.phone.steps import InvalidStep, parse_step
from taskkit.workspace.adapters import Judgement, Snapshot, as_plain
from taskkit.workspace.catalog import TaskRef, suite_folder_of
from taskkit.workspace.session import Session


class BrokenTask(TaskkitError):
    """Task code raised, or its judge reported an error."""


class Episode:
    def __init__(self, session: Session, ref: TaskRef, task: Any, phone: Phone, baseline: Snapshot) -> None:
        self.session = session
        self.ref = ref
        self.task = task
        self.phone = phone
        self.baseline = baseline
        with self._blame("rendering the task"):
            self.instruction = str(task.description)
            self.params: dict[str, Any] = as_plain(task.params)
            self.fields = session.adapter.sheet_fields(task)

    @property
    def has_solution(self) -> bool:
        return callable(getattr(self.task, "solution", None)) or bool(self.task.optimal_paths)

    async def replay_solution(self, screenshot: Path | None = None) -> Replay:
        """Take the task's own steps. Raises `InvalidStep` if they are badly written."""
        with self._blame("the solution"):
            if callable(solution := getattr(self.task, "solution", None)):
                return await self.phone.play(solution, self.task.params, screenshot=screenshot)
            path = self.task.optimal_paths[0]
            if not isinstance(path, list | tuple):
                raise InvalidStep(
                    "optimal_paths holds a step where a list of steps belongs",
                    remedy='Write one list for each solution: [["tab.me", "me.settings.open"]].',
                )
            steps = [parse_step(step, self.task.params) for step in path]
        return await self.phone.replay(steps, screenshot=screenshot)

    def stated_answers(self, final: Snapshot) -> list[Any] | None:
        with self._blame("working out the answer"):
            return self.session.adapter.stated_answers(self.task, self.baseline, final)

    async def judge(self, final: Snapshot | None = None, reply: str | None = None) -> Judgement:
        """Judge the phone as it is, or a given final state."""
        final = final or await Snapshot.of(self.phone)
        with self._blame("the judge"):
            judgement = await self.session.adapter.judge(self.task, self.baseline, final, reply)
        if judgement.error:
            raise BrokenTask(
                f"the judge broke: {judgement.error}",
                file=self.session.layout.relative(self.ref.file),
                line=self.ref.line,
            )
        return judgement

    @contextmanager
    def _blame(self, doing: str) -> Iterator[None]:
        with blamed_on(self.session, self.ref, doing):
            yield


@asynccontextmanager
async def open_episode(
    session: Session, ref: TaskRef, seed: int, params: dict[str, Any] | None = None
) -> AsyncIterator[Episode]:
    """A fresh instance of the task, set up. `params` take the place of sampled values."""
    session.report(None)
    phone = await session.phone()
    env = session.adapter.env(phone)
    with blamed_on(session, ref, "loading the task"):
        task = session.adapter.instantiate(session.task_class(ref), ref.suite, seed, params or {})
    try:
        with blamed_on(session, ref, f"set-up on seed {seed}"):
            baseline = await session.adapter.start(task, env)
        yield Episode(session, ref, task, phone, baseline)
    finally:
        with suppress(Exception):  # as MobileGym's runner does
            task.teardown(env)


@contextmanager
def blamed_on(session: Session, ref: TaskRef, doing: str) -> Iterator[None]:
    """Turn what task code raises into a `BrokenTask` that points at the line of the suite to blame."""
    try:
        yield
    except (PhoneError, InvalidStep, BrokenTask):
        raise
    except (Exception, SystemExit) as error:
        suite = suite_folder_of(ref.file)
        frames = [(Path(frame.filename), frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        own = [(file, line) for file, line in frames if suite in (file.parent, file.parent.parent)]
        file, line = own[-1] if own else (ref.file, ref.line)
        cause = str(error) if isinstance(error, TaskkitError) else f"{type(error).__name__}: {error}"
        raise BrokenTask(f"{doing} raised {cause}", file=session.layout.relative(file), line=line) from error
