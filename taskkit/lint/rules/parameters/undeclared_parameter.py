from __future__ import annotations

from collections.abc import Iterator

from taskkit.base.errors import nearest
from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.parameters import (
    parameter_names,
)
from taskkit.lint.tasks.reads import reads_of


@rule(
    "TK309",
    "undeclared-parameter",
    "error",
    Task,
    bad=task_example(
        """
        parameters = {"minutes": {"type": "enum", "values": [5, 10], "default": 5}}

        def get_answer(self, input):
            return self.p.minute
        """,
        "AnswerTask",
    ),
    good=task_example(
        """
        parameters = {"minutes": {"type": "enum", "values": [5, 10], "default": 5}}

        def get_answer(self, input):
            return self.p.minutes
        """,
        "AnswerTask",
    ),
)
def check(task: Task) -> Iterator[Problem]:
    """A method that reads a parameter which the task does not have.

    It raises when the episode is set up or judged.
    """
    required = reads_of(task, *task.methods.values()).required
    known = parameter_names(task) if required else None
    for name, [(function, node), *_] in required.items():
        if known is not None and name not in known:
            others = f", or read one of: {', '.join(nearest(name, known))}" if known else ""
            message = f"{function.name} reads {name!r}, which is not a parameter"
            yield function.problem(node, name, message, f"Declare it in `parameters`{others}.")
