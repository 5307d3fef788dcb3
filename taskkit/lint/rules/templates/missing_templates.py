from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task


@rule(
    "TK324",
    "missing-templates",
    "error",
    Task,
    bad=task_example('apps = ["clock"]'),
    good=task_example("""
        templates = ["Turn on the morning alarm"]
        apps = ["clock"]
        """),
)
def check(task: Task) -> Iterator[Problem]:
    """A task without an instruction.

    The agent is given an empty text.
    """
    templates = task.attribute("templates")
    is_empty = templates is None or (templates.known and not templates.data and not task.spec)
    if is_empty and task.attribute("description") is None and not task.method("__init__"):
        remedy = (
            "Rename `template` to `templates`, a list."
            if task.attribute("template")
            else 'Add templates = ["what the user asks for"].'
        )
        yield task.problem("templates", f"{task.name} has no `templates`", remedy)
