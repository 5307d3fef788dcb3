from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.parameters import (
    parameters_of,
)

_HOOKS = ("_prepare", "_post_sample")


@rule(
    "TK357",
    "private-method",
    "convention",
    Task,
    bad=task_example(
        """
        def _count(self, input):
            return len(input.apps["clock"]["alarms"])
        """,
        "AnswerTask",
    ),
    good=task_example('answer = (".alarms", len)', "AnswerTask"),
)
def check(task: Task) -> Iterator[Problem]:
    """A private method that computes something in a task class.

    A task only composes. Reading and aggregating data belong to the app's accessor, for all to use.
    """
    named = {
        value.text
        for parameter in parameters_of(task)
        for value in map(parameter.get, ("sampler", "display"))
        if value
    }
    for name, method in task.methods.items():
        is_private = name.startswith("_") and not name.endswith("__")
        if is_private and method.owner is task.definition and name not in {*_HOOKS, *named}:
            yield method.problem(
                None, name, f"{name} is a private method of a task", "Move it to the accessor in app.py."
            )
