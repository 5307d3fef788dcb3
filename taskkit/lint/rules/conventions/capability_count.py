from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task


@rule(
    "TK361",
    "capability-count",
    "convention",
    Task,
    bad=task_example('capabilities = ["nav", "search", "create", "edit", "social"]'),
    good=task_example('capabilities = ["create", "social"]'),
)
def check(task: Task) -> Iterator[Problem]:
    """No capability, or more than four.

    They should name what the task is about, not every step on the way.
    """
    listed = task.attribute("capabilities")
    if task.definition and listed and listed.complete and isinstance(listed.data, list | tuple):
        count = len(listed.data)
        if not 1 <= count <= 4:
            yield listed.problem(
                "capabilities",
                f"`capabilities` has {count} entries",
                "List the one to four that matter most.",
            )
