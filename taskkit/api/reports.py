"""What is wrong with an app's graph, and what a change to it breaks."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Unpack

from taskkit.api.graph_source import DataWarning, GraphOptions, load_graph
from taskkit.api.navigation import OnError
from taskkit.base.errors import TaskkitError
from taskkit.nav.comparison import Comparison, compare
from taskkit.nav.graph import build_graph
from taskkit.nav.health import Health, examine
from taskkit.nav.load import DECLARATION_SUFFIXES
from taskkit.nav.model import NavGraph
from taskkit.workspace.apps import App, declaration_file
from taskkit.workspace.breakage import Breakage, find_breakage
from taskkit.workspace.catalog import Catalog, TaskRef
from taskkit.workspace.coverage import task_covering
from taskkit.workspace.layout import Layout, find_layout
from taskkit.workspace.revisions import History


@dataclass(frozen=True)
class ActionCoverage:
    """`task` is the first task whose solution takes the action."""

    id: str
    label: str
    screens: tuple[str, ...]
    reachable: bool
    task: str | None


@dataclass(frozen=True)
class Report:
    """Coverage cannot count the app's `tasks_without_solution`, nor the workspace's `unreadable_tasks`."""

    app: str
    entry: str
    health: Health
    actions: tuple[ActionCoverage, ...]
    tasks_without_solution: tuple[str, ...]
    unreadable_tasks: tuple[str, ...]

    @property
    def uncovered(self) -> list[ActionCoverage]:
        return [action for action in self.actions if action.task is None]

    def to_json(self) -> dict[str, Any]:
        return {
            "app": self.app,
            "entry": self.entry,
            **self.health.to_json(),
            "uncovered_actions": [vars(action) for action in self.uncovered],
            "covered_actions": [vars(action) for action in self.actions if action.task],
            "tasks_without_solution": list(self.tasks_without_solution),
            "unreadable_tasks": list(self.unreadable_tasks),
        }


@dataclass(frozen=True)
class GraphDiff:
    """`old` and `new` name the two files or revisions."""

    app: str
    old: str
    new: str
    changes: Comparison
    tasks: Breakage

    def to_json(self) -> dict[str, Any]:
        findings = {
            f"{outcome}_tasks": [vars(finding) for finding in self.tasks.of(outcome)]
            for outcome in ("broken", "already_broken", "unsure")
        }
        counts = {"checked_tasks": self.tasks.checked, "unchecked_tasks": self.tasks.without_solution}
        names = {"app": self.app, "old": self.old, "new": self.new}
        return {**names, **self.changes.to_json(), **findings, **counts}


def report(
    *names: str | Path,
    on_error: OnError | None = None,
    workspace: Path | str | None = None,
    **options: Unpack[GraphOptions],
) -> list[Report]:
    """Each app's unreachable screens, dangling edges, dead ends, depths and uncovered actions.

    With no app named it takes them all, and if `on_error` is given, hands it each broken one and goes on.
    """
    layout = find_layout(workspace)
    known = layout.apps()
    tasks = Catalog(layout).tasks()
    chosen = list(dict.fromkeys(map(layout.resolve, names)))
    reports = []
    for app in chosen or [app for app in known.values() if app.declaration_path or app.error]:
        try:
            graph = load_graph(layout, app, **options)
            health = _examine(layout, app, graph, options)
        except TaskkitError as error:
            if names or on_error is None:
                raise
            on_error(error)
        else:
            reports.append(_report(graph, health, _id_in_tasks(known, app), tasks))
    return reports


def _examine(layout: Layout, app: App, graph: NavGraph, options: GraphOptions) -> Health:
    if app.declaration_path is None:
        return examine(graph)
    rules = options.get("rules", "analyzer")
    runtime = None
    if rules != "runtime":
        with warnings.catch_warnings(action="ignore", category=DataWarning):  # given once already
            runtime = load_graph(layout, app, **options | GraphOptions(rules="runtime"))
    return examine(graph, runtime, load_graph(layout, app, rules=rules) if graph.data else None)


def _report(graph: NavGraph, health: Health, app_id: str, tasks: Sequence[TaskRef]) -> Report:
    own = [task for task in tasks if app_id in task.apps]
    offered: dict[str, tuple[str, list[str]]] = {}
    for node, action in graph.actions():
        offered.setdefault(action.id, (action.label, []))[1].append(node.id)
    actions = []
    for action_id, (label, screens) in offered.items():
        reachable = any(health.depths[screen] is not None for screen in screens)
        task = task_covering(own, [action_id])
        actions.append(ActionCoverage(action_id, label, tuple(screens), reachable, task.id if task else None))
    unsolved = tuple(task.id for task in own if not task.solutions)
    unreadable = tuple(task.id for task in tasks if task.problem)
    return Report(graph.app, graph.entry, health, tuple(actions), unsolved, unreadable)


def graph_diff(
    app: str | Path,
    old: str | Path,
    *,
    rules: Literal["analyzer", "runtime"] = "analyzer",
    workspace: Path | str | None = None,
) -> GraphDiff:
    """What changed in an app since `old`, and which tasks' solutions that breaks.

    `old` is the path of another declaration, a git revision, or `A..B` to compare two revisions.
    """
    layout = find_layout(workspace)
    current = layout.resolve(app)
    file = current.declaration_path
    if file is None:
        raise TaskkitError(
            f"the app {current.id} has no navigation declaration to compare",
            file=current.folder,
            remedy="Draft one with `taskkit crawl --emit-declaration`.",
        )
    candidates = [current]
    if _is_file(layout, old):
        candidates.append(layout.resolve(Path(old)))
        old_name, new_name = layout.relative(candidates[1].declaration_path or old), layout.relative(file)
        before, after = candidates[1].declaration(), current.declaration()
    else:
        history = History(file)
        old_name, revision = history.span(str(old))
        new_name = revision or layout.relative(file)
        before = history.declaration(old_name)
        after = history.declaration(revision) if revision else current.declaration()
    app_id = _id_in_tasks(layout.apps(), *candidates)
    changes = compare(build_graph(before, rules), build_graph(after, rules))
    tasks = find_breakage(layout, app_id, before, after, changes.renames)
    return GraphDiff(app_id, old_name, new_name, changes, tasks)


def _is_file(layout: Layout, old: str | Path) -> bool:
    """Whether `old` is a declaration on disk. A folder without one may just share a branch's name."""
    if isinstance(old, Path) or old.lower().endswith(DECLARATION_SUFFIXES):
        return True
    places = (Path(old), layout.root / old) if old else ()
    return any(place.is_file() or (place.is_dir() and declaration_file(place)) for place in places)


def _id_in_tasks(known: dict[str, App], *versions: App) -> str:
    """The id that tasks use for an app. It may differ from the `app` in a declaration."""
    files = {app.declaration_path.resolve() for app in versions if app.declaration_path}
    ids = {app.id.casefold() for app in versions}
    by_file = [
        app for app in known.values() if app.declaration_path and app.declaration_path.resolve() in files
    ]
    by_id = [app for app in known.values() if app.id.casefold() in ids]
    return [*by_file, *by_id, *versions][0].id
