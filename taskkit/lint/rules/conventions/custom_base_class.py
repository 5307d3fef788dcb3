from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task


@rule(
    "TK359",
    "custom-base-class",
    "convention",
    Task,
    bad={
        "tasks/demo/tasks.py": """
            from taskkit.sdk import CriteriaTask

            class _ClockTask(CriteriaTask):
                apps = ["clock"]

            class Demo(_ClockTask): ...
        """
    },
    good=task_example('apps = ["clock"]'),
)
def check(task: Task) -> Iterator[Problem]:
    """A task that extends another task, a mixin or a base class of its own.

    A change to the base then changes tasks that nobody looked at, and no task can be read by itself.
    """
    if len(task.classes) > 1:
        parent = task.classes[1].name
        yield task.problem(
            parent,
            f"{task.name} extends {parent}",
            f"Extend {task.base} alone, and move shared code to app.py.",
        )
