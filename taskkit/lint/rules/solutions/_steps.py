"""A task's `optimal_paths`, and the declarations that they are held against."""

from contextlib import suppress

from taskkit.base.errors import TaskkitError
from taskkit.lint.project import Project
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_draws import placeholders
from taskkit.lint.tasks.values import Value
from taskkit.nav.static_walk import AppMap
from taskkit.nav.written_steps import WrittenStep, ids_matching, is_open_ended
from taskkit.phone.steps import parse_step


def solutions_of(task: Task) -> list[tuple[Value, ...]]:
    paths = task.attribute("optimal_paths")
    return [path.elements() for path in paths.elements()] if paths else []


def step_id_of(step: Value) -> Value | None:
    """The id, if it is known text."""
    value = step.get("id") if isinstance(step.data, dict) else step
    return value if value and value.text and value.text.strip() else None


def written_step(step: Value) -> WrittenStep:
    step_id, params = step_id_of(step), step.get("params")
    texts = (
        tuple((key.text, value.text) for key, value in params.items() if key.text and value.text)
        if params
        else ()
    )
    return WrittenStep(step_id.data.strip() if step_id else None, step.line, texts)


def app_map(project: Project, app: str) -> AppMap | None:
    """None for an app with no declaration that can be read."""
    maps = project.shared(_maps)
    if app not in maps:
        maps[app] = None
        with suppress(KeyError, TaskkitError):
            maps[app] = AppMap(project.apps[app].declaration())
    return maps[app]


def _maps(_: Project) -> dict[str, AppMap | None]:
    return {}


def known_ids(task: Task, steps: tuple[Value, ...]) -> set[str] | None:
    """The ids of the task's apps and of those that the steps open. None if some cannot be told."""
    written = list(map(written_step, steps))
    opened = [dict(step.params).get("app", "") for step in written if step.id == "system.open"]
    maps = [app_map(task.project, app) for app in (*(task.apps or ()), *opened)]
    if not task.apps or None in maps:
        return None
    return {step_id for found in maps if found for step_id in found.ids}


def is_undeclared(step_id: str, ids: set[str]) -> bool:
    if step_id in ids or step_id.startswith("system.") or is_open_ended(step_id):
        return False
    return not ids_matching(step_id, ids)


def shape_mistake(step: Value) -> TaskkitError | None:
    """Why the phone would refuse the step, whatever it shows."""
    if not step.known or (step.text and not step.text.startswith("system.") and step.text.strip()):
        return None
    texts = [value.text for value in step.walk() if value.text]
    try:
        parse_step(step.data, {name: f"{{{name}}}" for name in placeholders(*texts)})
    except TaskkitError as error:
        is_about_a_drawn_value = bool(placeholders(*texts)) and "has a bad" in error.message
        return None if is_about_a_drawn_value else error
    return None
