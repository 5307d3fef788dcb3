"""The tasks that use a shared helper or constant, themselves or through other code. No code is run."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.proof.repair.edits import Edit
from taskkit.source.python import parse_python
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.imported_code import ImportMap
from taskkit.workspace.layout import Layout


class Users:
    """Of the code as it is when it is first asked. No file is parsed twice."""

    def __init__(self, layout: Layout, tasks: Iterable[TaskRef]) -> None:
        self._root = layout.root
        self._tasks = [each for each in tasks if not each.problem]
        self._files_with = cache(ImportMap(layout).files_with)
        self._nodes = cache(_nodes)
        self._mentions = cache(lambda file: [*_mentions(self._nodes(file))])
        self._classes = cache(lambda file: _classes(self._nodes(file)))

    def of(self, edit: Edit) -> list[str]:
        """By names alone, so it errs towards too many."""
        users = []
        for file in dict.fromkeys(each.file for each in self._tasks):
            if self._root / edit.file in (code := self._files_with(file)):
                mentions = [pair for each in code for pair in self._mentions(each) if not _is_a_hook(pair[0])]
                names = {edit.owner.rpartition(".")[2]}
                while more := {name for name, own in mentions if own & names} - names:
                    names |= more
                classes = {name for name, own in self._classes(file).items() if own & names}
                users += [each.id for each in self._tasks if each.file == file and each.name in classes]
        return users


def _is_a_hook(name: str) -> bool:
    """Every task has these, so their names tell nothing."""
    return name in ("check_goals", "is_successful", "evaluate", "get_answer") or name.startswith("__")


def _mentions(nodes: Sequence[ast.stmt]) -> Iterator[tuple[str, set[str]]]:
    """Each function and constant, with the names in it."""
    for node in nodes:
        for own in node.body if isinstance(node, ast.ClassDef) else [node]:
            if isinstance(own, ast.FunctionDef):
                yield own.name, _names_in(own)
            elif isinstance(own, ast.Assign) and own is node and isinstance(own.targets[0], ast.Name):
                yield own.targets[0].id, _names_in(own.value)


def _classes(nodes: Sequence[ast.stmt]) -> dict[str, set[str]]:
    """With what those of the same file that it derives from name."""
    found: dict[str, set[str]] = {}
    for node in (each for each in nodes if isinstance(each, ast.ClassDef)):
        own = _names_in(node)
        found[node.name] = own.union(*(found[base] for base in own & found.keys()))
    return found


def _nodes(file: Path) -> list[ast.stmt]:
    try:
        return parse_python(file).body
    except TaskkitError:  # its tasks are errors whatever is edited
        return []


def _names_in(node: ast.AST) -> set[str]:
    return {getattr(each, "id", None) or getattr(each, "attr", "") for each in ast.walk(node)} - {""}
