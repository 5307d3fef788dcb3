from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.parameters import (
    readable_parameters,
)


@rule(
    "TK350",
    "group-member-undeclared",
    "convention",
    Task,
    bad=task_example("""
        parameters = {
            "_alarm": {"source": "apps.clock.alarms", "fields": {"alarm": "label"}},
        }
        """),
    good=task_example("""
        parameters = {
            "_alarm": {"source": "apps.clock.alarms", "fields": {"alarm": "label"}},
            "alarm": {"type": "string", "default": "Gym"},
        }
        """),
)
def check(task: Task) -> Iterator[Problem]:
    """A parameter that a `fields` group supplies, without an entry of its own.

    It has no default, so it is missing wherever sampling is skipped.
    """
    declared = task.attribute("parameters")
    if not declared or not declared.complete:
        return
    for group in readable_parameters(task):
        for member in group.members:
            if declared.key(member.data) is None:
                yield member.problem(
                    member.data,
                    f"{group.name!r} supplies {member.data!r}, which has no entry of its own",
                    f'Add "{member.data}": {{"type": "string", "default": ...}} after the group.',
                )
