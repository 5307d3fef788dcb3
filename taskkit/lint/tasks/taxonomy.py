"""The words that a task may describe itself with, and the steps that each level allows."""

from __future__ import annotations

from collections.abc import Iterator

from taskkit.base.errors import nearest
from taskkit.base.levels import BUDGETS
from taskkit.lint.rule import Problem
from taskkit.lint.tasks.model import Task
from taskkit.lint.tasks.values import Value

CHOICES = {
    "scope": ("S1", "S2", "S3"),
    "objective": ("operate", "query", "hybrid"),
    "composition": ("atomic", "sequential", "transfer", "deep_dive"),
    "difficulty": tuple(BUDGETS),
    "capabilities": (
        "nav", "settings", "search", "create", "edit", "delete", "social", "extract", "handoff", "finance",
        "reasoning", "explore", "image",
    ),
}  # fmt: skip


def unknown_choice(attribute: str, value: Value | None) -> Iterator[Problem]:
    choices = CHOICES[attribute]
    if value and value.known and value.data not in choices:
        written = str(value.data)
        ranked = dict.fromkeys([*nearest(written, choices, 1), *choices])
        yield value.problem(
            written, f"{value.data!r} is not a value of `{attribute}`", f"Write one of: {', '.join(ranked)}."
        )


def shortest_solution(task: Task) -> Value | None:
    """The shortest of `optimal_paths`, if the length of each is known."""
    paths = task.attribute("optimal_paths")
    if not (paths and paths.complete and all(path.complete for path in paths.elements())):
        return None
    solutions = [path for path in paths.elements() if path.elements()]
    return min(solutions, key=lambda path: len(path.children), default=None)
