from collections.abc import Iterator

from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.rules.solutions._steps import (
    app_map,
    is_undeclared,
    known_ids,
    shape_mistake,
    solutions_of,
    written_step,
)
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_paths import problem_at
from taskkit.nav.static_walk import walk
from taskkit.nav.written_steps import ids_matching

_TASK = """
    criteria = {{"settings.risingVolume": True}}
    optimal_paths = [[{}"settings.risingVolume.toggle"]]
"""


@rule(
    "TK502",
    "unwalkable-solution",
    "error",
    Task,
    bad=clock_task("CriteriaTask", "Turn on rising volume.", _TASK.format("")),
    good=clock_task("CriteriaTask", "Turn on rising volume.", _TASK.format('"tab.settings", ')),
)
def check(task: Task) -> Iterator[Problem]:
    """A step of a solution cannot be taken from where the steps before it lead.

    The walk starts at the app's entry, and follows Back and switches between apps. A step is reported only
    if it is offered on none of the screens that the phone may be on.
    """
    for steps in filter(None, solutions_of(task)):
        ids = known_ids(task, steps)
        if ids is None:
            continue
        written = list(map(written_step, steps))
        blocked = walk(written, task.apps or (), lambda app: app_map(task.project, app)).blocked
        if blocked is None or any(map(shape_mistake, steps[: blocked.index + 1])):
            continue
        step_id = written[blocked.index].id or ""
        if not is_undeclared(step_id, ids):
            message = f"step {blocked.index + 1}, {step_id!r}, cannot be taken: {blocked.reason}"
            yield problem_at(
                task, "optimal_paths", steps[blocked.index], step_id, message, _remedy(task, step_id)
            )


def _remedy(task: Task, step_id: str) -> str:
    for app in task.apps or ():
        if (found := app_map(task.project, app)) and (ids := ids_matching(step_id, sorted(found.ids))):
            screens = [node.id for node, action in found.graph.actions() if action.id in ids]
            screens += [edge.source for edge in found.graph.edges if edge.id in ids]
            if screens:
                return f"Add the steps that lead to {screens[0]} in {app}, where it is offered."
    return "Add the steps that lead to its screen, or correct the declaration."
