from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.rules.judges._judge import checks_of
from taskkit.lint.tasks.model import Task

_TASK = """
    def check_goals(self, input):
        alarms = input.apps["clock"]["alarms"]
        return [{{{}, "passed": not alarms}}]
"""


@rule(
    "TK408",
    "check-without-evidence",
    "warning",
    Task,
    bad=clock_task("BaseTask", "Delete every alarm.", _TASK.format('"reason": "alarms are left"')),
    good=clock_task(
        "BaseTask", "Delete every alarm.", _TASK.format('"field": "alarms", "expected": [], "actual": alarms')
    ),
)
def check(task: Task) -> Iterator[Problem]:
    """A check does not say what it looked at, or neither what it expected nor what it found.

    Reports are made of `field`, `expected` and `actual`. Without them, nobody can tell why an episode failed.
    """
    for found in checks_of(task):
        lacking = [key for key in ("field", "expected", "actual") if key not in found.entries]
        if "passed" in found.entries and ("field" in lacking or len(lacking) > 1):
            message = f"{found.title} has only {', '.join(found.entries)}: it lacks {', '.join(lacking)}"
            remedy = 'Write {"field": ..., "expected": ..., "actual": ..., "passed": ...}.'
            yield found.problem(message, remedy)
