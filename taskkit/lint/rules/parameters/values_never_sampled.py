from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.parameters import (
    readable_parameters,
)


@rule(
    "TK303",
    "values-never-sampled",
    "error",
    Task,
    bad=task_example('parameters = {"size": {"type": "string", "values": ["S", "M"], "default": "S"}}'),
    good=task_example('parameters = {"size": {"type": "enum", "values": ["S", "M"], "default": "S"}}'),
)
def check(task: Task) -> Iterator[Problem]:
    """`values` on a parameter whose type does not draw from them.

    Only an enum or a bool chooses from `values`. Any other type ignores them, and the variety is lost.
    """
    for parameter in readable_parameters(task):
        values = parameter.get("values")
        if not values or parameter.is_supplied or parameter.type not in ("", "string", "int", "float"):
            continue
        # A dict beside a range or a pattern still gives the labels.
        if parameter.is_fixed or isinstance(values.data, list | tuple):
            kind = f"of type {parameter.type!r}" if parameter.type else "without a type"
            yield (parameter.get("type") or parameter.key).problem(
                parameter.name,
                f"{parameter.name!r} is {kind}, so its `values` are never drawn",
                'Write "type": "enum".',
            )
