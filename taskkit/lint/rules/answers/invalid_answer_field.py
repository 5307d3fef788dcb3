from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.answers._sheet import fields_of
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_paths import problem_at
from taskkit.lint.tasks.values import UNKNOWN

_CHOICES = {
    "type": ("text", "number", "choice"),
    "matcher": ("exact", "exact_tc", "number", "date", "time", "duration"),
    "compare": ("sequence", "set"),
}
_SHAPE = 'Write [{"type": "text", "label": "..."}], or {"question": "...", "fields": [...]}.'
_TASK = """
    answer = ".alarms[id=a2].time"
    answer_fields = [{{"label": "Time", {}}}]
"""


@rule(
    "TK458",
    "invalid-answer-field",
    "error",
    Task,
    bad=clock_task("AnswerTask", "When is the alarm Wake up?", _TASK.format('"type": "time"')),
    good=clock_task(
        "AnswerTask", "When is the alarm Wake up?", _TASK.format('"type": "text", "matcher": "time"')
    ),
)
def check(task: Task) -> Iterator[Problem]:
    """An answer field has a `type`, `matcher` or `compare` that does not exist, or is no field at all.

    The AnswerSheet cannot show it, or the entry is compared in another way than was meant.
    """
    declared = task.attribute("answer_fields")
    if task.spec or declared is None or not declared.data:
        return
    is_listed = isinstance(declared.data, list | tuple) or declared.get("fields")
    if declared.complete and not is_listed:
        yield problem_at(
            task, "answer_fields", declared, "answer_fields", "answer_fields is no list of fields", _SHAPE
        )
    for field in fields_of(task):
        if field.data is not UNKNOWN and not isinstance(field.data, dict):
            message = f"{field.data!r} in answer_fields is no field"
            yield problem_at(task, "answer_fields", field, str(field.data), message, _SHAPE)
        for key, choices in _CHOICES.items():
            if (value := field.get(key)) and value.known and value.data not in (None, *choices):
                remedy = f"Write one of: {', '.join(choices)}."
                if key == "type" and value.data in _CHOICES["matcher"]:
                    remedy = f'Write "type": "text", "matcher": "{value.data}".'
                message = f"an answer field has the unknown {key} {value.data!r}"
                yield problem_at(task, "answer_fields", value, str(value.data), message, remedy)
