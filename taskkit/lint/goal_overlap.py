"""Whether a goal is one that a test task scores."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import lru_cache

from taskkit.base.errors import unknown_name
from taskkit.lint.project import Project
from taskkit.lint.splits import Split, all_splits, is_as_written
from taskkit.lint.tasks.flow_values import ANY, Keys, home_of, keys_of
from taskkit.lint.tasks.footprint import Footprint, footprint_of, is_within
from taskkit.lint.tasks.subjects import tasks_named
from taskkit.nav.written_steps import has_placeholder, ids_matching, is_open_ended
from taskkit.workspace.catalog import Catalog
from taskkit.workspace.ledger import Composition, Entry, GoalMark, generated_tasks

_keys_of = lru_cache(maxsize=4096)(keys_of)


def generated(project: Project) -> dict[str, Entry]:
    """Use it through `project.shared`."""
    return generated_tasks(project.layout)


def held_out(project: Project) -> dict[str, Split]:
    """The tasks that test splits list, by their ids in lower case. Use it through `project.shared`."""
    splits = [split for split in project.shared(all_splits) if split.is_held_out]
    return {entry.id.casefold(): split for split in reversed(splits) for entry in split.entries}


class Benchmark:
    """The hand-written tasks of the test splits. One for a run: `project.shared(Benchmark)`."""

    def __init__(self, project: Project) -> None:
        ids = project.shared(held_out).keys() - map(str.casefold, project.shared(generated))
        self.footprints = [footprint_of(task) for task in tasks_named(project, ids)]
        self._known: dict[str, dict[Keys, list[str]]] = defaultdict(dict)

    def matches(self, whole: Composition) -> list[str]:
        known, actions = self._known[whole.key], tuple(own for goal in whole.goals for own in goal.actions)
        if actions not in known:
            known[actions] = sorted({task.id for task in self.footprints if has_composition(task, whole)})
        return list(known[actions])


def has_composition(task: Footprint, whole: Composition) -> bool:
    """It makes all the changes, and reads half of the values. If those are hidden, its apps count."""
    reads = [goal for goal in whole.goals if goal.effect == "read"]
    deeds = [goal for goal in whole.goals if goal.effect != "read"]
    apps = {goal.app for goal in whole.goals}
    is_in_other_apps = apps != {*task.apps} if whole.pattern else len(apps) > 1 and not apps <= {*task.apps}
    if is_in_other_apps or not all(has_goal(task, goal) for goal in deeds):
        return False
    if 2 * sum(has_goal(task, goal) for goal in reads) >= len(reads):
        return True
    is_hidden = not any(keys[:2] == ("apps", reads[0].app) for keys in task.asked)
    return is_hidden and len(apps) > 1 and apps == {*task.apps}


def has_goal(task: Footprint, goal: GoalMark) -> bool:
    if goal.effect == "visit":
        pairs = ((pattern, route) for pattern in goal.paths for route in task.routes)
        return goal.app in task.apps and any(_is_same_screen(*pair) for pair in pairs)
    paths = _telling(map(_keys_of, goal.paths))
    if goal.effect == "read":
        return any(_is_same(asked, keys) for keys in paths for asked in task.asked)
    if goal.effect == "create" and not task.adds:
        return False
    if goal.effect == "delete" and task.removes_from.isdisjoint(map(home_of, paths)):
        return False
    return _takes_actions(task, goal) or any(_changes(task, keys) for keys in paths)


def shared_goal(one: Footprint, other: Footprint) -> str | None:
    """A goal that two tasks have in common, where no ledger names the goals of either."""
    for first, second in ((one, other), (other, one)):
        for keys in _telling(first.changed | (first.allowed & second.allowed)):
            if _changes(second, keys):
                return f"change {'.'.join(keys)}"
        for keys in _telling(first.asked):
            if any(_is_same(asked, keys) for asked in second.asked):
                return f"read {'.'.join(keys)}"
        for route in sorted(first.routes) if set(first.apps) & set(second.apps) else ():
            if any(_is_same_screen(route, each) for each in second.routes):
                return f"visit {route}"
    return None


def _telling(paths: Iterable[Keys]) -> list[Keys]:
    """A whole app is no goal."""
    return sorted(keys for keys in map(_bare, paths) if len(keys) > (2 if keys[:1] == ("apps",) else 1))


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


def benchmark_of(project: Project) -> Benchmark:
    """Refuses a test split that cannot be read, since its goals would then pass into training."""
    benchmark = project.shared(Benchmark)
    for file, error in project.unreadable.items():
        if file.suffix.lower() == ".py" or not Split(project, file, ()).is_for_training:
            raise error
    return benchmark


def check_listed_ids(
    project: Project, unwritten: Collection[str] = (), *, beyond_tests: bool = False
) -> None:
    """Refuse a misspelt id in a test split, since the task that it means would be trained on.

    The suites `unwritten` may still gain tasks. `beyond_tests` checks every split that is not for training.
    """
    benchmark_of(project)
    ids = [task.id for task in Catalog(project.layout, project.parse_python).tasks()]
    known = set(map(str.casefold, ids))
    for split in project.shared(all_splits):
        is_checked = split.is_held_out or (beyond_tests and not split.is_for_training)
        for entry in split.entries if is_checked and not is_as_written(split.file) else ():
            if entry.id.casefold() not in known and entry.id.partition(".")[0] not in unwritten:
                raise unknown_name(
                    "task", entry.id, ids, file=project.layout.relative(split.file), line=entry.line
                )
