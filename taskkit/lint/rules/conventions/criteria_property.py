from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task


@rule(
    "TK363",
    "criteria-property",
    "convention",
    Task,
    bad=task_example("""
        @property
        def criteria(self):
            return {"settings.snoozeMinutes": self.p.minutes}
        """),
    good=task_example('criteria = {"settings.snoozeMinutes": "{minutes}"}'),
)
def check(task: Task) -> Iterator[Problem]:
    """`criteria` computed by a property.

    As a class variable it can be read at a glance, and checked without running the task.
    """
    if method := task.method("criteria"):
        remedy = 'Write a class variable, with "{name}" for each parameter.'
        yield method.problem(None, "criteria", "`criteria` is computed by a method", remedy)
