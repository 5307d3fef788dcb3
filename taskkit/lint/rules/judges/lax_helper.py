from __future__ import annotations

import ast
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.lint.laxness import SEEKS_A_SUBSTRING, is_strict, seeks_a_substring
from taskkit.lint.project import Project
from taskkit.lint.rule import Problem, rule
from taskkit.lint.tasks.examples import task_example
from taskkit.lint.tasks.model import Task
from taskkit.source.python import parse_python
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
        lax = task.project.shared(_LaxHelpers).known_to(task.file)
        calls = (each for each in ast.walk(judge) if isinstance(each, ast.Call))
        named = {getattr(each.func, "attr", None) or getattr(each.func, "id", ""): each for each in calls}
        for name in sorted(named.keys() & lax.keys()):
            remedy = "Use `mentions`, or run `taskkit fix` on the task."
            yield Problem(
                name, f"{name} in {lax[name]} is lax: {SEEKS_A_SUBSTRING}", remedy, named[name].lineno
            )


class _LaxHelpers:
    def __init__(self, project: Project) -> None:
        self._layout, self._imports = project.layout, ImportMap(project.layout)
        self.known_to = cache(self._known_to)
        self._functions = cache(self._in_file)

    def _known_to(self, file: Path) -> dict[str, str]:
        """The place of each, by its name. A name that a sound helper has too is left out."""
        found = [
            each for own in sorted(self._imports.imported_with(file).files) for each in self._functions(own)
        ]
        sound = {name for name, _, is_lax in found if not is_lax}
        return {name: place for name, place, _ in found if name not in sound}

    def _in_file(self, file: Path) -> list[tuple[str, str, bool]]:
        try:
            nodes = [own for each in parse_python(file).body for own in (each, *getattr(each, "body", ()))]
        except TaskkitError:  # another rule reports it
            return []
        functions = (each for each in nodes if isinstance(each, ast.FunctionDef))
        return [
            (own.name, f"{self._layout.relative(file)}:{own.lineno}", seeks_a_substring(own))
            for own in functions
        ]
