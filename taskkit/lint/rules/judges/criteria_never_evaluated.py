from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.rules.judges._judge import defers_to_library, judge_uses
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_paths import line_of

_TASK = """
    criteria = {{"settings.risingVolume": True}}

    def check_goals(self, input):
        path = input.route["path"]
        page = {{"field": "page", "expected": "/", "actual": path, "passed": path == "/"}}
        return {}
"""
_ASK = "Turn on rising volume, then show the alarms."


@rule(
    "TK401",
    "criteria-never-evaluated",
    "warning",
    Task,
    bad=clock_task("CriteriaTask", _ASK, _TASK.format("[page]")),
    good=clock_task("CriteriaTask", _ASK, _TASK.format("[*super().check_goals(input), page]")),
)
def check(task: Task) -> Iterator[Problem]:
    """A task has `criteria` that its judge never evaluates.

    They read like the goal, but an episode passes without meeting them.
    """
    criteria = task.attribute("criteria")
    if task.spec or not criteria or not criteria.keys or judge_uses(task, "criteria", "_check_criteria"):
        return
    if task.base != "CriteriaTask":
        message = f"criteria is not evaluated by a {task.base}"
        yield Problem("criteria", message, "Derive the task from CriteriaTask.", line_of(task, "criteria"))
    elif (method := task.method("check_goals")) and not defers_to_library(task):
        remedy = "Add super().check_goals(input) to its checks, or derive from BaseTask and drop criteria."
        yield method.problem(None, "check_goals", "check_goals never evaluates the task's criteria", remedy)
