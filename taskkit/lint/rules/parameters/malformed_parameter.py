from __future__ import annotations

from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.parameters import (
    Parameter,
    parameters_of,
)
from taskkit.lint.tasks.reads import reads_of


@rule(
    "TK308",
    "malformed-parameter",
    "error",
    Task,
    bad=task_example('parameters = {"size": "M"}'),
    good=task_example('parameters = {"size": {"type": "string", "default": "M"}}'),
)
def check(task: Task) -> Iterator[Problem]:
    """A parameter that cannot be given a value.

    Its entry is no dict, its sampler names no method, or it has neither a default nor a way to be drawn.
    """
    declared = task.attribute("parameters")
    if task.spec or declared is None:
        return
    if declared.known and not isinstance(declared.data, dict):
        yield declared.problem(
            "parameters", "`parameters` is not a dict", 'Write {"name": {"type": ..., "default": ...}}.'
        )
    for parameter in parameters_of(task):
        name, entry, sampler = parameter.name, parameter.entry, parameter.get("sampler")
        if entry.known and not isinstance(entry.data, dict):
            remedy = f'Write {{"type": "string", "default": {entry.data!r}}}.'
            yield parameter.key.problem(name, f"the entry of {name!r} is not a dict", remedy)
        elif sampler and sampler.text and task.attribute(sampler.text) is None:
            message = f"the sampler {sampler.text!r} of {name!r} is no method of the task"
            yield sampler.problem(
                name, message, f"Define {sampler.text}(self, state), or give a function of (state, rng)."
            )
        elif _has_no_value(parameter) and name not in reads_of(task, *task.methods.values()).written:
            message = f"{name!r} has no default, and nothing draws it"
            yield parameter.key.problem(name, message, 'Add a "default", a "source" or a "sampler".')


def _has_no_value(parameter: Parameter) -> bool:
    says_nothing = parameter.is_readable and parameter.entry.data.keys() <= {"type", "description", "display"}
    return says_nothing and parameter.is_fixed and parameter.type in ("", "string", "int", "float")
