"""The tasks that use a shared helper or constant, themselves or through other code. No code is run."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.proof.repair.edits import Edit
from taskkit.source.python import parse_python
from taskkit.workspace.catalog import Catalog
from taskkit.workspace.imported_code import ImportMap
from taskkit.workspace.layout import Layout


def users_of(layout: Layout, edit: Edit) -> list[str]:
    """By names alone, so it errs towards too many."""
    imports, home, users = ImportMap(layout), layout.root / edit.file, []
    tasks = [each for each in Catalog(layout).tasks() if not each.problem]
    for file in dict.fromkeys(each.file for each in tasks):
        code = imports.files_with(file)
        if home in code:
            mentions = [pair for each in code for pair in _mentions(each)]
            names = {edit.owner.rpartition(".")[2]}
            while more := {name for name, own in mentions if own & names and not _is_a_hook(name)} - names:
                names |= more
            classes = {name for name, own in _classes(file) if own & names}
            users += [each.id for each in tasks if each.file == file and each.name in classes]
    return users


def _is_a_hook(name: str) -> bool:
    """Every task has these, so their names tell nothing."""
    return name in ("check_goals", "is_successful", "evaluate", "get_answer") or name.startswith("__")


def _mentions(file: Path) -> Iterator[tuple[str, set[str]]]:
    """Each function and constant, with the names in it."""
    for node in _nodes(file):
        for own in node.body if isinstance(node, ast.ClassDef) else [node]:
            if isinstance(own, ast.FunctionDef):
                yield own.name, _names_in(own)
            elif isinstance(own, ast.Assign) and own is node and isinstance(own.targets[0], ast.Name):
                yield own.targets[0].id, _names_in(own.value)


def _classes(file: Path) -> Iterator[tuple[str, set[str]]]:
    """With what those of the same file that it derives from name."""
    found: dict[str, set[str]] = {}
    for node in (each for each in _nodes(file) if isinstance(each, ast.ClassDef)):
        own = _names_in(node)
        found[node.name] = own.union(*(found[base] for base in own & found.keys()))
    return iter(found.items())


def _nodes(file: Path) -> list[ast.stmt]:
    try:
        return parse_python(file).body
    except TaskkitError:  # its tasks are errors whatever is edited
        return []


def _names_in(node: ast.AST) -> set[str]:
    return {getattr(each, "id", None) or getattr(each, "attr", "") for each in ast.walk(node)} - {""}
