"""The values that a task's parameters can be drawn with, where the files tell them all."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice, product
from typing import Any

from taskkit.base.errors import TaskkitError
from taskkit.base.templates import placeholders_in
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.reads import reads_of
from taskkit.lint.tasks.state_data import StaticState
from taskkit.lint.tasks.state_setup import setup_of
from taskkit.lint.tasks.state_trace import trace
from taskkit.lint.tasks.values import Value
from taskkit.state.paths import Key, parse

Draw = dict[str, Any]

MAX_DRAWS = 500
"""Parameters with more combinations than this are unknown."""

_NEEDS_CODE = ("sampler", "only", "without", "having", "follows")


def placeholders(*texts: object) -> list[str]:
    return [name for text in texts for name in placeholders_in(str(text))]


def is_scalar(value: object) -> bool:
    return isinstance(value, str | int | float)


def draws(task: Task, names: Iterable[str]) -> list[Draw] | None:
    """Each combination of values for these parameters. None if one of them cannot be told."""
    wanted = set(names)
    if not wanted:
        return [{}]
    parameters = task.attribute("parameters")
    if parameters is None or not parameters.complete or _may_be_rewritten(task, wanted):
        return None
    deciding: dict[str, tuple[str, Value]] = {}
    for key, entry in parameters.items():
        members = entry.get("fields")
        if not isinstance(entry.data, dict) or not entry.complete or (members and not members.complete):
            return None
        if members and entry.get("sampler"):
            return None  # it may return any parameter, whatever `fields` lists
        for name in [member.data for member in members.keys] if members else [key.data]:
            if name not in deciding or members or _varies(entry):
                deciding[name] = (key.data, entry)
    if not wanted <= deciding.keys():
        return None
    pools = [
        pool(task, name, entry) for name, entry in dict(deciding[name] for name in sorted(wanted)).items()
    ]
    if not all(pools):
        return None
    combinations = list(islice(product(*filter(None, pools)), MAX_DRAWS + 1))
    found = [{name: part[name] for part in parts for name in wanted & part.keys()} for parts in combinations]
    is_plain = all(is_scalar(value) for draw in found for value in draw.values())
    return found if is_plain and len(found) <= MAX_DRAWS else None


def pool(task: Task, name: str, entry: Value) -> list[Draw] | None:
    """What one entry of `parameters` chooses from."""
    spec = entry.data
    if any(spec.get(key) for key in _NEEDS_CODE):
        return None
    if "source" in spec:
        items = _source_items(task, spec["source"])
        if not isinstance(members := spec.get("fields"), dict):
            return [{name: item} for item in items]
        records = [item for item in items if isinstance(item, dict)]
        return [{member: record.get(key) for member, key in members.items()} for record in records]
    declared = entry.get("values")
    if declared and not declared.known:
        return None
    values = [value.data for value in declared.children] if declared else []
    match spec:
        case {"type": "enum"}:
            pass
        case {"type": "bool"}:
            values = values or [True, False]
        case {"type": "int", "min": int(low), "max": int(high)}:
            values = list(range(low, high + 1)[: MAX_DRAWS + 1])
        case {"default": default} if not _varies(entry):
            values = [default]
        case _:
            return None
    return [{name: value} for value in values]


def _varies(entry: Value) -> bool:
    drawn = ("source", "values", "min", "max", "pattern", *_NEEDS_CODE)
    return entry.data.get("type") == "bool" or any(key in entry.data for key in drawn)


def _source_items(task: Task, source: object) -> list[Any]:
    try:
        segments = parse(source) if isinstance(source, str) else ()
    except TaskkitError:
        return []
    keys = [segment.name for segment in segments if isinstance(segment, Key)]
    if not keys or (task.method("_prepare") and setup_of(task).may_write(keys[-1])):
        return []
    found = trace(task.project.shared(StaticState), segments)
    values = found.values if found.known else []
    items = [item for value in values for item in (value if isinstance(value, list) else [value])]
    return [item for item in items if item is not None]


def _may_be_rewritten(task: Task, names: set[str]) -> bool:
    hooks = [
        hook for name in ("__init__", "setup", "_prepare", "_post_sample") if (hook := task.method(name))
    ]
    reads = reads_of(task, *hooks)
    return task.is_opaque or reads.writes_unknown or not reads.written.isdisjoint(names)
