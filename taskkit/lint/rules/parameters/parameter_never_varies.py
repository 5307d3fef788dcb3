from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.parameters import (
    DIGITS,
    Parameter,
    readable_parameters,
)
from taskkit.lint.tasks.values import Value


@rule(
    "TK304",
    "parameter-never-varies",
    "error",
    Task,
    bad=task_example('parameters = {"size": {"type": "int", "min": 1, "default": 3}}'),
    good=task_example('parameters = {"size": {"type": "int", "min": 1, "max": 5, "default": 3}}'),
)
def check(task: Task) -> Iterator[Problem]:
    """A parameter that is meant to vary, but gives the sampler nothing that it can draw from.

    An enum without values, half a range, and any pattern but so many digits all leave the default in place.
    """
    for parameter in readable_parameters(task):
        if not parameter.is_supplied and (fault := _fault(parameter)):
            place, cause, remedy = fault
            yield place.problem(parameter.name, f"{parameter.name!r} never varies: {cause}", remedy)


def _fault(parameter: Parameter) -> tuple[Value, str, str] | None:
    values, pattern, low, high = map(parameter.get, ("values", "pattern", "min", "max"))
    if parameter.type == "enum" and (values is None or (values.known and not values.data)):
        return parameter.key, "it is an enum without `values`", 'Add "values": [first, second].'
    if parameter.type == "string" and pattern and pattern.text and not DIGITS.fullmatch(pattern.text):
        cause = f"the pattern {pattern.text!r} cannot be drawn from"
        return pattern, cause, r'Write r"\d{N}" for N digits, or give a "sampler".'
    if not (bound := low or high):
        return None
    if parameter.type in ("", "string") and not (values or pattern):
        return bound, "only an int or a float has a range", 'Write "type": "int" or "float".'
    if parameter.type not in ("int", "float"):
        return None
    if not (low and high):
        return bound, "it has half a range", f'Add "{"max" if low else "min"}".'
    number = int if parameter.type == "int" else int | float
    in_order = isinstance(low.data, number) and isinstance(high.data, number) and low.data <= high.data
    if low.known and high.known and not in_order:
        cause = f"it ranges from {low.data!r} to {high.data!r}"
        return low, cause, f'Give "min" and "max" as {parameter.type}s, the smaller first.'
    return None
