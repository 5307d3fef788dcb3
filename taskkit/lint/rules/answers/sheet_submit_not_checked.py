import ast
from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.rules.judges._judge import judge_functions
from taskkit.lint.tasks.model import Task

_TASK = """
    answer_fields = [{{"type": "number", "label": "Minutes"}}]

    def is_successful(self, input):
        sheet = input.apps["answer_sheet"]
        return {}sheet["answers"].get("0") == "10"
"""


@rule(
    "TK454",
    "sheet-submit-not-checked",
    "warning",
    Task,
    bad=clock_task("BaseTask", "How long is a snooze?", _TASK.format("")),
    good=clock_task("BaseTask", "How long is a snooze?", _TASK.format('sheet["submitted"] and ')),
)
def check(task: Task) -> Iterator[Problem]:
    """A judge reads the entries of the AnswerSheet, but not whether it was submitted.

    A draft that the agent never handed in passes.
    """
    texts = {
        node.value: (function, node)
        for function in judge_functions(task)
        for node in function.nodes
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    }
    words = {word for text in texts for word in text.split(".")}
    if {"answer_sheet", "answers"} <= words and "submitted" not in words:
        function, node = next(texts[text] for text in texts if "answer_sheet" in text.split("."))
        message = f"{function.name} reads the answers of answer_sheet without checking `submitted`"
        remedy = 'Require sheet["submitted"], or read input.answer, which is None until then.'
        yield function.problem(node, "answer_sheet", message, remedy)
