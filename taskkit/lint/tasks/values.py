"""Values read from source, each with the place where it is written."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any

from taskkit.lint.rule import Fix, Problem, Replacement

MAX_SIZE = 100_000
"""Constants can double each other. A value with more parts, or a longer text, is unknown."""


class _Unknown(Enum):
    UNKNOWN = "UNKNOWN"

    def __repr__(self) -> str:
        return "..."


UNKNOWN = _Unknown.UNKNOWN


@dataclass(frozen=True, eq=False, slots=True)
class Value:
    data: Any
    """Plain Python, which may be or hold `UNKNOWN`, a `Function`, a `Class`, a `Module` or an `External`."""
    file: Path
    line: int
    node: ast.AST | None = None
    """The span. A value of a task spec has none."""
    children: tuple[Value, ...] = ()
    keys: tuple[Value, ...] = ()
    known: bool = True
    """Whether nothing in it is unknown."""
    complete: bool = True
    """Whether its length and keys are known. An unknown spread is one `UNKNOWN` element, or key."""
    named: bool = False
    """Whether it was reached through a name, so that other code may use it too."""
    size: int = 1

    @property
    def text(self) -> str | None:
        return self.data if isinstance(self.data, str) else None

    def elements(self) -> tuple[Value, ...]:
        """The items of a list, a tuple or a set."""
        return () if isinstance(self.data, dict) else self.children

    def items(self) -> list[tuple[Value, Value]]:
        """The keys and values of a dict."""
        return list(zip(self.keys, self.children, strict=False))

    def key(self, name: object) -> Value | None:
        return next((key for key in self.keys if key.data == name), None)

    def get(self, name: object) -> Value | None:
        return next((value for key, value in self.items() if key.data == name), None)

    def walk(self) -> Iterator[Value]:
        """This value and all inside it, keys included."""
        waiting = [self]
        while waiting:
            value = waiting.pop()
            yield value
            waiting += reversed(value.keys + value.children)

    def replaced_by(self, source: str) -> Replacement | None:
        """None unless it is a literal that is written just where it is used."""
        node = self.node
        if self.named or not isinstance(node, ast.Constant):
            return None
        return Replacement(
            node.lineno, node.col_offset, node.end_lineno or 0, node.end_col_offset or 0, source
        )

    def problem(self, key: str, message: str, remedy: str, fix: Fix | None = None) -> Problem:
        """A problem at the place where this value is written."""
        return Problem(key, message, remedy, self.line, file=self.file, fix=fix)


@dataclass(frozen=True, slots=True)
class Place:
    """Makes the values that are written at one place."""

    file: Path
    line: int
    node: ast.AST | None = None

    def unknown(self) -> Value:
        return Value(UNKNOWN, self.file, self.line, self.node, known=False, complete=False)

    def plain(self, data: object) -> Value:
        if isinstance(data, dict):
            return self.mapping((self.plain(key), self.plain(item)) for key, item in data.items())
        if isinstance(data, list | tuple):
            return self.sequence(map(self.plain, data), type(data))
        if data is UNKNOWN or (isinstance(data, str) and len(data) > MAX_SIZE):
            return self.unknown()
        return Value(data, self.file, self.line, self.node)

    def sequence(self, elements: Iterable[Value], kind: type = list, *, complete: bool = True) -> Value:
        children = tuple(elements)
        try:
            data = kind(child.data for child in children)
        except TypeError:
            return self.unknown()
        return self._container(data, (), children, complete)

    def mapping(self, pairs: Iterable[tuple[Value, Value]]) -> Value:
        try:
            last = {key.data: (key, value) for key, value in pairs}
        except TypeError:
            return self.unknown()
        keys, children = tuple(key for key, _ in last.values()), tuple(value for _, value in last.values())
        data = {name: value.data for name, (_, value) in last.items()}
        return self._container(data, keys, children, UNKNOWN not in data)

    def _container(
        self, data: object, keys: tuple[Value, ...], children: tuple[Value, ...], complete: bool
    ) -> Value:
        size = 1 + sum(child.size for child in children)
        if size > MAX_SIZE:
            return self.unknown()
        known = complete and all(part.known for part in keys + children)
        return Value(data, self.file, self.line, self.node, children, keys, known, complete, size=size)
