import re
from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.answers._sheet import fields_of, is_judged_per_field
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_paths import problem_at

_FORMS = {
    '"matcher": "time"': re.compile(r"(?<![\d:])\d{1,2}:\d\d\Z"),
    '"matcher": "date"': re.compile(r"(?:\d{4}-\d\d-\d\d|\d{1,2}月\d{1,2}[日号])\Z"),
    '"matcher": "duration"': re.compile(r"\d+ ?(?:小时|分钟|hours?|minutes?)\Z"),
}
_TASK = """
    answer = ".alarms[id=a2].time"
    answer_fields = [{{"type": "text", "label": "Time", "hint": "e.g. 23:59"{}}}]
"""


@rule(
    "TK461",
    "field-without-matcher",
    "convention",
    Task,
    bad=clock_task("AnswerTask", "When is the alarm Wake up?", _TASK.format("")),
    good=clock_task("AnswerTask", "When is the alarm Wake up?", _TASK.format(', "matcher": "time"')),
)
def check(task: Task) -> Iterator[Problem]:
    """A text field asks for a time, a date or a duration, going by its hint, but has no matcher.

    It is compared letter by letter, so `7:00` fails for `07:00`.
    """
    for field in fields_of(task) if is_judged_per_field(task) else ():
        hint = field.get("hint")
        if (
            hint
            and hint.text
            and field.complete
            and field.data.get("type") == "text"
            and not field.get("matcher")
        ):
            for setting in (setting for setting, form in _FORMS.items() if form.search(hint.text)):
                message = f"the field with the hint {hint.text!r} is compared as plain text"
                yield problem_at(task, "answer_fields", field, hint.text, message, f"Add {setting}.")
