from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.taxonomy import unknown_choice


@rule(
    "TK330",
    "unknown-objective",
    "error",
    Task,
    bad=task_example('objective = "action"'),
    good=task_example('objective = "operate"'),
)
def check(task: Task) -> Iterator[Problem]:
    """An `objective` that does not exist.

    Filters and reports by objective miss the task.
    """
    yield from unknown_choice("objective", task.attribute("objective"))
