"""Whether a task's criteria hold before the agent does anything."""

from contextlib import suppress

from taskkit.base.errors import TaskkitError
from taskkit.lint.rules.judges._judge import has_answer
from taskkit.lint.rules.solutions._steps import app_map
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_draws import Draw, draws, placeholders
from taskkit.lint.tasks.state_paths import ROUTE, WrittenPath, written_paths
from taskkit.lint.tasks.state_setup import setup_of
from taskkit.lint.tasks.values import Value
from taskkit.sdk.placeholders import fill_value, sole_placeholder
from taskkit.state.values import same


def solved_draws(task: Task) -> tuple[list[Draw], list[Draw]]:
    """The draws in which every criterion certainly holds at the start, and all draws."""
    criteria, paths = task.attribute("criteria"), written_paths(task, "criteria")
    if not (criteria and criteria.known and criteria.keys) or task.base != "CriteriaTask":
        return [], []
    route = criteria.get(ROUTE)
    if has_answer(task) or task.attribute("check_goals") or (route and not _starts_on(task, route)):
        return [], []
    if any(path.may_be_set_up or _is_inverted(path) for path in paths):
        return [], []
    every = draws(task, placeholders(*(value.text for value in criteria.walk() if value.text))) or []
    return [draw for draw in every if all(_holds(path, draw) for path in paths)], every


def has_opposite(path: WrittenPath) -> bool:
    """Whether the goal is a boolean, or one of a parameter's values."""
    goal, parameters = path.goal.data if path.goal else None, path.task.attribute("parameters")
    entry = parameters.get(sole_placeholder(goal)) if parameters else None
    if entry is None or not isinstance(entry.data, dict):
        return isinstance(goal, bool)
    return bool(
        entry.get("values") or entry.data.get("type") == "bool" or isinstance(entry.data.get("default"), bool)
    )


def _starts_on(task: Task, route: Value) -> bool:
    found = app_map(task.project, task.app) if task.app and len(task.apps or ()) == 1 else None
    if found is None or setup_of(task).is_opaque:
        return False
    return any(value.data == found.graph.entry for value in route.elements() or [route])


def _is_inverted(path: WrittenPath) -> bool:
    if not setup_of(path.task).inverts:
        return False
    if path.task.spec:
        return True
    is_misplaced = path.task.library == "bench_env" and path.text.startswith(("apps.", "os."))
    return "[" not in path.text and not is_misplaced and has_opposite(path)


def _holds(path: WrittenPath, draw: Draw) -> bool:
    """An item that is missing at the start is not known to be absent: that is a dangling entity."""
    found = path.trace_with(draw)
    if path.goal is None or not found.known or not found.values:
        return False
    with suppress(TaskkitError, ValueError):
        return same(found.values[0], fill_value(path.goal.data, draw))
    return False
