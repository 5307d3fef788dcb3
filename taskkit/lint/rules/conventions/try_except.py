from __future__ import annotations

import ast
from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task


@rule(
    "TK356",
    "try-except",
    "convention",
    Task,
    bad=task_example(
        """
        def get_answer(self, input):
            try:
                return input.apps["clock"]["alarms"][0]["label"]
            except IndexError:
                return "unknown"
        """,
        "AnswerTask",
    ),
    good=task_example(
        """
        def get_answer(self, input):
            return input.apps["clock"]["alarms"][0]["label"]
        """,
        "AnswerTask",
    ),
)
def check(task: Task) -> Iterator[Problem]:
    """An exception caught in a task class.

    Broken data should end as a judge error. Caught, it is scored as the agent's failure or success.
    """
    for method in task.methods.values():
        for node in method.nodes:
            if isinstance(node, ast.Try) and node.handlers:
                remedy = "Let it propagate, and test for the agent's mistakes with a condition."
                yield method.problem(node, method.name, f"{method.name} catches an exception", remedy)
