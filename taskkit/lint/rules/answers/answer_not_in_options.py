import ast
from collections.abc import Iterator
from typing import Any

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.answers._sheet import (
    answered_fields,
    fields_of,
    is_judged_per_field,
    possible_answers,
)
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.rules.judges._judge import returned
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_draws import is_scalar, placeholders
from taskkit.lint.tasks.state_paths import problem_at
from taskkit.lint.tasks.values import Value
from taskkit.sdk.answer_fields import match_answer_field

_TASK = """
    answer = ".alarms[id=a1].repeat"
    answer_fields = [{{"type": "choice", "label": "Repeat", "options": ["weekdays", "{}"]}}]
"""
_ASK = "When does my first alarm repeat?"


@rule(
    "TK457",
    "answer-not-in-options",
    "error",
    Task,
    bad=clock_task("AnswerTask", _ASK, _TASK.format("daily")),
    good=clock_task("AnswerTask", _ASK, _TASK.format("weekends")),
)
def check(task: Task) -> Iterator[Problem]:
    """The true answer of a `choice` field is none of its options.

    Whatever the agent chooses is wrong.
    """
    for field, answers in _answers_by_field(task):
        options = field.get("options")
        if field.data.get("type") != "choice" or not (options and options.known and options.elements()):
            continue
        offered = [str(option.data) for option in options.elements()]
        single = {"type": "choice", "matcher": field.data.get("matcher")}
        for answer in () if placeholders(*offered, *answers) else answers:
            if not any(match_answer_field(single, answer, option, None) for option in offered):
                message = f"the answer {answer!r} is none of the options {offered}"
                remedy = f"Add {str(answer)!r} to the options, spelt as the answer is."
                yield problem_at(task, "answer_fields", options, str(answer), message, remedy)
                break


def _answers_by_field(task: Task) -> Iterator[tuple[Value, list[Any]]]:
    if not is_judged_per_field(task):
        return
    for field, slot in answered_fields(task):
        yield field, possible_answers(task, slot)
    method = task.method("get_answer")
    match fields_of(task):
        case [field] if method and isinstance(field.data, dict) and not task.method("get_expected_response"):
            results = [part for result in returned(method) for part in _alternatives(result)]
            yield field, [value for part in results if is_scalar(value := task.resolve(part, method).data)]


def _alternatives(node: ast.expr) -> list[ast.expr]:
    return [*_alternatives(node.body), *_alternatives(node.orelse)] if isinstance(node, ast.IfExp) else [node]
