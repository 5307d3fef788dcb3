from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.parameters import (
    readable_parameters,
)


@rule(
    "TK351",
    "group-without-underscore",
    "convention",
    Task,
    bad=task_example("""
        parameters = {
            "pick": {"source": "apps.clock.alarms", "fields": {"alarm": "label"}},
            "alarm": {"type": "string", "default": "Gym"},
        }
        """),
    good=task_example("""
        parameters = {
            "_pick": {"source": "apps.clock.alarms", "fields": {"alarm": "label"}},
            "alarm": {"type": "string", "default": "Gym"},
        }
        """),
)
def check(task: Task) -> Iterator[Problem]:
    """A `fields` group whose name does not start with an underscore.

    The group is no parameter itself, and the underscore tells a reader so.
    """
    for group in readable_parameters(task):
        if group.get("fields") and not group.name.startswith("_"):
            message = f"the group {group.name!r} is named like a parameter"
            yield group.key.problem(group.name, message, f'Rename it to "_{group.name}".')
