from __future__ import annotations

from collections.abc import Iterator

from taskkit.base.errors import nearest
from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.parameters import (
    readable_parameters,
)

_KEYS = (
    "type",
    "values",
    "default",
    "source",
    "sampler",
    "fields",
    "min",
    "max",
    "round",
    "pattern",
    "display",
    "description",
)


@rule(
    "TK310",
    "unknown-parameter-key",
    "warning",
    Task,
    bad=task_example('parameters = {"size": {"type": "string", "default": "M", "choices": ["S", "M"]}}'),
    good=task_example('parameters = {"size": {"type": "enum", "default": "M", "values": ["S", "M"]}}'),
)
def check(task: Task) -> Iterator[Problem]:
    """A key of a parameter's entry that nothing reads.

    It is ignored in silence, and is usually a misspelling of one that matters.
    """
    for parameter in readable_parameters(task) if task.definition else ():
        for key in parameter.entry.keys:
            if key.text and key.text not in _KEYS:
                yield key.problem(
                    f"{parameter.name}.{key.text}",
                    f"{parameter.name!r} has the key {key.text!r}, which nothing reads",
                    f"Remove it, or write one of: {', '.join(nearest(key.text, _KEYS, len(_KEYS)))}.",
                )
