"""The state paths that a task writes down, each read from the top of the state."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from taskkit.base.errors import TaskkitError
from taskkit.lint.project import Project
from taskkit.lint.rule import Problem
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.state_data import StaticState
from taskkit.lint.tasks.state_draws import Draw, draws, placeholders
from taskkit.lint.tasks.state_setup import setup_of
from taskkit.lint.tasks.state_trace import Trace, trace
from taskkit.lint.tasks.values import Value
from taskkit.sdk import roots
from taskkit.sdk.placeholders import fill_path
from taskkit.state.paths import Key, Segment, parse

Attribute = Literal["parameters", "criteria", "answer", "expected_changes", "always_ignore"]

ROUTE = "route"
_ANSWER_PATH = re.compile(r"\.(?![0-9]+\Z)|[A-Za-z_][\w-]*:\.")


@dataclass
class WrittenPath:
    task: Task
    attribute: Attribute
    value: Value
    goal: Value | None = None
    """What a criterion expects."""

    @property
    def text(self) -> str:
        return str(self.value.data)

    @cached_property
    def segments(self) -> tuple[Segment, ...]:
        """Empty if the path cannot be read, or its root cannot be told."""
        return self._rooted(self.text)

    @property
    def keys(self) -> list[str]:
        return [segment.name for segment in self.segments if isinstance(segment, Key)]

    @cached_property
    def trace(self) -> Trace:
        return trace(self.task.project.shared(StaticState), self.segments)

    def trace_with(self, draw: Draw) -> Trace:
        with suppress(TaskkitError, ValueError):
            return trace(self.task.project.shared(StaticState), self._rooted(fill_path(self.text, draw)))
        return Trace(known=False)

    @cached_property
    def drawn_traces(self) -> list[tuple[Draw, Trace]]:
        """A trace for each draw of its placeholders, if those are known."""
        return [(draw, self.trace_with(draw)) for draw in draws(self.task, placeholders(self.text)) or ()]

    @property
    def may_be_set_up(self) -> bool:
        """Whether a hook may change what the path leads to."""
        setup = setup_of(self.task)
        below_app = self.keys[2 if self.keys[:1] == ["apps"] else 1 :]
        return setup.is_opaque or any(map(setup.may_write, below_app))

    def problem(self, message: str, remedy: str, key: str | None = None) -> Problem:
        return problem_at(self.task, self.attribute, self.value, key or self.text, message, remedy)

    def _rooted(self, text: str) -> tuple[Segment, ...]:
        apps = self.task.apps
        with suppress(TaskkitError):
            if self.attribute in ("parameters", "always_ignore"):
                return parse(text)
            if apps is None:
                return parse(text) if text.startswith(("apps.", "os.")) else ()
            if self.attribute == "answer":
                return parse(roots.in_app(text, apps))
            root = roots.of_criterion if self.attribute == "criteria" else roots.of_expected_change
            return parse(root(text, apps))
        return ()


def problem_at(task: Task, attribute: str, value: Value, key: str, message: str, remedy: str) -> Problem:
    """A problem at a value, or at the task's attribute if the value comes from another file."""
    if value.file == task.file:
        return value.problem(key, message, remedy)
    origin = f"{task.project.layout.relative(value.file)}:{value.line}"
    return Problem(key, f"{message} (it comes from {origin})", remedy, line_of(task, attribute))


def line_of(task: Task, attribute: str) -> int:
    """Where the task itself sets an attribute or defines a method, else its first line."""
    if task.definition and (bindings := task.definition.bindings.get(attribute)):
        return bindings[-1].statement.lineno
    key = task.spec.key(attribute) if task.spec else None
    return key.line if key else task.line


def written_paths(task: Task, *attributes: Attribute) -> list[WrittenPath]:
    """The paths in these attributes, or in all."""
    known = task.project.shared(_paths_by_task)
    if task not in known:
        known[task] = list(_read(task))
    return [path for path in known[task] if not attributes or path.attribute in attributes]


def answer_slots(task: Task) -> list[Value]:
    """The values of `answer`, one for each field. None are given if `get_answer` takes its place."""
    answer = task.attribute("answer")
    if answer is None or answer.data is None or task.method("get_answer") or task.base == "BaseTask":
        return []
    return list(answer.children) if isinstance(answer.data, dict) else [answer]


def path_in(slot: Value) -> Value | None:
    """The path that a slot of `answer` reads, alone or paired with a function."""
    path = slot.children[0] if isinstance(slot.data, tuple) and len(slot.children) == 2 else slot
    return path if path.text and _ANSWER_PATH.match(path.text) else None


def _paths_by_task(_: Project) -> dict[Task, list[WrittenPath]]:
    return {}


def _read(task: Task) -> Iterator[WrittenPath]:
    def items(name: str) -> list[tuple[Value, Value]]:
        return value.items() if (value := task.attribute(name)) else []

    for _, entry in items("parameters"):
        if (source := entry.get("source")) and source.text and not entry.get("sampler"):
            yield WrittenPath(task, "parameters", source)
    for key, goal in items("criteria") if task.base == "CriteriaTask" else ():
        if key.text and key.text != ROUTE:
            yield WrittenPath(task, "criteria", key, goal)
    for goals in filter(None, map(task.attribute, ("contains", "creates") if task.spec else ())):
        for goal in goals.elements():
            if (listed := goal.get("path")) and listed.text:
                yield WrittenPath(task, "criteria", listed)
    for path in filter(None, map(path_in, answer_slots(task))):
        yield WrittenPath(task, "answer", path)
    for name in ("expected_changes", "always_ignore"):
        for entry in value.elements() if (value := task.attribute(name)) else ():
            if entry.text:
                yield WrittenPath(task, name, entry)
