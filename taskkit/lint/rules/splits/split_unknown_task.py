from collections.abc import Iterator
from pathlib import Path

from taskkit.base.errors import nearest
from taskkit.lint.project import Project
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.splits._examples import TASKS
from taskkit.lint.splits import Split
from taskkit.lint.tasks.subjects import all_tasks
from taskkit.workspace.catalog import Catalog, suite_folder_of

_MAX_SUGGESTIONS = 20
"""Finding the nearest id is slow, and a split with more unknown ids than this has another problem."""


@rule(
    "TK551",
    "split-unknown-task",
    "error",
    Split,
    bad=TASKS | {"splits/train.txt": "clock.OpenSetting"},
    good=TASKS | {"splits/train.txt": "clock.OpenSettings"},
)
def check(split: Split) -> Iterator[Problem]:
    """A split lists a task that does not exist.

    The split runs fewer tasks than it lists, or does not load. Usually a task was renamed.
    """
    project = split.project
    ids = {task.id for task in project.shared(all_tasks)}
    # MobileGym compares ids exactly, and taskkit in any letter case.
    fold = str if project.layout.is_checkout else str.casefold
    known = set(map(fold, ids))
    unknown = [entry for entry in split.entries if fold(entry.id) not in known]
    project.counts["split entries"] += len(split.entries)
    for number, entry in enumerate(unknown):
        if _may_be_unread(project, entry.id):
            project.unknown["split entries"] += 1
            continue
        remedy = "Write the id of a task, as `taskkit tasks` lists it, or delete the line."
        if ids and number < _MAX_SUGGESTIONS:
            remedy = f"Nearest: {', '.join(nearest(entry.id, ids, 3))}."
        yield Problem(entry.id, f"there is no task {entry.id!r}", remedy, entry.line)


def _may_be_unread(project: Project, task_id: str) -> bool:
    """Whether the task may be in a file of its suite that cannot be parsed, or that builds classes."""
    files = [*project.unreadable, *project.shared(_builders)]
    return any(suite_folder_of(file).name == task_id.partition(".")[0] for file in files)


def _builders(project: Project) -> list[Path]:
    return Catalog(project.layout, project.parse_python).builders()
