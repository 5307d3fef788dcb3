from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.rules.judges._judge import always_passing_method, has_branches, is_constant, returned
from taskkit.lint.tasks.definitions import Function
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_paths import written_paths

_TASK = """
    def is_successful(self, input):
        return {}
"""


@rule(
    "TK404",
    "judge-always-passes",
    "error",
    Task,
    bad=clock_task("BaseTask", "Delete every alarm.", _TASK.format("True")),
    good=clock_task("BaseTask", "Delete every alarm.", _TASK.format('not input.apps["clock"]["alarms"]')),
)
def check(task: Task) -> Iterator[Problem]:
    """A judge, or the predicate of a criterion, is a stub that returns true.

    An agent that does nothing is rewarded.
    """
    if method := always_passing_method(task):
        remedy = "Compare the final state with the goal. Until then, raise NotImplementedError."
        line = returned(method)[0]
        yield method.problem(line, method.name, f"{method.name} passes whatever the agent did", remedy)
    for path in written_paths(task, "criteria"):
        predicate = path.goal.data if path.goal else None
        if (
            isinstance(predicate, Function)
            and not has_branches(predicate)
            and (any(is_constant(result, True) for result in returned(predicate)))
        ):
            remedy = "Test the value. If it only may change, list the path in expected_changes."
            yield path.problem(f"the predicate of {path.text!r} is always True", remedy)
