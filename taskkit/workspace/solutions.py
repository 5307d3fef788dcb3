"""The solutions that a task class writes down, read without running it."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from taskkit.nav.written_steps import WrittenStep

# Constants may refer to each other in a circle, or double each other. Past these, steps count as computed.
_MAX_DEPTH = 50
_MAX_LOOKUPS = 10_000
_MUTATORS = frozenset({"append", "extend", "insert", "pop", "remove", "clear", "reverse", "sort", "update"})


@dataclass(frozen=True)
class Solution:
    """One of a task's `optimal_paths`. `file` is that of the class which defines it."""

    file: Path
    steps: tuple[WrittenStep, ...]


def member(definition: ast.ClassDef, name: str) -> ast.stmt | None:
    """The statement of the class body that last gives `name` a value."""
    return next((node for node in reversed(definition.body) if name in _defined_by(node)), None)


def constants_of(module: ast.Module) -> dict[str, ast.expr]:
    """The names that a module assigns once and never changes."""
    writes: Counter[str] = Counter()
    for statement in module.body:
        if isinstance(statement, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            continue
        for node in ast.walk(statement):
            match node:
                case (
                    ast.Name(id=name, ctx=ast.Store())
                    | ast.Subscript(value=ast.Name(id=name), ctx=ast.Store() | ast.Del())
                ):
                    writes[name] += 1
                case ast.Attribute(value=ast.Name(id=name), attr=method) if method in _MUTATORS:
                    writes[name] += 1
    return {name: value for name, value in _assigned(module.body).items() if writes[name] == 1}


class SolutionReader:
    """Follows constants of the same file, `*`, `+` and f-strings. Anything else is a computed step."""

    def __init__(self, file: Path, constants: dict[str, ast.expr], definition: ast.ClassDef) -> None:
        self._file = file
        self._names = _assigned(definition.body) | constants
        self._lookups = 0

    def paths(self, statement: ast.stmt) -> tuple[Solution, ...]:
        """The solutions in the statement that defines `optimal_paths`."""
        if not isinstance(statement, ast.Assign | ast.AnnAssign) or statement.value is None:
            return (self.computed(statement),)
        paths = [tuple(map(self._step, self._items(path))) for path in self._items(statement.value)]
        return tuple(Solution(self._file, steps) for steps in paths if steps)

    def computed(self, statement: ast.stmt) -> Solution:
        return Solution(self._file, (WrittenStep(None, statement.lineno),))

    def yielded_ids(self, method: ast.stmt) -> set[str]:
        """The ids that a `solution` generator spells out, in whatever order it takes them."""
        steps: list[ast.expr] = []
        for node in ast.walk(method):
            if isinstance(node, ast.YieldFrom):
                steps += self._items(node.value)
            elif isinstance(node, ast.Yield) and node.value:
                steps.append(node.value)
        return {step.id for step in map(self._step, steps) if step.id}

    def texts(self, statement: ast.stmt) -> tuple[str, ...]:
        """The strings of the list that a statement assigns."""
        value = getattr(statement, "value", None)
        return tuple(filter(None, map(self._text, self._items(value)))) if value else ()

    def _resolved(self, node: ast.expr) -> ast.expr:
        while isinstance(node, ast.Name) and node.id in self._names and self._lookups < _MAX_LOOKUPS:
            self._lookups += 1
            node = self._names[node.id]
        return node

    def _items(self, node: ast.expr, depth: int = 0) -> Iterator[ast.expr]:
        """The items of a list. A part that cannot be read is one item, which is no step either."""
        match self._resolved(node) if depth < _MAX_DEPTH else None:
            case ast.List(elts=items) | ast.Tuple(elts=items):
                for item in items:
                    yield from self._items(item.value, depth + 1) if isinstance(item, ast.Starred) else [item]
            case ast.BinOp(left=left, op=ast.Add(), right=right):
                yield from self._items(left, depth + 1)
                yield from self._items(right, depth + 1)
            case _:
                yield ast.copy_location(ast.Constant(None), node)

    def _step(self, node: ast.expr) -> WrittenStep:
        fields = self._fields(node)
        params = self._fields(fields["params"]) if "params" in fields else {}
        texts = tuple((key, text) for key, value in params.items() if (text := self._text(value)))
        step_id = (self._text(fields.get("id", node)) or "").strip()
        return WrittenStep(step_id or None, node.lineno, texts)

    def _fields(self, node: ast.expr) -> dict[str, ast.expr]:
        match self._resolved(node):
            case ast.Dict(keys=keys, values=values):
                pairs = zip(keys, values, strict=True)
                return {name: value for key, value in pairs if key and (name := self._text(key))}
            case ast.Call(func=ast.Name(id="dict"), args=[], keywords=keywords):
                return {keyword.arg: keyword.value for keyword in keywords if keyword.arg}
        return {}

    def _text(self, node: ast.expr, depth: int = 0) -> str | None:
        match self._resolved(node) if depth < _MAX_DEPTH else None:
            case ast.Constant(value=str(text)):
                return text
            case ast.FormattedValue(value=value, conversion=-1, format_spec=None):
                parts = [value]
            case ast.JoinedStr(values=values):
                parts = values
            case ast.BinOp(left=left, op=ast.Add(), right=right):
                parts = [left, right]
            case _:
                return None
        texts = [self._text(part, depth + 1) for part in parts]
        return None if None in texts else "".join(filter(None, texts))


def _defined_by(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.Assign(targets=targets):
            return [target.id for target in targets if isinstance(target, ast.Name)]
        case (
            ast.AnnAssign(target=ast.Name(id=name), value=ast.expr())
            | ast.AugAssign(target=ast.Name(id=name))
            | ast.FunctionDef(name=name)
        ):
            return [name]
    return []


def _assigned(body: list[ast.stmt]) -> dict[str, ast.expr]:
    return {
        name: statement.value
        for statement in body
        if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value
        for name in _defined_by(statement)
    }
