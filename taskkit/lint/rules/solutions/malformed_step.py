from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.rules.solutions._steps import shape_mistake, solutions_of, written_step
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_draws import is_scalar
from taskkit.lint.tasks.state_paths import problem_at

_TASK = """
    criteria = {{"route": "/alarm/a1"}}
    optimal_paths = [[{{"id": "alarm.open", {}}}]]
"""


@rule(
    "TK503",
    "malformed-step",
    "error",
    Task,
    bad=clock_task("CriteriaTask", "Open my first alarm.", _TASK.format('"alarmId": "a1"')),
    good=clock_task("CriteriaTask", "Open my first alarm.", _TASK.format('"params": {"alarmId": "a1"}')),
)
def check(task: Task) -> Iterator[Problem]:
    """`optimal_paths` is not a list of lists of steps, or a step is badly written.

    A step is an id, or `{"id": ..., "params": {...}}`. Anything else cannot be replayed.
    """
    paths = task.attribute("optimal_paths")
    if paths is None or paths.data is None:
        return
    for value in () if task.spec else (paths, *paths.elements()):
        if is_scalar(value.data) or isinstance(value.data, dict):
            message = f"optimal_paths has {value.data!r} where a list belongs"
            remedy = 'Write a list of solutions, each a list of steps: [["first.step", "second.step"]].'
            yield problem_at(task, "optimal_paths", value, "optimal_paths", message, remedy)
            return
    for step in (step for steps in solutions_of(task) for step in steps):
        if error := shape_mistake(step):
            key = written_step(step).id or "optimal_paths"
            yield problem_at(task, "optimal_paths", step, key, error.message, error.remedy or "")
