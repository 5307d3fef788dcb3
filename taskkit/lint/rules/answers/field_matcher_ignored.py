from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.answers._sheet import fields_of, is_judged_per_field
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.rules.judges._judge import defers_to_library, judge_uses
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_paths import problem_at

_TASK = """
    answer = ".alarms[id=a2].time"
    answer_fields = [{"type": "text", "label": "Time", "matcher": "time"}]
"""
_JUDGE = """
    def check_goals(self, input):
        time = self.get_answer(input)
        return [{"field": "time", "expected": time, "actual": input.answer, "passed": time == input.answer}]
"""


@rule(
    "TK452",
    "field-matcher-ignored",
    "warning",
    Task,
    bad=clock_task("AnswerTask", "When is the alarm Wake up?", _TASK + _JUDGE),
    good=clock_task("AnswerTask", "When is the alarm Wake up?", _TASK),
)
def check(task: Task) -> Iterator[Problem]:
    """An answer field has a `matcher` or a `compare` that is never applied.

    A task with its own `check_goals` gets all entries as one text. In MobileGym, so does every
    `CriteriaTask`.
    """
    if is_judged_per_field(task) or task.is_opaque:
        return
    if task.library == "taskkit" and (defers_to_library(task) or judge_uses(task, "build_answer_checks")):
        return
    if judge_uses(task, "build_grounded_checks", "match_answer_field"):
        return
    ignored = [
        (key, value)
        for field in fields_of(task)
        for key in ("matcher", "compare")
        if (value := field.get(key))
    ]
    if ignored:
        key, value = ignored[0]
        cause = "has its own check_goals" if task.method("check_goals") else "is a CriteriaTask"
        message = f"the {key} {value.data!r} in answer_fields is never applied, because the task {cause}"
        remedy = f"Delete the {key} and compare in check_goals, or make it an AnswerTask with no check_goals."
        yield problem_at(task, "answer_fields", value, "answer_fields", message, remedy)
