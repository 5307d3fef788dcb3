from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.lint.laxness import SEEKS_A_SUBSTRING, is_strict, seeks_a_substring
from taskkit.lint.project import Project
from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task
from taskkit.workspace.imported_code import ImportMap

_TASK = """
    objective = "query"

    def check_goals(self, input):
        passed = self.has(input.answer, "10")
        return [{"field": "answer", "expected": "10", "actual": input.answer, "passed": passed}]

    def has(self, text, value):
        return TEST
"""


@rule(
    "TK415",
    "lax-helper",
    "warning",
    Task,
    bad=task_example(_TASK.replace("TEST", "value in text")),
    good=task_example(_TASK.replace("TEST", "value == text.strip()")),
)
def check(task: Task) -> Iterator[Problem]:
    """A judge calls a helper that only seeks the right value in the agent's text.

    "A or B" then passes if either is right, and 1168 passes for 168. `taskkit fix` can mend the helper or the
    judge.
    """
    judges = [node for node in task.node.body if isinstance(node, ast.FunctionDef)] if task.node else []
    for judge in (
        each for each in judges if each.name in ("check_goals", "is_successful") and not is_strict(each)
    ):
        helpers = task.project.shared(_Helpers)
        calls = (each for each in ast.walk(judge) if isinstance(each, ast.Call))
        named = {getattr(each.func, "attr", None) or getattr(each.func, "id", ""): each for each in calls}
        for name, call in sorted(named.items()):
            if place := helpers.place_if_lax(name, task.file):
                remedy = "Use `mentions`, or run `taskkit fix` on the task."
                yield Problem(name, f"{name} in {place} is lax: {SEEKS_A_SUBSTRING}", remedy, call.lineno)


class _Helpers:
    def __init__(self, project: Project) -> None:
        self._project, self._imports = project, ImportMap(project.layout, project.parse_python)
        self._known_to, self._in_file = cache(self._read_imported), cache(self._read)
        self._is_lax = cache(seeks_a_substring)

    def place_if_lax(self, name: str, importer: Path) -> str | None:
        """None if a sound helper has the name too."""
        found = self._known_to(importer).get(name)
        if not found or not all(self._is_lax(function) for _, function in found):
            return None
        file, function = found[-1]
        return f"{self._project.layout.relative(file)}:{function.lineno}"

    def _read_imported(self, importer: Path) -> dict[str, list[tuple[Path, ast.FunctionDef]]]:
        by_name = defaultdict(list)
        for file in sorted(self._imports.files_with(importer)):
            for function in self._in_file(file):
                by_name[function.name].append((file, function))
        return by_name

    def _read(self, file: Path) -> list[ast.FunctionDef]:
        try:
            body = self._project.parse_python(file).body
        except TaskkitError:  # another rule reports it
            return []
        nodes = (own for each in body for own in (each, *getattr(each, "body", ())))
        return [each for each in nodes if isinstance(each, ast.FunctionDef)]
