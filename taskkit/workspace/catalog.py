"""The tasks of a workspace, found without running their code."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.layout import Layout
from taskkit.workspace.source import base_names, class_attribute, parse_python, strings_in

_TASK_BASES = frozenset({"BaseTask", "CriteriaTask", "AnswerTask"})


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

    @property
    def id(self) -> str:
        return f"{self.suite}.{self.name}"


def suite_folder_of(file: Path) -> Path:
    return file.parent.parent if file.parent.name == "defs" else file.parent


class Catalog:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._modules: dict[Path, ast.Module] = {}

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
            _describe(suite, file, node)
            for name, node in classes.items()
            if not name.startswith("_") and self._is_task(file, name, frozenset())
        ]

    def _task_files(self) -> Iterator[Path]:
        for root in conventions_of(self._layout).task_roots:
            for file in sorted([*root.folder.glob("*/*"), *root.folder.glob("*/defs/*")]):
                in_defs = file.parent.parent != root.folder and not file.name.startswith(("_", "."))
                if file.suffix.lower() == ".py" and (in_defs or file.stem.lower() == "tasks"):
                    yield file

    def _module(self, file: Path) -> ast.Module:
        if file not in self._modules:
            self._modules[file] = parse_python(file)
        return self._modules[file]

    def _is_task(self, file: Path, name: str, visited: frozenset[tuple[Path, str]]) -> bool:
        """Whether `name` in `file` descends from a task base, following imports inside the workspace."""
        if name in _TASK_BASES:
            return True
        if (file, name) in visited:
            return False
        visited |= {(file, name)}
        try:
            body = self._module(file).body
        except TaskkitError:
            return False
        for node in reversed(body):
            if isinstance(node, ast.ClassDef) and node.name == name:
                return any(self._is_task(file, base, visited) for base in base_names(node))
            if isinstance(node, ast.ImportFrom):
                for alias in node.names:
                    if (alias.asname or alias.name) == name:
                        return self._is_task(self._imported_file(file, node), alias.name, visited)
        return False

    def _imported_file(self, file: Path, statement: ast.ImportFrom) -> Path:
        relative = 0 < statement.level <= len(file.parents)
        start = file.parents[statement.level - 1] if relative else self._layout.root
        target = start.joinpath(*(statement.module or "").split("."))
        return target / "__init__.py" if target.is_dir() else target.with_name(f"{target.name}.py")


def _describe(suite: str, file: Path, definition: ast.ClassDef) -> TaskRef:
    judged = set(strings_in(class_attribute(definition, "criteria")))
    answer = class_attribute(definition, "answer")
    if isinstance(answer, ast.Constant) and isinstance(answer.value, str):
        judged.add(answer.value)
    judged.update(field for node in ast.walk(definition) for field in _strings_under("field", node))
    return TaskRef(
        suite,
        definition.name,
        file,
        definition.lineno,
        apps=strings_in(class_attribute(definition, "apps")),
        templates=strings_in(class_attribute(definition, "templates")),
        step_ids=frozenset(_step_ids(class_attribute(definition, "optimal_paths"))),
        judged_paths=frozenset(judged),
    )


def _step_ids(paths: ast.expr | None) -> Iterator[str]:
    for path in getattr(paths, "elts", ()):
        yield from strings_in(path)
        for step in getattr(path, "elts", ()):
            yield from _strings_under("id", step)


def _strings_under(wanted: str, node: ast.AST) -> Iterator[str]:
    """The string that a dict literal holds under a key, if it holds one."""
    if isinstance(node, ast.Dict):
        for key, value in zip(node.keys, node.values, strict=True):
            match key, value:
                case ast.Constant(value=name), ast.Constant(value=str(text)) if name == wanted:
                    yield text
