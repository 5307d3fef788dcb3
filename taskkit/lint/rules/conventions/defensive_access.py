from __future__ import annotations

import ast
from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task

_PARTS = ("apps", "apps_init", "os", "os_init")


@rule(
    "TK355",
    "defensive-access",
    "convention",
    Task,
    bad=task_example(
        """
        def get_answer(self, input):
            return len(input.apps.get("clock", {})["alarms"])
        """,
        "AnswerTask",
    ),
    good=task_example(
        """
        def get_answer(self, input):
            return len(input.apps["clock"]["alarms"])
        """,
        "AnswerTask",
    ),
)
def check(task: Task) -> Iterator[Problem]:
    """A guard against a part of the judge's input being missing.

    The runner always supplies it. If it ever does not, that should raise, and not count against the agent.
    """
    for method in task.methods.values():
        given = method.arguments[1:2]
        for node in method.nodes:
            match node:
                case ast.Attribute(value=ast.Name(id=name), attr=part) if part in _PARTS and name in given:
                    parent = method.parents[node]
                    has_fallback = (
                        isinstance(parent, ast.BoolOp)
                        and isinstance(parent.op, ast.Or)
                        and parent.values[-1] is not node
                    )
                    if has_fallback or getattr(parent, "attr", None) == "get":
                        whole = f"{name}.{part}"
                        yield method.problem(
                            node,
                            whole,
                            f"{whole} is read with a fallback",
                            f'Index it directly: {whole}["..."].',
                        )
