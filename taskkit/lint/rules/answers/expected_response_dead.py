from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.answers._sheet import is_judged_per_field
from taskkit.lint.rules.judges._examples import checkout_task
from taskkit.lint.rules.judges._judge import judge_uses
from taskkit.lint.tasks.model import Task

_TASK = """
    answer = ".notes[id=n1].title"
    answer_fields = [{"type": "text", "label": "Title"}]

    def get_expected_response(self, input):
        return [self.get_answer(input).upper()]
"""
_ASK = "Give the title of my note in capitals."


@rule(
    "TK453",
    "expected-response-dead",
    "warning",
    Task,
    bad=checkout_task("CriteriaTask", _ASK, _TASK),
    good=checkout_task("AnswerTask", _ASK, _TASK),
)
def check(task: Task) -> Iterator[Problem]:
    """`get_expected_response` is never called.

    MobileGym calls it only for a task with `answer_fields` and without a `check_goals` of its own or of
    `CriteriaTask`. Changing it changes no verdict. Left alone is a task with a solution that states its
    answer nowhere else, since a proof types what the method returns.
    """
    name = "get_expected_response"
    method = task.method(name)
    if method is None or task.library != "bench_env" or judge_uses(task, name):
        return
    has_a_solution = task.method("solution") or task.attribute("optimal_paths")
    is_stated_elsewhere = task.method("get_answer") or task.attribute("answer")
    if has_a_solution and task.attribute("answer_fields") and not is_stated_elsewhere:
        return
    if not is_judged_per_field(task):
        cause = "has its own check_goals" if task.method("check_goals") else "is a CriteriaTask"
        remedy = "Delete it, or call it from check_goals."
        yield method.problem(None, name, f"{name} is never called, because the task {cause}", remedy)
    elif task.attribute("answer_fields") is None:
        remedy = "Write answer_fields, with a field for each value that it returns."
        yield method.problem(None, name, f"{name} is never called without answer_fields", remedy)
