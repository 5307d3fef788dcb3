from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.definitions import Function
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.parameters import (
    readable_parameters,
)


@rule(
    "TK307",
    "default-never-called",
    "error",
    Task,
    bad=task_example('parameters = {"size": {"type": "string", "default": lambda: "M"}}', mobilegym=True),
    good=task_example('parameters = {"size": {"type": "string", "default": "M"}}', mobilegym=True),
)
def check(task: Task) -> Iterator[Problem]:
    """A function as the default of a parameter that nothing draws.

    MobileGym's sampler falls back on the default without calling it, so the instruction shows a function.
    """
    for parameter in readable_parameters(task) if task.library == "bench_env" else ():
        default = parameter.get("default")
        if default and isinstance(default.data, Function) and parameter.is_fixed:
            yield parameter.key.problem(
                parameter.name,
                f"nothing draws {parameter.name!r}, so sampling stores its default function uncalled",
                'Write a plain default, or give a "sampler" of (state, rng).',
            )
