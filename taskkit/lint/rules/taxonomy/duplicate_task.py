from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from taskkit.lint.project import Project
from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import TaskFile


@rule(
    "TK338",
    "duplicate-task",
    "error",
    TaskFile,
    bad=task_example('apps = ["clock"]', above="class Demo(CriteriaTask): ..."),
    good=task_example('apps = ["clock"]', above="class Other(CriteriaTask): ..."),
)
def check(file: TaskFile) -> Iterator[Problem]:
    """Two tasks of one suite with the same name.

    In one file the second silently replaces the first. In two, the suite cannot be loaded.
    """
    first_files = file.project.shared(_first_files)
    for task in file.tasks:
        twin = next(cls for cls in file.classes if cls.name == task.name)
        first = first_files.setdefault(task.id, file.file)
        if first != file.file or twin is not task.definition:
            place = f"line {twin.node.lineno}" if first == file.file else file.project.layout.relative(first)
            yield task.problem(task.id, f"{task.id} is also defined in {place}", "Rename one of the two.")


def _first_files(_: Project) -> dict[str, Path]:
    return {}
