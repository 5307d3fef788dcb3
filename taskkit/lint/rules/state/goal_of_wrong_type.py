from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_draws import draws, is_scalar
from taskkit.lint.tasks.state_paths import written_paths
from taskkit.sdk.placeholders import sole_placeholder

_ASK = "Set the snooze to 5 minutes."


@rule(
    "TK436",
    "goal-of-wrong-type",
    "warning",
    Task,
    bad=clock_task("CriteriaTask", _ASK, 'criteria = {"settings.snoozeMinutes": "5"}'),
    good=clock_task("CriteriaTask", _ASK, 'criteria = {"settings.snoozeMinutes": 5}'),
)
def check(task: Task) -> Iterator[Problem]:
    """A criterion expects text where the state holds a number or a boolean, or the other way round.

    Values are compared as they are, so `"5"` never equals `5`, nor `"on"` `True`.
    """
    for path in written_paths(task, "criteria"):
        held = [value for value in path.trace.values if value is not None]
        if path.goal is None or not is_scalar(path.goal.data) or not held or not all(map(is_scalar, held)):
            continue
        name = sole_placeholder(path.goal.data)
        goals = [draw[name] for draw in draws(task, [name]) or ()] if name else [path.goal.data]
        if (
            len({isinstance(value, str) for value in held}) == 1
            and goals
            and (all(isinstance(goal, str) != isinstance(held[0], str) for goal in goals))
        ):
            message = f"{path.text!r} expects {goals[0]!r}, but the state holds values such as {held[0]!r}"
            yield path.problem(message, "Write the value as the app stores it.")
