from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from taskkit.lint.goal_overlap import generated
from taskkit.lint.project import Project
from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task
from taskkit.workspace.catalog import suite_folder_of
from taskkit.workspace.conventions import conventions_of


@rule(
    "TK370",
    "untested-task",
    "convention",
    Task,
    bad=task_example('apps = ["clock"]', mobilegym=True)
    | {"tasks/demo/tests/test_tasks.py": "def test_other(): ..."},
    good=task_example('apps = ["clock"]', mobilegym=True)
    | {"tasks/demo/tests/test_tasks.py": "from ..tasks import Demo"},
)
def check(task: Task) -> Iterator[Problem]:
    """A task that no test names.

    Each task needs a case that passes and one that fails, or a judge that accepts anything goes unnoticed.
    Scaffolds, the suites of `generated_task` and what `generate` has proven are left alone.
    """
    project = task.project
    is_in_benchmark = task.file.is_relative_to(conventions_of(project.layout).task_roots[0].folder)
    if task.definition is None or not is_in_benchmark or _is_unfinished(task):
        return
    entry = project.shared(generated).get(f"{suite_folder_of(task.file).name}.{task.name}")
    if entry and not entry.promoted_to:
        return
    home = project.layout.root / "bench_env" if project.layout.is_checkout else suite_folder_of(task.file)
    folder = home / "tests"
    words = project.shared(_words_by_folder)
    if folder not in words:
        texts = (file.read_text("utf-8", errors="replace") for file in folder.rglob("*.py"))
        words[folder] = {word for text in texts for word in re.findall(r"\w+", text)}
    if task.name not in words[folder]:
        remedy = f"Add a passing and a failing case in {project.layout.relative(folder)}."
        yield task.problem(task.name, f"no test names {task.name}", remedy)


def _is_unfinished(task: Task) -> bool:
    return any(method.body and isinstance(method.body[-1], ast.Raise) for method in task.methods.values())


def _words_by_folder(_: Project) -> dict[Path, set[str]]:
    return {}
