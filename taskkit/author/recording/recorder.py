"""One recording, from the first tap to the saved task."""

from __future__ import annotations

import threading
from collections.abc import Sequence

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
        self.app: str | None = None
        self.recording: Recording | None = None
        """What the steps did, from `stop` until the next gesture."""
        self._layout = layout
        self._url = url
        self._turn = threading.RLock()
        self._acts: list[Act] = []
        self._glance: live.Glance | None = None
        self._generation: int | None = None
        """That of the worker whose phone stands where the acts lead."""
        self._fitted: tuple[Choices, Fitted] | None = None

    def start(self, app: str) -> Live:
        with self._turn:
            chosen = runnable_app(self._layout, app).id
            self.worker.renew_if_edited([chosen])
            self._go_to(chosen, [])
            return self._live()

    def current(self) -> Live | None:
        return self._live() if self._glance else None

    def act(self, gesture: Gesture) -> Live:
        with self._turn:
            if len(self._acts) >= MAX_GESTURES:
                message = f"the recording has reached the limit of {MAX_GESTURES} gestures"
                raise TaskkitError(message, remedy="Stop it, or start again.")
            if self._generation != self.worker.generation:
                self._go_to(self._started(), self._acts)
            done, self._glance = self.worker.run(live.act, gesture)
            self._acts = [*self._acts, done]
            self.recording = self._fitted = None
            return self._live()

    def undo(self) -> Live:
        """Take back the last step of the solution."""
        with self._turn:
            acts, length = list(self._acts), len(solution_of(self._acts))
            while acts and len(solution_of(acts)) >= max(length, 1):
                acts.pop()
            self._go_to(self._started(), acts if length else [])
            return self._live()

    def stop(self) -> Recording:
        with self._turn:
            if self.recording is None:
                steps = [act.step for act in solution_of(self._acts) if act.step]
                self._generation = None
                self.recording = self.worker.run(observe, self._started(), steps)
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
            return preview.model_copy(update=found)

    def save(self, choices: Choices) -> NewTask:
        """Write the very code that was proven for these choices."""
        with self._turn:
            if self._fitted is None or self._fitted[0] != choices:
                raise TaskkitError("the task has not been proven as it is now", remedy="Prove it first.")
            tried = self._fitted[1].tried
            if tried.proof.verdict != "proven":
                raise TaskkitError(f"the task is not proven: {tried.proof.reason}", remedy="Mend it first.")
            saved = settle(self._layout, tried, declared_actions(self._layout, tried.spec))
            self._fitted = None
            return saved

    def _go_to(self, app: str, acts: list[Act]) -> None:
        self._generation = None
        self._glance = self.worker.run(live.go_to, app, acts)
        self._generation = self.worker.generation
        if (app, acts) != (self.app, self._acts):
            self.app, self._acts, self.recording, self._fitted = app, acts, None, None

    def _live(self) -> Live:
        assert self._glance is not None
        named = ((act.step, act.label) for act in solution_of(self._acts) if act.step)
        steps = [DraftStep(id=step.id, params=dict(step.params), label=label) for step, label in named]
        return Live(**dict(self._glance), app=self._started(), steps=steps, can_undo=bool(self._acts))

    def _started(self) -> str:
        if self.app is None:
            raise TaskkitError("nothing is being recorded", remedy="Start a recording.")
        return self.app

    def _stopped(self) -> Recording:
        if self.recording is None:
            raise TaskkitError("the recording has not been stopped", remedy="Stop it first.")
        return self.recording
