"""A task's `parameters`, as the sampler would understand them."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from taskkit.lint.tasks.definitions import Function
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.reads import reads_of
from taskkit.lint.tasks.values import Value

TYPES = ("enum", "bool", "int", "float", "string")
DIGITS = re.compile(r"\\{1,2}d\{\d+\}")


@dataclass(frozen=True)
class Parameter:
    name: str
    key: Value
    entry: Value
    group: str | None
    """The entry whose `fields` supply it."""

    def get(self, key: str) -> Value | None:
        """None where the key is missing, or set to None."""
        value = self.entry.get(key)
        return None if value is None or value.data is None else value

    @property
    def is_readable(self) -> bool:
        return isinstance(self.entry.data, dict) and self.entry.complete

    @property
    def type(self) -> str | None:
        """Empty if there is none, and None if it cannot be told."""
        written = self.get("type")
        return "" if written is None else str(written.data).strip().lower() if written.known else None

    @property
    def members(self) -> list[Value]:
        """The names that its `fields` supply."""
        fields = self.get("fields")
        return [name for name in fields.keys or fields.children if name.text] if fields else []

    @property
    def stored_values(self) -> list[Any] | None:
        values = self.get("values")
        return [value.data for value in values.children] if values and values.known else None

    @property
    def is_supplied(self) -> bool:
        """Whether something other than its type draws it."""
        return bool(self.group) or any(map(self.get, ("sampler", "source", "fields", "follows")))

    @property
    def is_fixed(self) -> bool:
        """Whether it certainly keeps its default under every seed."""
        if not self.is_readable or self.is_supplied or self.type in (None, "bool"):
            return False
        needs = {"enum": ["values"], "int": ["min", "max"], "float": ["min", "max"], "string": ["pattern"]}
        return self.type not in needs or not all(map(self.get, needs[self.type]))


def parameters_of(task: Task) -> list[Parameter]:
    declared = task.attribute("parameters")
    entries = [(key, entry) for key, entry in declared.items() if key.text] if declared else []
    groups = {
        member.data: key.data
        for key, entry in entries
        for member in Parameter(key.data, key, entry, None).members
    }
    return [Parameter(key.data, key, entry, groups.get(key.data)) for key, entry in entries]


def readable_parameters(task: Task) -> list[Parameter]:
    return [parameter for parameter in parameters_of(task) if parameter.is_readable]


def parameter_names(task: Task) -> set[str] | None:
    """Every name that has a value once the task is set up. None if there may be others."""
    declared = task.attribute("parameters")
    if declared and not (isinstance(declared.data, dict) and declared.complete):
        return None
    code = reads_of(task, *task.methods.values())
    names = set(code.written)
    for parameter in parameters_of(task):
        fields = parameter.get("fields")
        if not parameter.entry.complete or (fields and not fields.complete):
            return None
        names |= {member.data for member in parameter.members} | {parameter.name}
        if fields and parameter.get("sampler"):
            drawn = _drawn_names(task, parameter)
            if drawn is None:
                return None
            names |= drawn
    return None if code.writes_unknown or task.method("__init__") else names


def sampler_of(task: Task, parameter: Parameter) -> Function | None:
    sampler = parameter.get("sampler")
    found = sampler and (task.method(sampler.text) if sampler.text else sampler.data)
    return found if isinstance(found, Function) else None


def _drawn_names(task: Task, group: Parameter) -> set[str] | None:
    """A group's sampler may return more than its `fields` list: any text in its code may be a key."""
    sampler = sampler_of(task, group)
    if sampler is None:
        return None
    texts = (getattr(node, "value", None) or getattr(node, "arg", None) for node in sampler.nodes)
    return {text for text in texts if isinstance(text, str)}
