from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.taxonomy import CHOICES


@rule(
    "TK360",
    "missing-taxonomy",
    "convention",
    Task,
    bad=task_example('difficulty = "L1"'),
    good=task_example("""
        scope = "S1"
        objective = "operate"
        composition = "atomic"
        difficulty = "L1"
        capabilities = ["settings"]
        """),
)
def check(task: Task) -> Iterator[Problem]:
    """A task class that leaves a part of its taxonomy to the default.

    Nobody can tell whether the default was meant.
    """
    missing = [name for name in CHOICES if task.attribute(name) is None]
    if missing and task.definition:
        names = ", ".join(missing)
        yield task.problem(names, f"{task.name} does not set {names}", "Set each in the class.")
