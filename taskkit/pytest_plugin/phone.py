"""The phone of the fixture `taskkit_phone`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, cast

import pytest

from taskkit.api.inspection.live import LivePhone
from taskkit.api.inspection.sights import Attempt, TaskStart
from taskkit.phone.phone import check_patch
from taskkit.proof.render.phrases import step_text
from taskkit.pytest_plugin import jobs
from taskkit.pytest_plugin.settings import Task, task_ref
from taskkit.state.paths import lookup
from taskkit.workspace.catalog import TaskRef


class FixturePhone(LivePhone):
    """A live phone, with what a test needs on top."""

    def start(self, task: Task, seed: int = 0) -> TaskStart:
        """Set the task up, as a run with this seed does."""
        started = self.reset(task=cast("str", task), seed=seed)
        assert started is not None
        return started

    def open(self, app: str) -> Attempt:
        __tracebackhide__ = True
        return self.take({"id": "system.open", "params": {"app": self.layout.app(app).id}})

    def take(self, *steps: str | Mapping[str, Any]) -> Attempt:
        """As `try_steps`, but a step that cannot be taken fails the test."""
        __tracebackhide__ = True
        attempt = self.try_steps(*steps)
        if failure := attempt.failure:
            nearest = ", ".join(map(step_text, failure.nearest))
            pytest.fail(failure.message + (f"\nNearest on offer: {nearest}" if nearest else ""))
        return attempt

    def read(self, path: str) -> Any:
        """The value at a path from the root of the state, or None."""
        return lookup(self.state(), path)

    def set_state(self, patch: Mapping[str, Any], *, deep: bool = True) -> None:
        """As `env.set_state` in a task's set-up."""
        check_patch(patch)
        with self._ready() as worker:
            worker.run(jobs.set_state, patch, deep)

    def _one_task(self, selector: Task) -> TaskRef:
        return task_ref(self.layout, selector)
