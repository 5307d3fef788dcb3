"""Whether the apps' declarations bear out steps that were seen to work."""

from __future__ import annotations

from collections.abc import Sequence

from taskkit.generation.goal import Goal, StepData
from taskkit.nav.static_walk import AppMap, walk
from taskkit.nav.written_steps import WrittenStep, ids_matching
from taskkit.workspace.apps import App


class Declarations:
    def __init__(self, apps: Sequence[App]) -> None:
        self._maps = {
            app.id: AppMap(app.declaration()) for app in apps if app.declaration_path and not app.error
        }

    def bear_out(self, goal: Goal) -> bool:
        """If not, as where a transition is declared wrongly, lint would take `optimal_paths` for faulty."""
        if not self._maps.keys() >= {*goal.apps}:
            return True
        known = {step_id for app in goal.apps for step_id in self._maps[app].ids}
        for steps in filter(None, (goal.steps, goal.direct)):
            written = [*map(_written, steps)]
            tags = (str(step.id) for step in written if not str(step.id).startswith("system."))
            if (
                not all(ids_matching(tag, known) for tag in tags)
                or walk(written, goal.apps, self._maps.get).blocked
            ):
                return False
        return True


def _written(step: StepData) -> WrittenStep:
    if isinstance(step, str):
        return WrittenStep(step, 0)
    texts = tuple((key, value) for key, value in step["params"].items() if isinstance(value, str))
    return WrittenStep(step["id"], 0, texts)
