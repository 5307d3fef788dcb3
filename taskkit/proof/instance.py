"""One instance of a task, set up: its instruction, its start state and its judge."""

from __future__ import annotations

import traceback
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, suppress
from copy import copy, deepcopy
from datetime import datetime
from pathlib import Path
from typing import Any

from taskkit.appmodel.traces import trace_root
from taskkit.base.errors import TaskkitError
from taskkit.phone.bridge import FROZEN_TIME, PhoneError
from taskkit.phone.steps import InvalidStep
from taskkit.proof.solution import Unsolved
from taskkit.state.allow import unexcused
from taskkit.state.diff import Change, diff, differences
from taskkit.workspace.adapters import Judgement, Snapshot, as_plain
from taskkit.workspace.catalog import TaskRef, suite_folder_of
from taskkit.workspace.protocol_gaps import MISMATCH_REMEDY, is_a_gap
from taskkit.workspace.session import Session
from taskkit.workspace.snapshot_phone import NeedsPage

# Large, and only read once set-up is over.
_SHARED_ATTRIBUTES = ("_env_state", "sampler")


class BrokenTask(TaskkitError):
    """Task code raised, or its judge reported an error."""


class Instance:
    def __init__(self, session: Session, ref: TaskRef, seed: int, task: Any, baseline: Snapshot) -> None:
        self.session = session
        self.ref = ref
        self.seed = seed
        self.task = task
        self.baseline = baseline
        self.judged_traces: set[str] = set()
        """Places that are named like traces, and that the goal needs changed."""
        with self.blame("rendering the task"):
            self.instruction = str(task.description)
            self.params: dict[str, Any] = as_plain(task.params)
            self.fields = session.adapter.sheet_fields(task)
        self._as_set_up = _clone(task)

    def fresh_task(self, params: Mapping[str, Any] | None = None) -> Any:
        """The task as set-up left it, since a judge may keep something from one call to the next."""
        task = _clone(self._as_set_up)
        task.params.update(params or {})
        return task

    @property
    def asks(self) -> bool:
        """Whether the agent must give an answer."""
        return bool(
            self.fields
            or self.task.objective == "query"
            or getattr(self.task, "answer", None) is not None
            or any(base.__name__ == "AnswerTask" for base in type(self.task).__mro__)
        )

    @property
    def now(self) -> datetime:
        """By the phone's clock, at the start."""
        stamp = (self.baseline.state["os"].get("time") or {}).get("timestamp")
        return datetime.fromtimestamp(stamp / 1000, FROZEN_TIME.tzinfo) if stamp else FROZEN_TIME

    def stated_answers(self, final: Snapshot, baseline: Snapshot | None = None) -> list[Any] | None:
        with self.blame("working out the answer"):
            return self.session.adapter.stated_answers(self.fresh_task(), baseline or self.baseline, final)

    def allowed_changes(self, final: Snapshot) -> list[str]:
        with self.blame("expected_changes"):
            return self.session.adapter.allowed_changes(self.fresh_task(), self.baseline, final)

    def changes(self, after: Snapshot, before: Snapshot | None = None) -> list[Change]:
        """What differs from the start, or from `before`, apart from what every task ignores."""
        ignored = self.session.adapter.package.BaseTask.always_ignore
        return unexcused(diff((before or self.baseline).state, after.state), ignored)

    def is_trace(self, path: str) -> bool:
        root = trace_root(path)
        return root is not None and (root not in self.judged_traces or path.endswith("_order"))

    def with_methods(self, methods: Mapping[str, Any]) -> Instance:
        """The same instance of a task whose class has these."""
        other, own = copy(self), type(self.task)
        other._as_set_up = _clone(self._as_set_up)
        other._as_set_up.__class__ = type(own.__name__, (own,), {"__module__": own.__module__, **methods})
        return other

    def starting_at(self, baseline: Snapshot) -> Instance:
        other = copy(self)
        other.baseline = baseline
        return other

    async def judge(self, final: Snapshot | None = None, reply: str | None = None) -> Judgement:
        """Judge a final state; by default the start state, as an idle agent leaves it."""
        with self.blame("the judge"):
            end = self.with_sheet(final or self.baseline)
            judgement = await self.session.adapter.judge(self.fresh_task(), self.baseline, end, reply)
        if judgement.error:
            raise BrokenTask(
                f"the judge broke: {judgement.error}",
                file=self.session.layout.relative(self.ref.file),
                line=self.ref.line,
            )
        return judgement

    def with_sheet(self, final: Snapshot) -> Snapshot:
        """MobileGym hands out the sheet after it took the baseline, so a state made from that lacks it."""
        apps = final.state["apps"]
        sheet = apps.get("answer_sheet") or {}
        if not self.fields or sheet.get("fields") == (fields := as_plain(self.fields)):
            return final
        is_untouched = sheet == self.baseline.state["apps"].get("answer_sheet")
        sheet = {**sheet, "fields": fields, **({"answers": {}, "submitted": False} if is_untouched else {})}
        return Snapshot({**final.state, "apps": {**apps, "answer_sheet": sheet}}, final.route)

    def is_same(self, other: Instance) -> bool:
        """Whether an agent would meet the same task in both."""
        if (self.instruction, self.params) != (other.instruction, other.params):
            return False
        ignored = self.session.adapter.package.BaseTask.always_ignore
        changes = differences(self.baseline.state, other.baseline.state)
        return not any(unexcused([change], ignored) for change in changes)

    @contextmanager
    def blame(self, doing: str) -> Iterator[None]:
        with blamed_on(self.session, self.ref, doing):
            yield


@asynccontextmanager
async def set_up(
    session: Session, ref: TaskRef, seed: int, params: Mapping[str, Any] | None, phone: Any
) -> AsyncIterator[tuple[Any, Snapshot]]:
    """A new instance of the task's class, and its baseline. `params` take the place of sampled values."""
    env = session.adapter.env(phone)
    with blamed_on(session, ref, "loading the task"):
        task = session.adapter.instantiate(session.task_class(ref), ref.suite, seed, dict(params or {}))
    try:
        with blamed_on(session, ref, f"set-up on seed {seed}"):
            baseline = await session.adapter.start(task, env)
        yield task, baseline
    finally:
        with suppress(Exception):  # as MobileGym's runner does
            task.teardown(env)


@contextmanager
def blamed_on(session: Session, ref: TaskRef, doing: str) -> Iterator[None]:
    """Turn what task code raises into a `BrokenTask` that points at the line of the suite to blame."""
    try:
        yield
    except (PhoneError, InvalidStep, BrokenTask, NeedsPage, Unsolved):
        raise
    except (Exception, SystemExit) as error:
        suite = suite_folder_of(ref.file)
        frames = [(Path(frame.filename), frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        own = [(file, line) for file, line in frames if suite in (file.parent, file.parent.parent)]
        if session.layout.is_checkout and is_a_gap(error) and frames[-1] not in own:
            raise PhoneError(
                f"taskkit and this checkout do not match: {error}",
                file=session.layout.relative(frames[-1][0]),
                line=frames[-1][1],
                remedy=MISMATCH_REMEDY,
            ) from error
        file, line = own[-1] if own else (ref.file, ref.line)
        if isinstance(error, TaskkitError) and error.file and error.message.startswith(f"{doing} raised"):
            raise BrokenTask(error.message, file=error.file, line=error.line, remedy=error.remedy) from error
        if isinstance(error, TaskkitError) and error.file and (Path(error.file), error.line) == (file, line):
            place = session.layout.relative(file)
            raise BrokenTask(error.message, file=place, line=line, remedy=error.remedy) from error
        cause = str(error) if isinstance(error, TaskkitError) else f"{type(error).__name__}: {error}"
        raise BrokenTask(f"{doing} raised {cause}", file=session.layout.relative(file), line=line) from error


def _clone(task: Any) -> Any:
    clone = copy(task)
    for name, value in vars(task).items():
        if name not in _SHARED_ATTRIBUTES and isinstance(value, dict | list | set):
            with suppress(Exception):  # what cannot be copied is shared
                vars(clone)[name] = deepcopy(value)
    return clone
