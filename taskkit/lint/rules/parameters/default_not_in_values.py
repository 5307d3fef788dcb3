from __future__ import annotations

import json
from collections.abc import Iterator

from taskkit.lint.rule import Fix, Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.operations import is_plain
from taskkit.lint.tasks.parameters import (
    readable_parameters,
)
from taskkit.lint.tasks.values import Value


@rule(
    "TK301",
    "default-not-in-values",
    "error",
    Task,
    bad=task_example('parameters = {"size": {"type": "enum", "values": {"Large": "l"}, "default": "Large"}}'),
    good=task_example('parameters = {"size": {"type": "enum", "values": {"Large": "l"}, "default": "l"}}'),
    fixable=True,
)
def check(task: Task) -> Iterator[Problem]:
    """A default that is none of the parameter's stored values.

    Where sampling is skipped, the judge waits for a value that the app never stores. In a dict of `values`
    the keys are labels; a default written as its label is fixed by putting the stored value in its place.
    """
    for parameter in readable_parameters(task):
        default, values, stored = parameter.get("default"), parameter.get("values"), parameter.stored_values
        if (
            not (default and values and stored and is_plain(default) and is_plain(values))
            or default.data in stored
        ):
            continue
        subject = f"the default {default.data!r} of {parameter.name!r}"
        if meant := values.get(default.data):
            source = json.dumps(meant.data, ensure_ascii=False) if task.spec else _literal(meant.data)
            message = f"{subject} is a label, not a stored value"
            yield default.problem(parameter.name, message, f"Write {source}.", _fix(default, source))
        else:
            remedy = f"Write one of {', '.join(map(repr, stored))}, or add it to `values`."
            yield default.problem(parameter.name, f"{subject} is not among its values", remedy)


def _literal(data: object) -> str:
    return json.dumps(data, ensure_ascii=False) if isinstance(data, str) else repr(data)


def _fix(default: Value, source: str) -> Fix | None:
    replacement = default.replaced_by(source)
    return Fix(f"Write the stored value {source}", (replacement,)) if replacement else None
