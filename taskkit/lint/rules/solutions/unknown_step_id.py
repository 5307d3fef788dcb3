from collections.abc import Iterator
from contextlib import suppress

from taskkit.base.errors import TaskkitError, nearest
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.rules.solutions._steps import is_undeclared, known_ids, solutions_of, step_id_of
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_draws import draws, placeholders
from taskkit.lint.tasks.state_paths import problem_at
from taskkit.sdk.placeholders import fill_text

_TASK = """
    criteria = {{"settings.risingVolume": True}}
    optimal_paths = [["tab.settings", "settings.{}.toggle"]]
"""


@rule(
    "TK501",
    "unknown-step-id",
    "error",
    Task,
    bad=clock_task("CriteriaTask", "Turn on rising volume.", _TASK.format("volume")),
    good=clock_task("CriteriaTask", "Turn on rising volume.", _TASK.format("risingVolume")),
)
def check(task: Task) -> Iterator[Problem]:
    """A step of a solution is neither a transition nor an action of the task's apps.

    The solution cannot be replayed. Usually the control was renamed after the task was written.
    """
    reported = set()
    for steps in solutions_of(task):
        ids = known_ids(task, steps) if steps else None
        for value in map(step_id_of, steps):
            task.project.counts["solution steps"] += 1
            if ids is None or value is None:
                task.project.unknown["solution steps"] += 1
            elif (wrong := _undeclared(task, value.data.strip(), ids)) and (
                wrong,
                value.line,
            ) not in reported:
                reported.add((wrong, value.line))
                origin = "" if wrong == value.data.strip() else f" (from {value.data!r})"
                message = f"{wrong!r}{origin} is no transition or action of {' or '.join(task.apps or ())}"
                remedy = f"Nearest: {', '.join(nearest(wrong, ids, 3)) or 'none'}."
                yield problem_at(task, "optimal_paths", value, wrong, message, remedy)


def _undeclared(task: Task, step_id: str, ids: set[str]) -> str | None:
    """The id itself, or what a draw of its parameters makes of it."""
    if is_undeclared(step_id, ids):
        return step_id
    with suppress(TaskkitError, ValueError):
        filled = (fill_text(step_id, draw) for draw in draws(task, placeholders(step_id)) or ())
        return next((candidate for candidate in filled if is_undeclared(candidate, ids)), None)
    return None
