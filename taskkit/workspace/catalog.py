"""The tasks of a workspace, found without running their code."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.base.files import read_text
from taskkit.source.python import (
    base_names,
    class_attribute,
    import_start,
    module_file,
    parse_python,
    strings_in,
)
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.layout import Layout
from taskkit.workspace.solutions import Solution, SolutionReader, constants_of, member

BUILDS_CLASSES = "this file builds classes by calls, which cannot be read without running it"

_TASK_BASES = frozenset({"BaseTask", "CriteriaTask", "AnswerTask"})
_MAY_BUILD = re.compile(r"\btype\([^()]*[,(]|new_class|globals\(\)|type\(\w+\)\(")


@dataclass(frozen=True)
class TaskRef:
    """A task class, with what its source states in plain literals."""

    suite: str
    name: str
    file: Path
    line: int = 1
    apps: tuple[str, ...] = ()
    templates: tuple[str, ...] = ()
    step_ids: frozenset[str] = frozenset()
    judged_paths: frozenset[str] = frozenset()
    problem: str | None = None
    """Why the task cannot be loaded. A file that cannot be parsed is one entry, named after it."""
    solutions: tuple[Solution, ...] = ()
    """Its `optimal_paths`. A `solution` method is one more, of a single computed step."""

    @property
    def id(self) -> str:
        return f"{self.suite}.{self.name}"


@dataclass(frozen=True)
class Misplaced:
    """A task class in a file that is not searched for tasks."""

    name: str
    file: Path
    line: int
    remedy: str

    @property
    def problem(self) -> str:
        return f"the task {self.name} is never loaded from this file"


def suite_folder_of(file: Path) -> Path:
    return file.parent.parent if file.parent.name == "defs" else file.parent


class Catalog:
    def __init__(self, layout: Layout, parse: Callable[[Path], ast.Module] = parse_python) -> None:
        self._layout = layout
        self._module = cache(parse)
        self._constants: dict[Path, dict[str, ast.expr]] = {}

    def tasks(self) -> list[TaskRef]:
        """Every task of every suite, in the order of their ids."""
        found: dict[str, TaskRef] = {}
        for task in (task for file in self._task_files() for task in self.tasks_in(file)):
            if twin := found.get(task.id):
                place = self._layout.relative(twin.file)
                problem = f"{task.id} is also defined in {place}. Rename one of the two."
                task = TaskRef(task.suite, task.name, task.file, task.line, problem=problem)
            found[task.id] = task
        return [found[task_id] for task_id in sorted(found)]

    def tasks_in(self, file: Path) -> list[TaskRef]:
        suite = suite_folder_of(file).name
        try:
            module = self._module(file)
        except TaskkitError as error:
            error.file = self._layout.relative(file)
            return [TaskRef(suite, file.stem, file, error.line or 1, problem=str(error))]
        classes = {node.name: node for node in module.body if isinstance(node, ast.ClassDef)}
        return [
            self._describe(suite, file, node)
            for name, node in classes.items()
            if not name.startswith("_") and self._is_task(file, name)
        ]

    def builders(self) -> list[Path]:
        """The files that may make task classes by calls, which only running them would show."""
        return [file for file in self._task_files() if self._builds_classes(file)]

    def _builds_classes(self, file: Path, *, follow: bool = True) -> bool:
        try:
            source = read_text(file)
            nodes = ast.walk(self._module(file)) if _MAY_BUILD.search(source) else ()
            if any(map(_builds_a_class, nodes)):
                return True
            body = self._module(file).body if follow else ()
        except TaskkitError:
            return False
        # A factory may be in another file of the suite.
        homes = (
            module_file(import_start(file, node.level, self._layout.root), node.module or "")
            for node in body
            if isinstance(node, ast.ImportFrom)
        )
        own = (home for home in homes if home and home.is_relative_to(suite_folder_of(file)))
        return any(self._builds_classes(home, follow=False) for home in own)

    def misplaced(self) -> list[Misplaced]:
        """A class that a task derives from is a base, and a name that starts with `_` is private."""
        searched, found = set(self._task_files()), []
        for root in conventions_of(self._layout).task_roots:
            for file in sorted(set(root.folder.rglob("*.[pP][yY]")) - searched):
                parts = file.relative_to(root.folder).parts
                is_private = any(part.startswith(("_", ".")) and part != "__init__.py" for part in parts)
                if is_private or "tests" in parts[:-1] or file.name.startswith("test_"):
                    continue
                in_suite = len(parts) > 1 and parts[0] != "defs"
                suite = f"{self._layout.relative(root.folder)}/{parts[0] if in_suite else '<suite>'}"
                found += [
                    Misplaced(
                        name, file, task.line, f"Move it to {suite}/defs/{name}.py or {suite}/tasks.py."
                    )
                    for task in self.tasks_in(file)
                    if (name := task.name) not in _TASK_BASES and self._is_complete(task)
                ]
        in_use = {
            (home, definition.name)
            for task in (self.tasks() if found else ())
            for home, definition in filter(None, self._lineage(task.file, task.name, set()))
        }
        return [each for each in found if (each.file, each.name) not in in_use]

    def _is_complete(self, task: TaskRef) -> bool:
        """A class with no instruction is a base for others."""
        return not task.problem and self._member(task.file, task.name, "templates") is not None

    def _task_files(self) -> Iterator[Path]:
        for root in conventions_of(self._layout).task_roots:
            for file in sorted([*root.folder.glob("*/*"), *root.folder.glob("*/defs/*")]):
                in_defs = file.parent.parent != root.folder and not file.name.startswith(("_", "."))
                if file.suffix.lower() == ".py" and (in_defs or file.stem.lower() == "tasks"):
                    yield file

    def _is_task(self, file: Path, name: str) -> bool:
        return None in self._lineage(file, name, set())

    def _lineage(
        self, file: Path | None, name: str, visited: set[tuple[Path, str]]
    ) -> Iterator[tuple[Path, ast.ClassDef] | None]:
        """The class `name` of `file` and its ancestors inside the workspace. None is a task base."""
        if name in _TASK_BASES:
            yield None
            return
        if file is None or (file, name) in visited:
            return
        visited.add((file, name))
        try:
            body = self._module(file).body
        except TaskkitError:
            return
        for node in reversed(body):
            if isinstance(node, ast.ClassDef) and node.name == name:
                yield file, node
                for base in base_names(node):
                    yield from self._lineage(file, base, visited)
                return
            if isinstance(node, ast.ImportFrom):
                for alias in node.names:
                    if (alias.asname or alias.name) == name:
                        home = module_file(
                            import_start(file, node.level, self._layout.root), node.module or ""
                        )
                        yield from self._lineage(home, alias.name, visited)
                        return

    def _member(self, file: Path, task: str, name: str) -> tuple[SolutionReader, ast.stmt] | None:
        """The statement that defines an attribute of a task, in its own class or the nearest ancestor."""
        for home, definition in filter(None, self._lineage(file, task, set())):
            if statement := member(definition, name):
                if home not in self._constants:
                    self._constants[home] = constants_of(self._module(home))
                return SolutionReader(home, self._constants[home], definition), statement
        return None

    def _describe(self, suite: str, file: Path, definition: ast.ClassDef) -> TaskRef:
        apps: tuple[str, ...] = ()
        solutions: tuple[Solution, ...] = ()
        if found := self._member(file, definition.name, "apps"):
            reader, statement = found
            apps = reader.texts(statement)
        if found := self._member(file, definition.name, "optimal_paths"):
            reader, statement = found
            solutions = reader.paths(statement)
        step_ids = {step.id for solution in solutions for step in solution.steps if step.id}
        if found := self._member(file, definition.name, "solution"):
            reader, statement = found
            solutions += (reader.computed(statement),)
            step_ids |= reader.yielded_ids(statement)
        return TaskRef(
            suite,
            definition.name,
            file,
            definition.lineno,
            apps=apps,
            templates=strings_in(class_attribute(definition, "templates")),
            step_ids=frozenset(step_ids),
            judged_paths=_judged_paths(definition),
            solutions=solutions,
        )


def _builds_a_class(node: ast.AST) -> bool:
    match node:
        case ast.Call(func=ast.Name(id="type") | ast.Call(func=ast.Name(id="type")), args=[_, _, _]):
            return True
        case ast.Call(func=ast.Name(id="new_class") | ast.Attribute(attr="new_class")):
            return True
        case ast.Subscript(value=ast.Call(func=ast.Name(id="globals")), ctx=ast.Store()):
            return True
    return False


def _judged_paths(definition: ast.ClassDef) -> frozenset[str]:
    judged = set(strings_in(class_attribute(definition, "criteria")))
    answer = class_attribute(definition, "answer")
    if isinstance(answer, ast.Constant) and isinstance(answer.value, str):
        judged.add(answer.value)
    judged.update(field for node in ast.walk(definition) for field in _strings_under("field", node))
    return frozenset(judged)


def _strings_under(wanted: str, node: ast.AST) -> Iterator[str]:
    """The string that a dict literal holds under a key, if it holds one."""
    if isinstance(node, ast.Dict):
        for key, value in zip(node.keys, node.values, strict=True):
            match key, value:
                case ast.Constant(value=name), ast.Constant(value=str(text)) if name == wanted:
                    yield text
