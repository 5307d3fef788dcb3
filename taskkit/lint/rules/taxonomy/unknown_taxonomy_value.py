from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.taxonomy import unknown_choice


@rule(
    "TK332",
    "unknown-taxonomy-value",
    "error",
    Task,
    bad=task_example('difficulty = "easy"'),
    good=task_example('difficulty = "L1"'),
)
def check(task: Task) -> Iterator[Problem]:
    """A `scope`, `composition` or `difficulty` that does not exist.

    Filters and reports miss the task, and the difficulty also decides its step budget.
    """
    for attribute in ("scope", "composition", "difficulty"):
        yield from unknown_choice(attribute, task.attribute(attribute))
