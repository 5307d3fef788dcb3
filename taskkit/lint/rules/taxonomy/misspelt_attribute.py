from __future__ import annotations

import ast
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache

from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task

_READ_BY_THE_LIBRARY = (
    "always_ignore", "answer", "answer_fields", "answer_hint", "apps", "capabilities", "check_goals",
    "composition", "criteria", "difficulty", "expected_changes", "get_answer", "get_expected_changes",
    "get_expected_response", "is_successful", "max_steps", "note", "objective", "optimal_paths", "parameters",
    "sample_max", "scope", "solution", "teardown", "templates", "waivers", "_post_sample", "_prepare",
)  # fmt: skip
_LIKENESS = 0.85


@rule(
    "TK340",
    "misspelt-attribute",
    "error",
    Task,
    bad=task_example('optimal_path = [["tab.alarms"]]'),
    good=task_example('optimal_paths = [["tab.alarms"]]'),
)
def check(task: Task) -> Iterator[Problem]:
    """An attribute or a method whose name is nearly one that the library reads.

    The library silently takes its default instead: a task with `optimal_path` has no solution. A name that
    the task's own code uses is left alone.
    """
    names = {name: cls for cls in reversed(task.classes) for name in cls.bindings}
    for name, cls in names.items():
        meant = _likest(name)
        if meant and meant[0] not in names and not task.is_opaque and not _is_used(task, name):
            line = next((each.lineno for each in cls.node.body if name in _names_set(each)), cls.node.lineno)
            message = f"nothing reads `{name}`"
            yield Problem(name, message, f"Write `{meant[0]}`.", line, file=cls.module.file)


@cache
def _likest(name: str) -> list[str]:
    return get_close_matches(name.lower(), _READ_BY_THE_LIBRARY, 1, _LIKENESS)


def _is_used(task: Task, name: str) -> bool:
    for node in (node for cls in task.classes for node in ast.walk(cls.module.tree)):
        match node:
            case ast.Attribute(attr=used) | ast.Name(id=used, ctx=ast.Load()) if used == name:
                return True
            case ast.Dict(values=given) | ast.Call(args=given) if name in map(_text, given):
                return True  # as a sampler, or through getattr
    return False


def _text(node: ast.expr) -> object:
    return node.value if isinstance(node, ast.Constant) else None


def _names_set(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef):
        return {statement.name}
    return {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
