import ast
from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.answers._sheet import fields_of, is_judged_per_field
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.rules.judges._judge import returned
from taskkit.lint.tasks.model import Task

_TASK = """
    answer_fields = [{{"type": "text", "label": "City"}}]

    def get_answer(self, input):
        import re

        return re.compile("Tokyo|东京")
{}"""
_EXACT = """
    def get_expected_response(self, input):
        return ["Tokyo"]
"""


@rule(
    "TK460",
    "pattern-answer-on-sheet",
    "convention",
    Task,
    bad=clock_task("AnswerTask", "Which city is furthest ahead?", _TASK.format("")),
    good=clock_task("AnswerTask", "Which city is furthest ahead?", _TASK.format(_EXACT)),
)
def check(task: Task) -> Iterator[Problem]:
    """`get_answer` returns a pattern, and no `get_expected_response` gives the AnswerSheet an exact value.

    A pattern is searched for, so an entry that lists several guesses passes.
    """
    method = task.method("get_answer")
    if (
        not method
        or not fields_of(task)
        or not is_judged_per_field(task)
        or task.method("get_expected_response")
    ):
        return
    for node in (node for result in returned(method) for node in ast.walk(result)):
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "re.compile":
            remedy = "Define get_expected_response(self, input), with an exact value for each field."
            yield method.problem(node, "get_answer", "get_answer gives the AnswerSheet a pattern", remedy)
            return
