"""Which tasks a change to one app's declaration breaks."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Literal

from taskkit.base.errors import TaskkitError
from taskkit.nav.comparison import Rename, screen_key
from taskkit.nav.declaration import Declaration
from taskkit.nav.static_walk import AppMap, Remark, Walk, walk
from taskkit.workspace.catalog import Catalog, TaskRef
from taskkit.workspace.layout import Layout

Outcome = Literal["broken", "already_broken", "unsure"]


@dataclass(frozen=True)
class TaskFinding:
    """A step of a task's solution. `path` and `step` count from 1; an unreadable task has neither."""

    outcome: Outcome
    task: str
    file: str
    line: int
    reason: str
    path: int | None = None
    step: int | None = None
    step_id: str | None = None


@dataclass(frozen=True)
class Breakage:
    """Of the app's tasks, `checked` have a solution and `without_solution` have none."""

    findings: tuple[TaskFinding, ...]
    checked: int
    without_solution: int

    def of(self, outcome: Outcome) -> list[TaskFinding]:
        return [finding for finding in self.findings if finding.outcome == outcome]


def find_breakage(
    layout: Layout, app: str, old: Declaration, new: Declaration, renames: Sequence[Rename]
) -> Breakage:
    """Walk each solution that uses `app` on both declarations. Other apps are taken as they are now."""
    apps = layout.apps()

    @cache
    def current_map(name: str) -> AppMap | None:
        with suppress(KeyError, TaskkitError):
            return AppMap(apps[name].declaration())
        return None

    def maps_with(declaration: Declaration) -> Callable[[str], AppMap | None]:
        own = AppMap(declaration)
        return lambda name: own if name == app else current_map(name)

    before, after = maps_with(old), maps_with(new)
    new_names = {rename.old: rename.new for rename in renames}
    everything = Catalog(layout).tasks()
    tasks = [task for task in everything if _uses(task, app)]
    findings = [
        TaskFinding("unsure", task.id, layout.relative(task.file), task.line, task.problem)
        for task in everything
        if task.problem
    ]
    for task in tasks:
        for number, solution in enumerate(task.solutions, 1):
            walks = (walk(solution.steps, task.apps, maps) for maps in (before, after))
            if verdict := next(_verdicts(*walks, new_names=new_names), None):
                outcome, remark = verdict
                step = solution.steps[remark.index]
                reason = remark.reason
                if outcome == "broken" and step.id in new_names:
                    reason += f"; it seems to be {new_names[step.id]} now"
                file = layout.relative(solution.file)
                findings.append(
                    TaskFinding(outcome, task.id, file, step.line, reason, number, remark.index + 1, step.id)
                )
    if old == new:
        findings = [finding for finding in findings if finding.outcome != "unsure"]
    checked = sum(bool(task.solutions) for task in tasks)
    return Breakage(tuple(findings), checked, len(tasks) - checked)


def _uses(task: TaskRef, app: str) -> bool:
    steps = (step for solution in task.solutions for step in solution.steps)
    return app in task.apps or any(step.id == "system.open" and ("app", app) in step.params for step in steps)


def _verdicts(old: Walk, new: Walk, *, new_names: dict[str, str]) -> Iterator[tuple[Outcome, Remark]]:
    """What there is to say about a solution, the gravest first."""
    if new.blocked:
        yield ("already_broken", old.blocked) if old.blocked else ("broken", new.blocked)
    for index, (before, after) in enumerate(zip(old.taken, new.taken, strict=False)):
        if lost := ", ".join(sorted(before - after)):
            yield "unsure", Remark(index, f"it breaks if its parameters make it {lost}")
    yield from (("unsure", doubt) for doubt in new.doubts)
    old_ends, new_ends = ({(app, screen_key(node)) for app, node in side.ends} for side in (old, new))
    if old_ends and new_ends and not old.blocked and old_ends.isdisjoint(new_ends):
        was, now = (side.ends[0][1].id for side in (old, new))
        renamed = ", which seems to be its old name" if new_names.get(was) == now else ""
        yield "unsure", Remark(len(new.taken) - 1, f"it now ends on {now}, not on {was}{renamed}")
