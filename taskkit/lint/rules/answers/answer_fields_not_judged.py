from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.answers._sheet import fields_of
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.rules.judges._judge import has_answer
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_paths import line_of

_TASK = """
    criteria = {"settings.risingVolume": True}
    answer_fields = [{"type": "number", "label": "Minutes"}]
"""
_ASK = "Turn on rising volume. How long is a snooze?"


@rule(
    "TK463",
    "answer-fields-not-judged",
    "error",
    Task,
    bad=clock_task("CriteriaTask", _ASK, _TASK),
    good=clock_task("CriteriaTask", _ASK, _TASK + '    answer = ".settings.snoozeMinutes"'),
)
def check(task: Task) -> Iterator[Problem]:
    """A `CriteriaTask` hands out an AnswerSheet, but has no answer to hold it against.

    The question is part of the task, and any entry passes, or none.
    """
    if task.base != "CriteriaTask" or task.spec or task.is_opaque or task.attribute("check_goals"):
        return
    if fields_of(task) and not has_answer(task):
        remedy = 'Write answer = ".path.in.state", or define get_answer(self, input).'
        message = "answer_fields is never judged, because the task has no answer"
        yield Problem("answer_fields", message, remedy, line_of(task, "answer_fields"))
