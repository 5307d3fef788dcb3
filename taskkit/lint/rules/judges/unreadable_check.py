import ast
from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.rules.judges._judge import checks_of, is_constant
from taskkit.lint.tasks.model import Task

_TASK = """
    def check_goals(self, input):
        alarms = input.apps["clock"]["alarms"]
        return [{{"field": "alarms", {}, "passed": not alarms}}]
"""


@rule(
    "TK413",
    "unreadable-check",
    "convention",
    Task,
    bad=clock_task("BaseTask", "Delete every alarm.", _TASK.format('"expected": True, "actual": None')),
    good=clock_task("BaseTask", "Delete every alarm.", _TASK.format('"expected": [], "actual": alarms')),
)
def check(task: Task) -> Iterator[Problem]:
    """A check expects a bare `True`, and reports a constant or its own verdict as what it found.

    A failed episode then shows nothing of the state that was judged.
    """
    for found in checks_of(task):
        actual, passed = found.entries.get("actual"), found.entries.get("passed")
        if (
            actual
            and passed
            and is_constant(found.entries.get("expected"), True)
            and (isinstance(actual, ast.Constant) or ast.dump(actual) == ast.dump(passed))
        ):
            message = f"{found.title} reports expected=True and actual={ast.unparse(actual)}"
            yield found.problem(message, "Report the value that was wanted, and the one in the state.")
