from __future__ import annotations

import ast
from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task


@rule(
    "TK354",
    "missing-docstring",
    "convention",
    Task,
    bad=task_example('apps = ["clock"]'),
    good=task_example('''
        """Verdict: the morning alarm is on."""

        apps = ["clock"]
        '''),
)
def check(task: Task) -> Iterator[Problem]:
    """A task class without a docstring.

    A reviewer needs to know what counts as done in order to check the judge against it.
    """
    if task.node and not ast.get_docstring(task.node):
        yield task.problem(
            task.name, f"{task.name} has no docstring", "Add one that says what counts as done."
        )
