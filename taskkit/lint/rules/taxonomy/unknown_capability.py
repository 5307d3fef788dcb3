from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.taxonomy import unknown_choice


@rule(
    "TK331",
    "unknown-capability",
    "error",
    Task,
    bad=task_example('capabilities = ["navigation"]'),
    good=task_example('capabilities = ["nav"]'),
)
def check(task: Task) -> Iterator[Problem]:
    """A capability that does not exist.

    Filters and reports by capability miss the task.
    """
    capabilities = task.attribute("capabilities")
    if capabilities and capabilities.text and not task.spec:
        message = f"`capabilities` is the string {capabilities.text!r}, not a list"
        yield capabilities.problem(capabilities.text, message, "Put it in brackets: capabilities = [...].")
    for capability in capabilities.elements() if capabilities else ():
        yield from unknown_choice("capabilities", capability)
