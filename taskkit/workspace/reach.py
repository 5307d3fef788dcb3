"""The code of the workspace that a task can reach, found by following names and imports.

It errs on the side of too much: a local variable counts as a use of the global of the same name.
"""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from taskkit.workspace.catalog import TaskRef, suite_folder_of
from taskkit.workspace.fingerprint import Contents
from taskkit.workspace.layout import Layout
from taskkit.workspace.statements import Import, Statement, statements_of

# What a checkout's adapter sets tasks up and judges them with.
_CHECKOUT_JUDGES = ("runner.base", "env.base", "env.stopwatch", "task.judge")
_REFLECTION = frozenset({"globals", "eval", "exec"})

_Step = Statement | Path
"""A statement that matters, or a file that is imported."""


@dataclass(frozen=True)
class Reach:
    statements: dict[Path, list[Statement]]
    """By file, in their order. Every file that is imported on the way has an entry."""
    foreign: frozenset[str]
    """The top-level modules that those statements import from elsewhere, the standard library aside."""

    def covers(self, file: Path, line: int) -> bool:
        return any(part.first <= line <= part.last for part in self.statements.get(file, ()))


class CodeMap:
    """Reads each file once, however many tasks reach it."""

    def __init__(self, layout: Layout, contents: Contents) -> None:
        self._layout = layout
        self._statements = cache(lambda file: statements_of(file, contents))
        self._imported = cache(self._find_imported)
        self._by_name = cache(self._index)
        self._next = cache(lambda step: list(self._steps_from(step)))
        modules = [f"bench_env.{name}" for name in _CHECKOUT_JUDGES if layout.is_checkout]
        judges = (step for name in modules for step in self._follow(layout.root, Import(name, 0, None)))
        self._common = self._closure(judges, set())

    def reach_of(self, task: TaskRef) -> Reach:
        packages = (folder / "__init__.py" for folder in (task.file.parent, suite_folder_of(task.file)))
        start: list[_Step] = [task.file, *filter(Path.is_file, packages), *self._named(task.file, task.name)]
        steps = self._closure(start, self._common)
        found: dict[Path, list[Statement]] = {step: [] for step in steps if isinstance(step, Path)}
        for step in steps:
            if isinstance(step, Statement):
                found.setdefault(step.file, []).append(step)
        for statements in found.values():
            statements.sort(key=lambda statement: (statement.first, statement.text))
        foreign = {name for step in steps if isinstance(step, Statement) for name in self._foreign(step)}
        return Reach(found, frozenset(foreign - {"taskkit", *sys.stdlib_module_names}))

    def _foreign(self, statement: Statement) -> Iterator[str]:
        for found in statement.imports:
            if not found.level and not any(self._imported(statement.file, found)):
                yield found.module.partition(".")[0]

    def _closure(self, start: Iterable[_Step], known: set[_Step]) -> set[_Step]:
        seen, waiting = set(known), list(start)
        while waiting:
            if (step := waiting.pop()) not in seen:
                seen.add(step)
                waiting += self._next(step)
        return seen

    def _steps_from(self, step: _Step) -> Iterator[_Step]:
        if isinstance(step, Path):
            yield from self._loading(step)
            return
        if step.uses & _REFLECTION:
            yield from self._statements(step.file)
        for name in step.uses:
            yield from self._named(step.file, name)
        for found in step.imports:
            yield from self._follow(step.file, found)

    def _loading(self, file: Path) -> Iterator[_Step]:
        """What importing a file sets off, whichever of its names is wanted."""
        inside = (folder for folder in file.parents if self._layout.root in folder.parents)
        yield from filter(Path.is_file, (folder / "__init__.py" for folder in inside))
        for statement in self._statements(file):
            if statement.acts or self._may_register(statement):
                yield statement
            for found in statement.imports_on_load:
                yield from filter(None, self._imported(file, found))

    def _may_register(self, statement: Statement) -> bool:
        """A decorator of the workspace may put a function or a plain class in a table."""
        if isinstance(statement.node, ast.ClassDef) and statement.node.bases:
            return False
        return any(
            not origin.imports or any(any(self._imported(origin.file, found)) for found in origin.imports)
            for name in statement.decorators
            for origin in self._named(statement.file, name)
        )

    def _follow(self, file: Path, found: Import) -> Iterator[_Step]:
        module, submodule = self._imported(file, found)
        yield from filter(None, (module, submodule))
        if submodule:
            yield from self._statements(submodule)
        if module and found.name is None:
            yield from self._statements(module)
        elif module and found.name:
            yield from self._named(module, found.name)
            yield from self._named(module, "__getattr__")

    def _named(self, file: Path, name: str, visited: tuple[Path, ...] = ()) -> Iterator[Statement]:
        """The statements that may give `name` its value in `file`."""
        index = self._by_name(file)
        if name != "*":
            yield from index.get(name, ())
        for star in (found for statement in index.get("*", ()) for found in statement.imports):
            module, _ = self._imported(file, star)
            if star.name == "*" and module and module not in visited:
                yield from self._named(module, name, (*visited, file))

    def _index(self, file: Path) -> dict[str, list[Statement]]:
        index: dict[str, list[Statement]] = {}
        for statement in self._statements(file):
            for name in statement.binds:
                index.setdefault(name, []).append(statement)
        return index

    def _find_imported(self, file: Path, found: Import) -> tuple[Path | None, Path | None]:
        """The file of the module, and that of the name if it is a module too. None outside the workspace."""
        if found.level > len(file.parents) or (not found.level and found.module.split(".")[0] == "taskkit"):
            return None, None
        start = file.parents[found.level - 1] if found.level else self._layout.root
        module = start.joinpath(*found.module.split("."))
        return _module_file(module), _module_file(module / found.name) if found.name else None


def _module_file(stem: Path) -> Path | None:
    return next(filter(Path.is_file, (stem / "__init__.py", Path(f"{stem}.py"))), None)
