"""A Python file as its top-level statements: what each defines, uses and imports. Nothing is run."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from taskkit.base.errors import TaskkitError
from taskkit.base.files import read_text
from taskkit.workspace.fingerprint import Contents
from taskkit.workspace.source import parse_python

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_DEFINITIONS = (*_FUNCTIONS, ast.ClassDef)


@dataclass(frozen=True)
class Import:
    module: str
    level: int
    name: str | None
    """None for `import module`."""


@dataclass(frozen=True, eq=False)
class Statement:
    """Each name of an import is a statement of its own, so that a further name changes no other."""

    file: Path
    first: int
    last: int
    text: str
    node: ast.stmt
    binds: frozenset[str] = frozenset()
    acts: bool = False
    """It does more than define a name, so it may matter to whoever imports the file."""

    @cached_property
    def uses(self) -> frozenset[str]:
        return frozenset(
            node.id for node in self._nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
        )

    @cached_property
    def imports(self) -> list[Import]:
        return [found for node in self._nodes for found in _imports(node)]

    @property
    def imports_on_load(self) -> list[Import]:
        return [found for node in _run_on_load(self.node) for found in _imports(node)]

    @property
    def decorators(self) -> set[str]:
        return {_root_name(node) for node in getattr(self.node, "decorator_list", ())}

    @cached_property
    def _nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.node))


def statements_of(file: Path, contents: Contents) -> list[Statement]:
    """A file that cannot be read as Python is one statement."""
    try:
        lines, body = read_text(file).split("\n"), parse_python(file).body
    except TaskkitError:
        return [Statement(file, 1, sys.maxsize, contents.of(file), ast.Pass(), acts=True)]
    classes = {node.name for node in body if isinstance(node, ast.ClassDef)}
    found = []
    for node in body:
        first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
        last = node.end_lineno or first
        if isinstance(node, ast.Import | ast.ImportFrom):
            for single in _one_by_one(node):
                is_star = single.names[0].name == "*"
                found.append(
                    Statement(file, first, last, ast.unparse(single), single, _bound(single), is_star)
                )
        elif not _is_inert(node):
            text = "\n".join(lines[first - 1 : last])
            amended = _amended_class(node, classes)
            binds = frozenset([amended]) if amended else _bound(node)
            found.append(
                Statement(file, first, last, text, node, binds, not (amended or _only_defines(node)))
            )
    return found


def _one_by_one(node: ast.Import | ast.ImportFrom) -> Iterator[ast.Import | ast.ImportFrom]:
    for alias in node.names:
        yield (
            ast.Import([alias])
            if isinstance(node, ast.Import)
            else ast.ImportFrom(node.module, [alias], node.level)
        )


def _imports(node: ast.AST) -> list[Import]:
    if isinstance(node, ast.ImportFrom):
        return [Import(node.module or "", node.level, alias.name) for alias in node.names]
    return [Import(alias.name, 0, None) for alias in node.names] if isinstance(node, ast.Import) else []


def _run_on_load(node: ast.AST) -> Iterator[ast.AST]:
    """The statement and those within it, short of the bodies of functions."""
    yield node
    if not isinstance(node, _FUNCTIONS):
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr):
                yield from _run_on_load(child)


def _bound(node: ast.AST) -> frozenset[str]:
    if isinstance(node, _DEFINITIONS):
        return frozenset([node.name])
    if isinstance(node, ast.alias):
        return frozenset([node.asname or node.name.partition(".")[0]])
    if isinstance(node, ast.Name):
        return frozenset([node.id] if isinstance(node.ctx, ast.Store) else [])
    return frozenset(name for child in ast.walk(node) if child is not node for name in _own_name(child))


def _own_name(node: ast.AST) -> frozenset[str]:
    return _bound(node) if isinstance(node, (*_DEFINITIONS, ast.alias, ast.Name)) else frozenset()


def _is_inert(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(value=ast.Constant()) | ast.Pass():
            return True
        case ast.If(test=test, orelse=[]):
            return ast.unparse(test) == "__name__ == '__main__'"
    return False


def _only_defines(node: ast.AST) -> bool:
    match node:
        case ast.Assign(targets=targets):
            return all(map(_only_defines, targets))
        case ast.AnnAssign(target=target):
            return _only_defines(target)
        case ast.Tuple(elts=parts):
            return all(map(_only_defines, parts))
        case ast.Name(id=name):
            return name != "_"
        case ast.If() | ast.Try() | ast.ExceptHandler():
            inner = (child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr))
            return all(map(_only_defines, inner))
    return isinstance(node, (*_DEFINITIONS, ast.Import, ast.ImportFrom, ast.Pass))


def _amended_class(node: ast.stmt, classes: set[str]) -> str | None:
    """`Task.criteria = ...` is a part of `Task`."""
    match node:
        case ast.Assign(targets=[ast.Attribute(value=ast.Name(id=name))]) if name in classes:
            return name
    return None


def _root_name(node: ast.expr) -> str:
    while isinstance(node, ast.Call | ast.Attribute | ast.Subscript):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""
