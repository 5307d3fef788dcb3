from collections.abc import Iterator
from contextlib import suppress

from taskkit.base.errors import TaskkitError, nearest
from taskkit.lint.rule import Problem, rule
from taskkit.lint.rules.judges._examples import clock_task
from taskkit.lint.rules.judges._judge import defers_to_library
from taskkit.lint.rules.solutions._steps import app_map
from taskkit.lint.tasks.definitions import Function
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_draws import draws, placeholders
from taskkit.lint.tasks.state_paths import ROUTE, problem_at
from taskkit.nav.routes import path_values
from taskkit.sdk.placeholders import fill_text


@rule(
    "TK433",
    "undeclared-route",
    "error",
    Task,
    bad=clock_task("CriteriaTask", "Open the settings.", 'criteria = {"route": "/setting"}'),
    good=clock_task("CriteriaTask", "Open the settings.", 'criteria = {"route": "/settings"}'),
)
def check(task: Task) -> Iterator[Problem]:
    """The `route` criterion is no route of the task's apps.

    It is compared with the path of the last page as plain text, so the goal can never be met.
    """
    criteria = task.attribute("criteria")
    goal = criteria.get(ROUTE) if criteria and task.base == "CriteriaTask" else None
    if goal is None or not defers_to_library(task):
        return
    if isinstance(goal.data, Function):
        message = "the route criterion is a function, which is never called"
        yield problem_at(task, "criteria", goal, ROUTE, message, "Write the path, or a list of paths.")
    maps = [app_map(task.project, app) for app in task.apps or ()]
    if not maps or None in maps:
        return
    routes = {node.route_path for found in maps if found for node in found.graph.nodes if not node.missing}
    for value in goal.elements() or [goal]:
        for route in _spellings(task, value.text) if value.text else ():
            path = route.partition("?")[0]
            if (
                "/:" in path
                or not path.startswith("/")
                or all(path_values(known, path) is None for known in routes)
            ):
                message = f"the route {route!r} is no page of {' or '.join(task.apps or ())}"
                remedy = (
                    f"Nearest: {', '.join(nearest(path, routes, 3))}. Write a value in place of each :name."
                )
                yield problem_at(task, "criteria", value, route, message, remedy)
                break


def _spellings(task: Task, route: str) -> list[str]:
    with suppress(TaskkitError, ValueError):
        return [fill_text(route, draw) for draw in draws(task, placeholders(route)) or ()]
    return []
