from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.parameters import (
    readable_parameters,
)


@rule(
    "TK364",
    "number-without-range",
    "convention",
    Task,
    bad=task_example('parameters = {"size": {"type": "int", "default": 3}}'),
    good=task_example('parameters = {"size": {"type": "int", "min": 1, "max": 5, "default": 3}}'),
)
def check(task: Task) -> Iterator[Problem]:
    """An int or a float with nothing to draw from.

    Every seed gets the default. If that is meant, the default alone says so.
    """
    for parameter in readable_parameters(task):
        is_bare = not any(map(parameter.get, ("min", "max", "values")))
        if parameter.type in ("int", "float") and parameter.is_fixed and is_bare and parameter.get("default"):
            message = f"the {parameter.type} {parameter.name!r} has no range, so it never varies"
            yield parameter.key.problem(
                parameter.name, message, 'Add "min" and "max", or keep only the default.'
            )
