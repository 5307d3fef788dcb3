from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task


@rule(
    "TK353",
    "single-template",
    "convention",
    Task,
    bad=task_example("""
        difficulty = "L3"
        templates = ["Delete every alarm"]
        """),
    good=task_example("""
        difficulty = "L3"
        templates = ["Delete every alarm", "Clear my alarms"]
        """),
)
def check(task: Task) -> Iterator[Problem]:
    """An L3 or L4 task with one template.

    Hard tasks should have several wordings, so that a result does not hang on one of them.
    """
    level, templates = task.attribute("difficulty"), task.attribute("templates")
    if (
        level
        and level.data in ("L3", "L4")
        and templates
        and templates.complete
        and len(templates.elements()) == 1
    ):
        message = f"{task.name} is {level.data} but has one template"
        yield templates.problem("templates", message, "Add another wording of the same request.")
