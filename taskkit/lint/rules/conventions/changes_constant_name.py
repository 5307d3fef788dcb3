from __future__ import annotations

import ast
from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task


@rule(
    "TK369",
    "changes-constant-name",
    "convention",
    Task,
    bad=task_example("expected_changes = ALARMS", above="from .app import ALARMS")
    | {"tasks/demo/app.py": 'ALARMS = ["alarms"]'},
    good=task_example("expected_changes = CLOCK_EDIT_CHANGES", above="from .app import CLOCK_EDIT_CHANGES")
    | {"tasks/demo/app.py": 'CLOCK_EDIT_CHANGES = ["alarms"]'},
)
def check(task: Task) -> Iterator[Problem]:
    """A shared list of expected changes that is not named `<APP>_<ACTION>_CHANGES`.

    The name is how the next author finds it, and does not write a second one.
    """
    bindings = task.definition.bindings.get("expected_changes") if task.definition else None
    waiting = [bindings[-1].target] if bindings else []
    for node in waiting:
        match node:
            case ast.BinOp(left=left, right=right):
                waiting += [left, right]
            case ast.List(elts=items):
                waiting += [item.value for item in items if isinstance(item, ast.Starred)]
            case ast.Name(id=name) if not name.endswith("_CHANGES"):
                yield Problem(
                    name,
                    f"{name} is a list of expected changes",
                    "Name it <APP>_<ACTION>_CHANGES, in app.py.",
                    node.lineno,
                )
