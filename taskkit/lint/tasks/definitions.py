"""Modules, classes and functions, and the names that each binds."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from taskkit.lint.rule import Problem

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
MUTATORS = frozenset({
    "append", "extend", "insert", "pop", "popitem", "remove", "clear", "reverse", "sort", "update",
    "setdefault", "add", "discard",
})  # fmt: skip
_PROPERTIES = ("property", "cached_property")


@dataclass(frozen=True)
class External:
    """Something outside the workspace, by its full name: `datetime.date.today`, `builtins.len`."""

    name: str


@dataclass(frozen=True)
class Import:
    module: str
    level: int = 0
    name: str | None = None


@dataclass(frozen=True)
class Binding:
    """What a statement binds a name to. None is something that only running it would tell."""

    statement: ast.stmt
    target: ast.AST | Import | None


Bindings = dict[str, list[Binding]]


@dataclass(eq=False, repr=False)
class Module:
    file: Path
    tree: ast.Module

    @cached_property
    def bindings(self) -> Bindings:
        """By name, in order. A change to `Name.attribute` is listed under that dotted name."""
        return _bindings_in(self.tree.body)


@dataclass(eq=False)
class Class:
    module: Module = field(repr=False)
    node: ast.ClassDef

    def __repr__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return self.node.name

    @cached_property
    def bindings(self) -> Bindings:
        return _bindings_in(self.node.body)


@dataclass(eq=False)
class Function:
    """A function, a lambda or a method. `owner` is the class in whose body it is written."""

    module: Module
    node: FunctionNode
    owner: Class | None = None

    def __repr__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return "lambda" if isinstance(self.node, ast.Lambda) else self.node.name

    @property
    def file(self) -> Path:
        return self.module.file

    @property
    def line(self) -> int:
        return self.node.lineno

    @cached_property
    def decorators(self) -> list[str]:
        written = getattr(self.node, "decorator_list", ())
        return [(dotted_name(decorator) or "").rpartition(".")[2] for decorator in written]

    @property
    def is_property(self) -> bool:
        return any(name in _PROPERTIES for name in self.decorators)

    @property
    def is_method(self) -> bool:
        """Whether its first argument is the instance or the class."""
        is_def = not isinstance(self.node, ast.Lambda)
        return is_def and self.owner is not None and "staticmethod" not in self.decorators

    @cached_property
    def arguments(self) -> list[str]:
        """The positional ones, `self` included."""
        return [argument.arg for argument in self.node.args.posonlyargs + self.node.args.args]

    @cached_property
    def body(self) -> list[ast.stmt]:
        """Its statements, without the docstring."""
        if isinstance(self.node, ast.Lambda):
            return [ast.copy_location(ast.Return(self.node.body), self.node.body)]
        return self.node.body[ast.get_docstring(self.node, clean=False) is not None :]

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        """Each node of the body, and the node around it."""
        found: dict[ast.AST, ast.AST] = dict.fromkeys(self.body, self.node)
        waiting: list[ast.AST] = list(self.body)
        for node in waiting:
            for name in node._fields:
                held = getattr(node, name, None)
                for child in held if isinstance(held, list) else (held,):
                    if isinstance(child, ast.AST) and child._fields:
                        found[child] = node
                        waiting.append(child)
        return found

    @cached_property
    def nodes(self) -> list[ast.AST]:
        """Every node of the body, outermost first."""
        return list(self.parents)

    @cached_property
    def calls(self) -> list[ast.Call]:
        return [node for node in self.nodes if isinstance(node, ast.Call)]

    @cached_property
    def bindings(self) -> Bindings:
        """Its local names. An argument, or a name that a loop binds, has no target."""
        found: Bindings = {}
        for node in [*ast.iter_child_nodes(self.node.args), *self.nodes]:
            if isinstance(node, ast.arg):
                found.setdefault(node.arg, []).append(Binding(ast.Pass(), None))
            elif isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.AsyncFunctionDef):
                for name, target in _bound_by(node):
                    found.setdefault(name, []).append(Binding(node, target))
            elif (changed := _changed_name(node)) and (isinstance(node, ast.Name) or changed in found):
                parent = self.parents[node]
                if isinstance(node, ast.Name) and isinstance(parent, ast.Assign | ast.AnnAssign):
                    found.setdefault(changed, []).append(Binding(parent, parent.value))
                else:
                    found.setdefault(changed, []).append(Binding(ast.Pass(), None))
        return found

    def problem(self, node: ast.AST | None, key: str, message: str, remedy: str) -> Problem:
        """A problem at a node of this function, or at its first line."""
        return Problem(key, message, remedy, getattr(node, "lineno", self.line), file=self.file)


def dotted_name(node: ast.AST) -> str | None:
    """`a.b.c`, if the node is nothing but that."""
    parts = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    return ".".join([node.id, *reversed(parts)]) if isinstance(node, ast.Name) else None


def _bindings_in(body: Sequence[ast.stmt]) -> Bindings:
    found: Bindings = {}
    for statement in body:
        for name, target in _bound_by(statement):
            found.setdefault(name, []).append(Binding(statement, target))
    return found


def _bound_by(statement: ast.stmt) -> Iterator[tuple[str, ast.AST | Import | None]]:
    match statement:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            yield statement.name, statement
        case ast.Import(names=aliases):
            for alias in aliases:
                module = alias.name if alias.asname else alias.name.partition(".")[0]
                yield alias.asname or module, Import(module)
        case ast.ImportFrom(module=source, level=level, names=aliases):
            for alias in aliases:
                yield alias.asname or alias.name, Import(source or "", level, alias.name)
        case ast.Assign(targets=targets) if all(isinstance(target, ast.Name) for target in targets):
            yield from ((ast.unparse(target), statement.value) for target in targets)
        case ast.AnnAssign(target=ast.Name(id=name), value=value):
            if value:
                yield name, value
        case ast.AugAssign(target=ast.Name(id=name) as target, op=operator, value=value):
            yield name, ast.copy_location(ast.BinOp(target, operator, value), statement)
        case _:
            for node in ast.walk(statement):
                if isinstance(node, ast.Import | ast.ImportFrom):
                    yield from _bound_by(node)
                elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                    yield node.name, None
                elif changed := _changed_name(node):
                    yield changed, None


def _changed_name(node: ast.AST) -> str | None:
    """The name, perhaps dotted, that this node assigns to or changes in place."""
    if isinstance(node, ast.Attribute) and node.attr in MUTATORS:
        node = node.value
    elif isinstance(getattr(node, "ctx", None), ast.Load | None):
        return None
    while isinstance(node, ast.Subscript):
        node = node.value
    return dotted_name(node)
