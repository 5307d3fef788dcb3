"""A task's answer fields, and the answers that they are held against."""

from typing import Any

from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_draws import is_scalar
from taskkit.lint.tasks.state_paths import answer_slots, path_in, written_paths
from taskkit.lint.tasks.values import Value


def fields_of(task: Task) -> list[Value]:
    """The entries of `answer_fields`, as far as they can be read."""
    declared = task.attribute("answer_fields")
    fields = declared.get("fields") if declared and isinstance(declared.data, dict) else declared
    return list(fields.elements()) if fields else []


def is_judged_per_field(task: Task) -> bool:
    """Whether the runner compares each field itself, and not all entries as one text."""
    return task.base != "CriteriaTask" and not task.method("check_goals") and not task.is_opaque


def answered_fields(task: Task) -> list[tuple[Value, Value]]:
    """Each field with its slot of `answer`, if they can be paired."""
    fields, slots = fields_of(task), answer_slots(task)
    if len(fields) != len(slots) or task.method("get_expected_response"):
        return []
    return [pair for pair in zip(fields, slots, strict=True) if isinstance(pair[0].data, dict)]


def possible_answers(task: Task, slot: Value) -> list[Any]:
    """The true answers that the static state shows for a slot. There may be more."""
    if path_in(slot) is None:
        return [slot.data] if is_scalar(slot.data) else []
    path = next((path for path in written_paths(task, "answer") if path.value is slot), None)
    if path is None or path.may_be_set_up:
        return []
    traces = [found for _, found in path.drawn_traces if found.known]
    return [found.values[0] for found in traces if found.values and is_scalar(found.values[0])]
