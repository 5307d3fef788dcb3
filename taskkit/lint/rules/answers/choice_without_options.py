from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.answers._sheet import fields_of
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_paths import problem_at

_TASK = """
    answer = ".alarms[id=a1].repeat"
    answer_fields = [{{"type": "choice", "label": "Repeat"{}}}]
"""
_ASK = "When does my first alarm repeat?"


@rule(
    "TK456",
    "choice-without-options",
    "error",
    Task,
    bad=clock_task("AnswerTask", _ASK, _TASK.format("")),
    good=clock_task("AnswerTask", _ASK, _TASK.format(', "options": ["weekdays", "weekends"]')),
)
def check(task: Task) -> Iterator[Problem]:
    """A `choice` field has no options.

    The AnswerSheet shows nothing to choose, so the task cannot be answered.
    """
    for field in fields_of(task):
        is_choice = isinstance(field.data, dict) and field.complete and field.data.get("type") == "choice"
        if is_choice and not field.data.get("options"):
            label = str(field.data.get("label", "options"))
            remedy = 'Add "options": [...], or write "type": "text".'
            yield problem_at(
                task, "answer_fields", field, label, f"the choice {label!r} has no options", remedy
            )
