from __future__ import annotations

import ast
from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import TaskFile


@rule(
    "TK365",
    "data-in-task-file",
    "convention",
    TaskFile,
    bad=task_example(
        'criteria = {"settings.snoozeMinutes": MINUTES_MAP["short"]}', above='MINUTES_MAP = {"short": 5}'
    ),
    good=task_example('criteria = {"settings.snoozeMinutes": 5}'),
)
def check(file: TaskFile) -> Iterator[Problem]:
    """A table of data at the top of a file of tasks.

    Pools and lists of changes belong in app.py, and a mapping of labels in the parameter's `values`.
    Composing constants that were imported is fine.
    """
    for name, bindings in file.module.bindings.items() if not file.is_support else ():
        table = bindings[0].target
        if isinstance(table, ast.Dict | ast.List | ast.Tuple | ast.Set) and not name.startswith("__"):
            parts = ast.iter_child_nodes(table)
            if any(isinstance(part, ast.Constant | ast.Dict | ast.List | ast.Tuple) for part in parts):
                message = f"the table {name} is defined in a file of tasks"
                yield Problem(
                    name, message, "Move it to app.py, or into a parameter's `values`.", table.lineno
                )
