from __future__ import annotations

from collections.abc import Iterator

from taskkit.base.levels import BUDGETS
from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task


@rule(
    "TK333",
    "invalid-max-steps",
    "error",
    Task,
    bad=task_example("max_steps = 20"),
    good=task_example("max_steps = 30"),
)
def check(task: Task) -> Iterator[Problem]:
    """A `max_steps` other than 15, 30, 45 or 60.

    Any other value raises when the task is run.
    """
    steps = task.attribute("max_steps")
    if steps and steps.known and steps.data not in (None, *BUDGETS.values()):
        remedy = "Write 15, 30, 45 or 60, or leave it to the difficulty."
        yield steps.problem(str(steps.data), f"`max_steps` cannot be {steps.data!r}", remedy)
