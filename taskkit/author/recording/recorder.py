"""One recording, from the first tap to the saved task."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from contextlib import suppress
from uuid import uuid4

from pydantic import BaseModel

from taskkit.author.drafts import Order, declared_actions, settle
from taskkit.author.recording import live
from taskkit.author.recording.draft import Choices, DraftStep, Recording
from taskkit.author.recording.fitter import Fitted, fit_and_prove
from taskkit.author.recording.observation import observe
from taskkit.author.recording.solution import solution_of
from taskkit.author.recording.task_draft import draft_task
from taskkit.author.report import NewTask
from taskkit.base.errors import TaskkitError
from taskkit.base.files import write_atomic
from taskkit.base.jsonfile import read_model
from taskkit.phone.gestures import Act, Gesture
from taskkit.proof.report import TaskProof
from taskkit.workspace.layout import Layout
from taskkit.workspace.pool.standby import Standby
from taskkit.workspace.simulator import runnable_app

MAX_GESTURES = 1000


class Live(live.Glance):
    app: str
    steps: list[DraftStep]
    can_undo: bool
    can_redo: bool
    take: str
    """Tells this recording from those before and after it."""


class _Take(BaseModel):
    id: str
    app: str
    acts: list[Act] = []


class Preview(BaseModel):
    """The task that some choices give. Once it has been run, also what that showed."""

    name: str
    suite: str
    templates: list[str]
    file: str
    code: str
    proof: TaskProof | None = None
    dropped: list[str] = []


class Recorder:
    """Its methods may be called from any thread, and take turns."""

    def __init__(self, layout: Layout, url: str | None = None) -> None:
        self.worker = Standby(layout, url)
        self.recording: Recording | None = None
        """What the steps did, from `stop` until the next gesture."""
        self._layout = layout
        self._url = url
        self._turn = threading.RLock()
        self._take: _Take | None = None
        self._undone: list[_Take] = []
        self._earlier: list[_Take] = []
        self._file = layout.cache_dir / "recording.json"
        self._outcome: tuple[Choices, Preview | NewTask] | None = None
        self._glance: live.Glance | None = None
        self._generation: int | None = None
        """That of the worker whose phone stands where the acts lead."""
        self._fitted: tuple[Choices, Fitted] | None = None

    @property
    def app(self) -> str | None:
        return self._take.app if self._take else None

    def start(self, app: str) -> Live:
        """`undo` brings back the recording that this replaces."""
        with self._turn:
            chosen = runnable_app(self._layout, app).id
            self.worker.renew_if_edited([chosen])
            self._go_on_with(_Take(id=uuid4().hex, app=chosen), is_replayed=True)
            return self._live()

    def current(self) -> Live | None:
        """At first, the recording that an earlier server left, if its steps still work."""
        if self._take is None and self._file.is_file():
            with self._turn, suppress(TaskkitError):
                self._go_to(self._take or read_model(self._file, _Take))
                take = self._started()
                self._earlier = [
                    take.model_copy(update={"acts": take.acts[:n]}) for n in range(len(take.acts))
                ]
        return self._live() if self._glance else None

    def act(self, gesture: Gesture) -> Live:
        with self._turn:
            take = self._started()
            if len(take.acts) >= MAX_GESTURES:
                message = f"the recording has reached the limit of {MAX_GESTURES} gestures"
                raise TaskkitError(message, remedy="Stop it, or start again.")
            if self._generation != self.worker.generation:
                self._go_to(take)
            done, self._glance = self.worker.run(live.act, gesture)
            self._go_on_with(take.model_copy(update={"acts": [*take.acts, done]}), is_replayed=False)
            return self._live()

    def undo(self) -> Live:
        """Back to before the last gesture, or to before the last start."""
        return self._travel(self._earlier, self._undone)

    def redo(self) -> Live:
        return self._travel(self._undone, self._earlier)

    def outcome(self, choices: Choices) -> Preview | NewTask | None:
        """The proof of these choices, or the task that they were saved as."""
        return self._outcome[1] if self._outcome and self._outcome[0] == choices else None

    def stop(self) -> Recording:
        with self._turn:
            if self.recording is None:
                steps = [act.step for act in solution_of(self._started().acts) if act.step]
                self._generation = None
                self.recording = self.worker.run(observe, self._started().app, steps)
            return self.recording

    def preview(self, choices: Choices) -> Preview:
        drafted = draft_task(self._layout, self._stopped(), choices)
        spec, suite = drafted.spec, drafted.suite
        file = self._layout.relative(suite.task_file(spec.name))
        code = suite.draft(spec).source
        return Preview(name=spec.name, suite=suite.name, templates=spec.templates, file=file, code=code)

    def prove(self, choices: Choices, seeds: Sequence[int]) -> Preview:
        with self._turn:
            preview, drafted = self.preview(choices), draft_task(self._layout, self._stopped(), choices)
            self._generation = self._fitted = None
            self.worker.renew_if_edited(drafted.spec.apps)
            order = Order(drafted.suite.name, seeds, False, self._url)
            fitted = self.worker.run(fit_and_prove, drafted.selection, drafted.spec, order)
            self._fitted = (choices, fitted)
            found = {
                "code": fitted.tried.draft.source,
                "proof": fitted.tried.proof,
                "dropped": fitted.dropped,
            }
            self._outcome = (choices, proven := preview.model_copy(update=found))
            return proven

    def save(self, choices: Choices) -> NewTask:
        """Write the very code that was proven for these choices."""
        with self._turn:
            if self._fitted is None or self._fitted[0] != choices:
                raise TaskkitError("the task has not been proven as it is now", remedy="Prove it first.")
            tried = self._fitted[1].tried
            if tried.proof.verdict != "proven":
                raise TaskkitError(f"the task is not proven: {tried.proof.reason}", remedy="Mend it first.")
            saved = settle(self._layout, tried, declared_actions(self._layout, tried.spec))
            self._fitted, self._outcome = None, (choices, saved)
            return saved

    def _travel(self, source: list[_Take], target: list[_Take]) -> Live:
        with self._turn:
            left = self._started()
            if source:
                self._go_to(source[-1])
                source.pop()
                target.append(left)
            return self._live()

    def _go_on_with(self, take: _Take, *, is_replayed: bool) -> None:
        left = self._take
        (self._go_to if is_replayed else self._keep)(take)
        self._earlier += [left] if left and (left.acts or left.id == take.id) else []
        self._undone.clear()

    def _go_to(self, take: _Take) -> None:
        self._generation = None
        self._glance = self.worker.run(live.go_to, take.app, take.acts)
        self._generation = self.worker.generation
        if take != self._take:
            self._keep(take)

    def _keep(self, take: _Take) -> None:
        self._take = take
        self.recording = self._fitted = self._outcome = None
        write_atomic(self._file, take.model_dump_json(), overwrite=True)

    def _live(self) -> Live:
        assert self._glance is not None
        take = self._started()
        named = ((act.step, act.label) for act in solution_of(take.acts) if act.step)
        return Live(
            **dict(self._glance),
            app=take.app,
            steps=[DraftStep(id=step.id, params=dict(step.params), label=label) for step, label in named],
            can_undo=bool(self._earlier),
            can_redo=bool(self._undone),
            take=take.id,
        )

    def _started(self) -> _Take:
        if self._take is None:
            raise TaskkitError("nothing is being recorded", remedy="Start a recording.")
        return self._take

    def _stopped(self) -> Recording:
        if self.recording is None:
            raise TaskkitError("the recording has not been stopped", remedy="Stop it first.")
        return self.recording
