import ast
from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.rules.judges._judge import Check, always_passing_method, checks_of
from taskkit.lint.tasks.model import Task

_TASK = """
    def check_goals(self, input):
        alarms = input.apps["clock"]["alarms"]
        if not input.apps_init["clock"]["alarms"]:
            {}
        return [{{"field": "alarms", "expected": [], "actual": alarms, "passed": not alarms}}]
"""
_FILLER = 'return [{"field": "skip", "expected": [], "actual": [], "passed": True}]'


@rule(
    "TK403",
    "passed-constant-true",
    "warning",
    Task,
    bad=clock_task("BaseTask", "Delete every alarm.", _TASK.format(_FILLER)),
    good=clock_task("BaseTask", "Delete every alarm.", _TASK.format('raise ValueError("no alarms")')),
)
def check(task: Task) -> Iterator[Problem]:
    """A check passes whatever the agent did.

    A filler pays progress for nothing, and a pass in an `except` branch rewards a broken start state.
    A constant is left alone where a branch is the real test, and the same check fails in another.
    """
    if always_passing_method(task):
        return
    checks = list(checks_of(task))
    for found in checks:
        if found.is_always(True) and (
            _is_in_handler(found) or not any(_fails_instead(found, c) for c in checks)
        ):
            remedy = "Compute `passed` from the state, drop the check, or raise if the start state is broken."
            yield found.problem(f'{found.title} has "passed": True, whatever the agent did', remedy)


def _fails_instead(passing: Check, other: Check) -> bool:
    if other.function is not passing.function or not other.is_always(False):
        return False
    holder = passing.function.parents[passing.node]
    is_alone = not isinstance(holder, ast.List) or len(holder.elts) == 1
    return is_alone or other.name == passing.name


def _is_in_handler(found: Check) -> bool:
    node: ast.AST | None = found.node
    while node is not None and not isinstance(node, ast.ExceptHandler):
        node = found.function.parents.get(node)
    return node is not None
