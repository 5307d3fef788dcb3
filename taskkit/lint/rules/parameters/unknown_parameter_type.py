from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.rule import Fix, Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.parameters import (
    TYPES,
    readable_parameters,
)

_MEANT = {
    "boolean": "bool",
    "integer": "int",
    "str": "string",
    "text": "string",
    "number": "float",
    "choice": "enum",
}


@rule(
    "TK302",
    "unknown-parameter-type",
    "error",
    Task,
    bad=task_example('parameters = {"size": {"type": "integer", "default": 3}}'),
    good=task_example('parameters = {"size": {"type": "int", "default": 3}}'),
    fixable=True,
)
def check(task: Task) -> Iterator[Problem]:
    """A parameter's `type` that the sampler does not know.

    MobileGym draws nothing for it, so every seed gets the default. The fix renames the type only where no
    seed's draws change by it: `boolean` and ranges are left to you.
    """
    for parameter in readable_parameters(task):
        written = parameter.get("type")
        if not written or not parameter.type or parameter.type in TYPES:
            continue
        meant = _MEANT.get(parameter.type)
        replacement = written.replaced_by(f'"{meant}"')
        draws = meant in ("bool", "enum") or any(map(parameter.get, ("min", "max", "pattern")))
        yield written.problem(
            parameter.name,
            f"{parameter.name!r} has the unknown type {written.data!r}, which is never drawn",
            f'Write "{meant}".' if meant else f"Write one of: {', '.join(TYPES)}.",
            Fix(f'Write "{meant}"', (replacement,)) if meant and replacement and not draws else None,
        )
