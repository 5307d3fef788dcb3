import ast
from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.rules.judges._judge import checks_of
from taskkit.lint.tasks.model import Task

_TASK = """
    def check_goals(self, input):
        alarms = input.apps["clock"]["alarms"]
        return [{{"field": "alarms", "expected": [], "actual": alarms{}}}]
"""


@rule(
    "TK407",
    "check-without-passed",
    "error",
    Task,
    bad=clock_task("BaseTask", "Delete every alarm.", _TASK.format("")),
    good=clock_task("BaseTask", "Delete every alarm.", _TASK.format(', "passed": not alarms')),
)
def check(task: Task) -> Iterator[Problem]:
    """A check has no `passed`, or gives text for it.

    Nothing compares `expected` with `actual` for you: without `passed` the judge raises. MobileGym
    takes any text for a pass, "false" included.
    """
    for found in checks_of(task):
        match found.entries.get("passed"):
            case None if "error" not in found.entries:
                yield found.problem(f'{found.title} has no "passed"', 'Add "passed": actual == expected.')
            case ast.Constant(value=str()) | ast.JoinedStr() as text:
                message = f'{found.title} has the text {ast.unparse(text)} for "passed"'
                yield found.problem(message, "Write a comparison, which gives True or False.")
