"""The value of a TypeScript constant, worked out from its syntax. Nothing is ever run."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

from tree_sitter import Node

from taskkit.base.errors import TaskkitError, nearest
from taskkit.base.jsonfile import MAX_NESTING, Document, KeyPath
from taskkit.source.script import KEYWORDS, line_of, number_of, parts_of, string_of, text_of, wrapped_in
from taskkit.source.ts_module import Module

MAX_VALUES = 500_000
_CHARACTERS_PER_VALUE = 64

_UNDEFINED = object()
_KEYWORDS = {**KEYWORDS, "undefined": _UNDEFINED}
_SYNTAX_WORDS = {
    "call_expression": "a call",
    "new_expression": "`new`",
    "template_substitution": "a template substitution",
    "ternary_expression": "a condition",
    "arrow_function": "a function",
    "function_expression": "a function",
    "method_definition": "a method",
}


def read_constant(path: Path, names: Sequence[str], *, keys: Collection[str] | None = None) -> Document:
    """The first of the constants `names` that the file has; `default` is its default export.

    With `keys`, only those keys of the object are read, and the rest of the file may hold any code.
    """
    module = Module(path)
    if keys is None:
        module.refuse_changes()
    root = _Reader(module).value(module.first_constant(names), keys)
    return Document(path, _plain(root), partial(_line_at, root))


@dataclass(slots=True)
class _Value:
    """A scalar, or a list or dict of values. Constants are shared; `size` counts them as copies."""

    data: Any
    line: int
    size: int = 1
    depth: int = 0


def _plain(value: _Value) -> Any:
    if isinstance(value.data, dict):
        return {key: _plain(inner) for key, inner in value.data.items() if inner.data is not _UNDEFINED}
    if isinstance(value.data, list):
        return [_plain(inner) for inner in value.data]
    return None if value.data is _UNDEFINED else value.data


def _member(value: _Value, key: str | int) -> _Value | None:
    if isinstance(value.data, list) and str(key).isdecimal() and int(key) < len(value.data):
        item: _Value = value.data[int(key)]
        return item
    return value.data.get(key) if isinstance(value.data, dict) else None


def _line_at(value: _Value, keys: KeyPath) -> int:
    for key in keys:
        value = _member(value, key) or value
    return value.line


class _Reader:
    def __init__(self, module: Module) -> None:
        self._module = module
        self._known: dict[tuple[str, bool], _Value] = {}  # by name, and whether it was read whole
        self._open: list[str] = []
        self._depth = 0
        self._copied = 0

    def value(self, node: Node, keys: Collection[str] | None = None) -> _Value:
        self._depth += 1
        self._check_limits(node, depth=self._depth)
        value = self._evaluate(node, keys)
        self._depth -= 1
        self._check_limits(node, depth=value.depth, size=value.size)
        return value

    def _evaluate(self, node: Node, keys: Collection[str] | None) -> _Value:
        match node.type:
            case _ if inner := wrapped_in(node):
                return self.value(inner, keys)
            case kind if kind in _KEYWORDS:
                return _Value(_KEYWORDS[kind], line_of(node))
            case "string" | "template_string":
                return self._text(node, self._string(node))
            case "number":
                return _Value(self._number(node), line_of(node))
            case "array":
                return self._array(node)
            case "object":
                return self._object(node, keys)
            case "identifier" | "shorthand_property_identifier":
                return self._constant(node, keys)
            case "member_expression" | "subscript_expression":
                return self._lookup(node)
            case "unary_expression" | "binary_expression":
                return self._operation(node)
        raise self._unreadable(node)

    def _string(self, node: Node) -> str:
        if (text := string_of(node)) is not None:
            return text
        for part in parts_of(node):
            if part.type == "template_substitution":
                raise self._unreadable(part)
        raise self._module.error(node, "an escape here names no character", "Correct it.")

    def _text(self, node: Node, text: str) -> _Value:
        return _Value(text, line_of(node), 1 + len(text) // _CHARACTERS_PER_VALUE)

    def _number(self, node: Node) -> int | float:
        if (number := number_of(node)) is None:
            raise self._module.error(node, "this is not a number that JSON can hold", "Put it in quotes.")
        return number

    def _array(self, node: Node) -> _Value:
        tokens = [child for child in node.children if child.type != "comment"]
        for before, token in pairwise(tokens):
            if token.type == "," and before.type in ("[", ","):
                raise self._module.error(token, "the list has an empty place", "Remove the extra comma.")
        items: list[_Value] = []
        for part in parts_of(node):
            items += self._spread(part, list) if part.type == "spread_element" else [self.value(part)]
        return self._container(node, items, items)

    def _object(self, node: Node, keys: Collection[str] | None) -> _Value:
        fields: dict[str, _Value] = {}
        written: set[str] = set()
        for part in parts_of(node):
            if part.type == "spread_element":
                fields.update(self._spread(part, dict, keys))
                continue
            if part.type == "pair":
                name, expression = parts_of(part)
                key = self._key(name)
            else:
                key, expression = text_of(part.child_by_field_name("name") or part), part
            if key in written:
                raise self._module.error(part, f"the key {key!r} appears twice", "Keep one of the two.")
            written.add(key)
            if keys is None or key in keys:
                value = self.value(expression)
                fields[key] = _Value(value.data, line_of(part), value.size, value.depth)
        return self._container(node, fields, fields.values())

    def _container(self, node: Node, data: object, members: Collection[_Value]) -> _Value:
        size = 1 + sum(member.size for member in members)
        return _Value(data, line_of(node), size, 1 + max((member.depth for member in members), default=0))

    def _spread(self, node: Node, kind: type[Any], keys: Collection[str] | None = None) -> Any:
        data = self.value(parts_of(node)[0], keys).data
        if not isinstance(data, kind):
            wanted = "a list" if kind is list else "an object"
            raise self._module.error(node, f"only {wanted} can be spread here", "Remove the `...`.")
        self._count_copies(node, len(data))
        return data

    def _key(self, node: Node) -> str:
        key = text_of(node) if node.type == "property_identifier" else self.value(node).data
        if type(key) not in (str, int):
            raise self._unreadable(node)
        return str(key)

    def _constant(self, node: Node, keys: Collection[str] | None) -> _Value:
        name, module = text_of(node), self._module
        reading = (name, keys is None)
        if reading in self._known:
            return self._known[reading]
        if name in module.imports:
            raise module.error(node, f"{name} is imported, and imports are not followed", "Define it here.")
        if name not in module.constants:
            others = nearest(name, module.constants.keys() - {"default", *self._open})
            remedy = "Declare it with `const`." + (f" Nearest: {', '.join(others)}" if others else "")
            raise module.error(node, f"{name} is not a constant of this file", remedy)
        if name in self._open:
            cycle = " -> ".join([*self._open[self._open.index(name) :], name])
            raise module.error(node, f"a constant is defined by itself: {cycle}", "Break the cycle.")
        self._open.append(name)
        self._known[reading] = self.value(module.constants[name], keys)
        self._open.pop()
        return self._known[reading]

    def _lookup(self, node: Node) -> _Value:
        owner, *_, name = parts_of(node)
        found = _member(self.value(owner), key := self._key(name))
        if found is None:
            raise self._module.error(name, f"{text_of(owner)[:40]} has no {key!r}", "Check the name.")
        return found

    def _operation(self, node: Node) -> _Value:
        operator = node.child_by_field_name("operator")
        if operator is None or operator.type not in ("+", "-"):
            raise self._unreadable(node)
        match operator.type, [self.value(part).data for part in parts_of(node)]:
            case "+", [str(left), str(right)]:
                self._count_copies(node, (len(left) + len(right)) // _CHARACTERS_PER_VALUE)
                return self._text(node, left + right)
            case sign, [int(number) | float(number)]:
                return _Value(-number if sign == "-" else +number, line_of(node))
        raise self._unreadable(node)

    def _count_copies(self, node: Node, count: int) -> None:
        self._copied += count
        self._check_limits(node, size=self._copied)

    def _check_limits(self, node: Node, *, depth: int = 0, size: int = 0) -> None:
        if depth > MAX_NESTING:
            message = f"nested deeper than the limit of {MAX_NESTING} levels"
            raise self._module.error(node, message, "Flatten it.")
        if size > MAX_VALUES:
            message = f"this expands past the limit of {MAX_VALUES:,} values"
            raise self._module.error(node, message, "Look for constants that repeat one another.")

    def _unreadable(self, node: Node) -> TaskkitError:
        what = _SYNTAX_WORDS.get(node.type, "this expression")
        excerpt = text_of(node).partition("\n")[0][:60]
        return self._module.error(
            node,
            f"{what} cannot be read without running the file: {excerpt}",
            "Write the value out, or use a `const` of this file.",
        )
