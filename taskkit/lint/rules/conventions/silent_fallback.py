from __future__ import annotations

import ast
from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.definitions import dotted_name
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task


@rule(
    "TK366",
    "silent-fallback",
    "convention",
    Task,
    bad=task_example(
        """
        def get_answer(self, input):
            return input.apps["clock"]["alarms"][0].get("label", "")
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
    """`or {}`, or `.get(key, "")`, in a task class.

    Missing data should raise. Replaced by something empty, it is scored as if the agent had caused it.
    """
    for method in task.methods.values():
        for node in method.nodes:
            match node:
                case (
                    ast.BoolOp(op=ast.Or(), values=[read, ast.Dict(keys=[])])
                    | ast.Call(
                        func=ast.Attribute(value=read, attr="get"),
                        args=[_, ast.Constant(value="") | ast.Dict(keys=[])],
                    )
                ) if (dotted_name(read) or "").rpartition(".")[0] not in method.arguments[1:2]:
                    written = ast.unparse(node)
                    remedy = "Index it directly, or test for the agent's mistake with a condition."
                    yield method.problem(node, written, f"`{written}` hides missing data", remedy)
