"""Which screens and actions of an app each task's solution uses. No task's code is run."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain

from taskkit.appmodel.crawl.record import Crawl, RecordedStep
from taskkit.author.generation.coverage import screens_passed
from taskkit.lint.project import Project
from taskkit.lint.rules.solutions._steps import app_map
from taskkit.nav.model import NavGraph
from taskkit.nav.written_steps import WrittenStep, ids_matching, is_open_ended
from taskkit.workspace.catalog import Catalog, TaskRef
from taskkit.workspace.editions import tasks_edition
from taskkit.workspace.layout import Layout
from taskkit.workspace.ledger import generated_tasks


@dataclass(frozen=True)
class TaskUse:
    id: str
    file: str
    line: int
    screens: frozenset[str]
    actions: frozenset[str]


def current_tasks(layout: Layout) -> list[TaskRef]:
    """The workspace's tasks, which are read again only after an edit."""
    return list(_tasks(layout, tasks_edition(layout)))


@lru_cache(maxsize=1)
def _tasks(layout: Layout, _edition: Hashable) -> list[TaskRef]:
    return Catalog(layout).tasks()


def task_uses(
    layout: Layout, graph: NavGraph, crawl: Crawl | None, tasks: Iterable[TaskRef]
) -> list[TaskUse]:
    """One for each of the tasks that is on the graph's app."""
    app, ledger = graph.app, generated_tasks(layout)
    map_of = partial(app_map, Project(layout))
    offered = {action.id for _, action in graph.actions()}
    uses = []
    for task in (task for task in tasks if app in task.apps):
        steps = (step for step in task.step_ids if not is_open_ended(step))
        actions = {action for step in steps for action in ids_matching(step, offered)}
        if entry := ledger.get(task.id):
            screens = set(entry.screens.get(app, ()))
            actions.update(action for goal in entry.goals if goal.app == app for action in goal.actions)
        else:
            screens = screens_passed(task, app, map_of)
        if crawl and task.apps == (app,):
            for screen, action in chain(*(_follow(crawl, path.steps) for path in task.solutions)):
                screens.add(screen)
                actions.update([action] if action else [])
        file = layout.relative(task.file)
        uses.append(TaskUse(task.id, file, task.line, frozenset(screens), frozenset(actions)))
    return uses


def _follow(crawl: Crawl, steps: Sequence[WrittenStep]) -> Iterator[tuple[str, str | None]]:
    """Screens and actions, for as long as the steps are ones that the crawl took. They need no tags."""
    here = crawl.entry
    yield here, None
    while steps:
        moves = [move for move in (*crawl.edges, *crawl.undeclared) if move.source == here]
        known = [(move.steps, move.target, None) for move in moves if move.status == "worked"]
        deeds = [(deed.steps, here, deed.id) for deed in crawl.actions if deed.node == here]
        fitting = [found for found in (*deeds, *known) if found[0] and _starts_with(steps, found[0])]
        if not fitting:
            return
        taken, here, action = max(fitting, key=lambda found: len(found[0]))
        steps = steps[len(taken) :]
        yield here, action


def _starts_with(written: Sequence[WrittenStep], taken: Sequence[RecordedStep]) -> bool:
    return len(written) >= len(taken) and all(map(_is_same_control, written, taken))


def _is_same_control(written: WrittenStep, taken: RecordedStep) -> bool:
    """What is typed, and which item is meant, may differ."""
    if written.id != taken.id:
        return False
    aims = [(key, text) for key, text in written.params if key in ("text", "icon", "role")]
    return taken.id != "system.tap" or all(
        ids_matching(text, [str(taken.params.get(key))]) for key, text in aims
    )
