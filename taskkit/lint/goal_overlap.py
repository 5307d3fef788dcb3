"""Whether a generated goal is one that the benchmark's test split scores."""

from __future__ import annotations

import re
from collections import defaultdict

from taskkit.lint.project import Project
from taskkit.lint.splits import all_splits
from taskkit.lint.tasks.flow_values import ANY, Keys, home_of, keys_of
from taskkit.lint.tasks.footprint import Footprint, footprint_of, is_within
from taskkit.lint.tasks.subjects import tasks_named
from taskkit.nav.written_steps import has_placeholder, ids_matching, is_open_ended
from taskkit.workspace.ledger import Entry, GoalMark, generated_tasks

BENCHMARK_SPLIT = "test"


def generated(project: Project) -> dict[str, Entry]:
    """Use it through `project.shared`."""
    return generated_tasks(project.layout)


class Benchmark:
    """The hand-written tasks of the split `test`. One for a run: `project.shared(Benchmark)`."""

    def __init__(self, project: Project) -> None:
        splits = [split for split in project.shared(all_splits) if split.name == BENCHMARK_SPLIT]
        ids = {entry.id for split in splits for entry in split.entries} - project.shared(generated).keys()
        self.footprints = [footprint_of(task) for task in tasks_named(project, ids)]
        self._known: dict[str, dict[Keys, list[str]]] = defaultdict(dict)

    def matches(self, goal: GoalMark) -> list[str]:
        known, actions = self._known[goal.key], tuple(goal.actions)
        if actions not in known:
            paths = [] if goal.effect == "visit" else [_bare(keys_of(path)) for path in goal.paths]
            paths = [keys for keys in paths if len(keys) > (2 if keys[:1] == ("apps",) else 1)]
            known[actions] = sorted({task.id for task in self.footprints if _matches(goal, paths, task)})
        return list(known[actions])


def _matches(goal: GoalMark, paths: list[Keys], task: Footprint) -> bool:
    if goal.effect == "visit":
        pairs = ((pattern, route) for pattern in goal.paths for route in task.routes)
        return goal.app in task.apps and any(_is_same_screen(*pair) for pair in pairs)
    if goal.effect == "read":
        return any(_is_same(asked, keys) for keys in paths for asked in task.asked)
    if goal.effect == "create" and not task.adds:
        return False
    if goal.effect == "delete" and task.removes_from.isdisjoint(map(home_of, paths)):
        return False
    return _takes_actions(task, goal) or any(_changes(task, keys) for keys in paths)


def _changes(task: Footprint, keys: Keys) -> bool:
    """An allowed change counts only if it names the very path: `settings` says nothing of one setting."""
    return any(is_within(judged, keys) for judged in task.changed) or any(
        _is_same(allowed, keys) for allowed in task.allowed
    )


def _takes_actions(task: Footprint, goal: GoalMark) -> bool:
    if not goal.actions or goal.app not in task.apps:
        return False
    steps = (step for step in task.steps if not is_open_ended(step))
    return {action for step in steps for action in ids_matching(step, goal.actions)} == set(goal.actions)


def _is_same(keys: Keys, pattern: Keys) -> bool:
    return len(_bare(keys)) == len(pattern) and is_within(keys, pattern)


def _bare(keys: Keys) -> Keys:
    """A list stands for its items."""
    return _bare(keys[:-1]) if keys[-1:] == (ANY,) else keys


def _is_same_screen(pattern: str, route: str) -> bool:
    """A pattern without a query stands for every state of its page."""
    route = route if "?" in pattern else route.partition("?")[0]
    wanted, found = (re.split(r"[/?&=]", text.rstrip("/")) for text in (pattern, route))
    return len(wanted) == len(found) and all(
        part == other or part.startswith((":", ANY)) or (has_placeholder(other) and position > 1)
        for position, (part, other) in enumerate(zip(wanted, found, strict=True))
    )
