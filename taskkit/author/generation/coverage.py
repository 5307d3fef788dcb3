"""How much of each app the generated tasks reach, beside the hand-written ones."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

from pydantic import BaseModel, Field

from taskkit.lint.goal_overlap import generated
from taskkit.lint.project import Project
from taskkit.lint.rules.solutions._steps import app_map
from taskkit.lint.tasks.subjects import all_tasks
from taskkit.nav.static_walk import AppMap, walk
from taskkit.nav.written_steps import ids_matching, is_open_ended
from taskkit.workspace.catalog import Catalog, TaskRef
from taskkit.workspace.layout import Layout

_DEFAULT_DIFFICULTY = "L1"


class Reach(BaseModel):
    """What one kind of tasks covers of an app. A task on several apps counts for each."""

    tasks: int
    without_solution: int = Field(description="Tasks that state no steps, and so show no screen or action.")
    screens: list[str]
    actions: list[str]
    families: dict[str, int] = Field(description="Tasks by family. Hand-written ones have none.")
    difficulties: dict[str, int]


class AppCoverage(BaseModel):
    app: str
    screens: int | None = Field(description="How many it declares. None without a readable declaration.")
    actions: int | None
    generated: Reach
    hand_written: Reach


class Coverage(BaseModel):
    version: Literal[1] = 1
    apps: list[AppCoverage]
    unreadable_tasks: list[str] = Field(description="They are counted nowhere.")


def coverage_of(layout: Layout, apps: Sequence[str] = ()) -> Coverage:
    """The coverage of these apps, or of all. No task's code is run."""
    chosen = layout.resolve_all(apps)
    tally = _Tally(Project(layout))
    for app in chosen:
        if app.declaration_path:
            app.declaration()  # a named app that is broken is an error
    names = [app.id for app in chosen] or sorted(tally.project.apps)
    unreadable = [task.id for task in tally.tasks if task.problem]
    return Coverage(apps=list(map(tally.of_app, names)), unreadable_tasks=unreadable)


class _Tally:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.tasks = Catalog(project.layout).tasks()
        self._ledger = project.shared(generated)
        self._levels = {
            task.id: (level.text or "unknown")
            if (level := task.attribute("difficulty"))
            else _DEFAULT_DIFFICULTY
            for task in project.shared(all_tasks)
        }

    def of_app(self, app: str) -> AppCoverage:
        declared = app_map(self.project, app)
        screens = {node.id for node in declared.graph.nodes if not node.missing} if declared else None
        actions = {action.id for _, action in declared.graph.actions()} if declared else None
        by_kind: dict[bool, list[TaskRef]] = defaultdict(list)
        for task in self.tasks:
            if app in task.apps:
                by_kind[task.id in self._ledger].append(task)
        return AppCoverage(
            app=app,
            screens=None if screens is None else len(screens),
            actions=None if actions is None else len(actions),
            generated=self._reach(app, by_kind[True], screens, actions),
            hand_written=self._reach(app, by_kind[False], screens, actions),
        )

    def _reach(
        self, app: str, tasks: list[TaskRef], screens: set[str] | None, actions: set[str] | None
    ) -> Reach:
        entries = [self._ledger[task.id] for task in tasks if task.id in self._ledger]
        passed = {screen for entry in entries for screen in entry.screens.get(app, ())}
        taken = {
            action for entry in entries for goal in entry.goals if goal.app == app for action in goal.actions
        }
        for task in tasks:
            if task.id not in self._ledger:
                passed |= screens_passed(task, app, partial(app_map, self.project))
        for step in {step for task in tasks for step in task.step_ids if not is_open_ended(step)}:
            taken.update(ids_matching(step, actions or ()))
        return Reach(
            tasks=len(tasks),
            without_solution=sum(not task.solutions for task in tasks),
            screens=sorted(passed if screens is None else passed & screens),
            actions=sorted(taken if actions is None else taken & actions),
            families=dict(sorted(Counter(entry.family for entry in entries).items())),
            difficulties=dict(
                sorted(Counter(self._levels.get(task.id, "unknown") for task in tasks).items())
            ),
        )


def screens_passed(task: TaskRef, app: str, map_of: Callable[[str], AppMap | None]) -> set[str]:
    """The screens of `app` on a task's solutions that the declaration leaves no doubt about."""
    passed = set()
    for solution in task.solutions:
        for length in range(len(solution.steps) + 1):
            ends = walk(solution.steps[:length], task.apps, map_of).ends
            if len(ends) == 1 and ends[0][0] == app:
                passed.add(ends[0][1].id)
    return passed
