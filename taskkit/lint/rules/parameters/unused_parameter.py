from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.definitions import Function
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.parameters import (
    readable_parameters,
)
from taskkit.lint.tasks.placeholders import (
    FILLED,
    filled_attribute,
    placeholders_in,
    shown_names,
    templates_of,
)
from taskkit.lint.tasks.reads import reads_of


@rule(
    "TK305",
    "unused-parameter",
    "warning",
    Task,
    bad=task_example("""
        templates = ["Snooze for 5 minutes"]
        parameters = {"minutes": {"type": "enum", "values": [5, 10], "default": 5}}
        """),
    good=task_example("""
        templates = ["Snooze for {minutes} minutes"]
        parameters = {"minutes": {"type": "enum", "values": [5, 10], "default": 5}}
        criteria = {"settings.snoozeMinutes": "{minutes}"}
        """),
)
def check(task: Task) -> Iterator[Problem]:
    """A parameter that is in no template, and that nothing reads.

    Its seeds all give the same episode. Usually the instruction or the judge was meant to use it.
    """
    parameters = readable_parameters(task)
    attributes = [task.attribute("templates"), *(filled_attribute(task, name) for name in FILLED)]
    if not parameters or not templates_of(task):
        return
    parts = [part for value in attributes if value for part in value.walk()]
    code = reads_of(
        task, *task.methods.values(), *(part.data for part in parts if isinstance(part.data, Function))
    )
    if code.escapes or task.is_opaque or not all(value.known for value in attributes if value):
        task.project.unknown["parameter uses"] += 1
        return
    used = shown_names(task) | code.parameters | task.names_in_code
    used |= {name for value in attributes for name, _ in placeholders_in(value)}
    used |= {
        followed.data for parameter in parameters if (followed := parameter.get("follows")) and followed.text
    }
    for parameter in parameters:
        if parameter.name not in used and not parameter.group and not parameter.get("fields"):
            yield parameter.key.problem(
                parameter.name,
                f"the parameter {parameter.name!r} is in no template and is never read",
                f"Use {{{parameter.name}}} in the templates and the judge, or remove it.",
            )
