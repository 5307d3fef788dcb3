"""Which task covers an action."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from taskkit.nav.written_steps import ids_matching, is_open_ended
from taskkit.workspace.catalog import TaskRef


def task_covering(tasks: Iterable[TaskRef], action_ids: Iterable[str]) -> TaskRef | None:
    """The first task whose solution takes one of the actions. A placeholder in a step matches any text."""
    wanted = list(action_ids)
    return next((task for task in tasks if _takes_any(task, wanted)), None)


def _takes_any(task: TaskRef, action_ids: Collection[str]) -> bool:
    return any(ids_matching(step, action_ids) for step in task.step_ids if not is_open_ended(step))
