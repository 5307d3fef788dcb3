"""The value of a TypeScript constant, worked out from its syntax. Nothing is ever run."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

from tree_sitter import Node

from taskkit.base.errors import nearest
from taskkit.base.jsonfile import MAX_NESTING, Document, KeyPath
from taskkit.source.gaps import UNKNOWN, Incomplete
from taskkit.source.script import (
    KEYWORDS,
    line_of,
    number_of,
    parts_of,
    string_of,
    text_of,
    unescaped,
    wrapped_in,
)
from taskkit.source.ts_functions import Formula, formula_of
from taskkit.source.ts_module import Module

MAX_VALUES = 500_000
_CHARACTERS_PER_VALUE = 64
_VALUES_PER_CALL = 20

_UNDEFINED = object()
_KEYWORDS = {**KEYWORDS, "undefined": _UNDEFINED}
_SYNTAX_WORDS = {
    "call_expression": "a call",
    "new_expression": "`new`",
    "template_substitution": "a template substitution",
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
    return read_expression(module, module.first_constant(names), keys)


def read_expression(module: Module, node: Node, keys: Collection[str] | None = None) -> Document:
    root = ConstantReader(module).value(node, keys)
    return Document(module.path, plain(root), partial(_line_at, root))


@dataclass(slots=True)
class Value:
    """A scalar, or a list or dict of values. Constants are shared; `size` counts them as copies."""

    data: Any
    line: int
    size: int = 1
    depth: int = 0


def plain(value: Value) -> Any:
    if isinstance(value.data, dict):
        defined = (pair for pair in value.data.items() if pair[1].data is not _UNDEFINED)
        return type(value.data)((key, plain(inner)) for key, inner in defined)
    if isinstance(value.data, list):
        return [plain(inner) for inner in value.data]
    return None if value.data is _UNDEFINED else value.data


def member(value: Value, key: str | int) -> Value | None:
    if isinstance(value.data, list) and str(key).isdecimal() and int(key) < len(value.data):
        item: Value = value.data[int(key)]
        return item
    return value.data.get(key) if isinstance(value.data, dict) else None


def _line_at(value: Value, keys: KeyPath) -> int:
    for key in keys:
        value = member(value, key) or value
    return value.line


def container(line: int, data: dict[str, Value] | list[Value]) -> Value:
    members = data.values() if isinstance(data, dict) else data
    size = 1 + sum(each.size for each in members)
    return Value(data, line, size, 1 + max((each.depth for each in members), default=0))


def _is_falsy(value: Value) -> bool:
    return value.data in (None, _UNDEFINED, False, "")


def _has_gaps(items: Value) -> bool:
    return any(each.data is UNKNOWN for each in items.data)


class ConstantReader:
    """It refuses what it cannot read. A reader that goes on instead overrides `_lacking`."""

    def __init__(self, module: Module, max_values: int = MAX_VALUES) -> None:
        self._module, self._max_values = module, max_values
        self._known: dict[tuple[Path, str, bool], Value] = {}  # by name, and whether it was read whole
        self._open: list[tuple[Path, str]] = []
        self._arguments: dict[str, Value] = {}
        self._depth = 0
        self._copied = 0

    def value(self, node: Node, keys: Collection[str] | None = None) -> Value:
        self._depth += 1
        self._check_limits(node, depth=self._depth)
        value = self._evaluate(node, keys)
        self._depth -= 1
        self._check_limits(node, depth=value.depth, size=value.size)
        return value

    def _evaluate(self, node: Node, keys: Collection[str] | None) -> Value:
        match node.type:
            case _ if inner := wrapped_in(node):
                return self.value(inner, keys)
            case kind if kind in _KEYWORDS:
                return Value(_KEYWORDS[kind], line_of(node))
            case "string" | "template_string":
                return self._string(node)
            case "number":
                return self._number(node)
            case "array":
                return self._array(node)
            case "object":
                return self._object(node, keys)
            case "identifier" | "shorthand_property_identifier":
                return self._arguments.get(text_of(node)) or self._constant(node, text_of(node), keys)
            case "call_expression":
                return self._call(node)
            case "ternary_expression":
                condition, *branches = parts_of(node)
                holds = self.value(condition)
                return holds if holds.data is UNKNOWN else self.value(branches[_is_falsy(holds)], keys)
            case "member_expression" | "subscript_expression":
                return self._lookup(node)
            case "unary_expression" | "binary_expression":
                return self._operation(node)
        return self._unreadable(node)

    def _string(self, node: Node) -> Value:
        if (text := string_of(node)) is not None:
            return self._text(node, text)
        pieces = []
        for part in node.named_children:
            if part.type != "template_substitution":
                pieces.append(unescaped(text_of(part)))
            elif type(inner := self.value(parts_of(part)[0]).data) in (str, int):
                pieces.append(str(inner))
            else:
                return self._unreadable(part)
        if None in pieces:
            return self._lacking(node, "an escape here names no character", "Correct it.")
        text = "".join(filter(None, pieces))
        self._count_copies(node, len(text) // _CHARACTERS_PER_VALUE)
        return self._text(node, text)

    def _text(self, node: Node, text: str) -> Value:
        return Value(text, line_of(node), 1 + len(text) // _CHARACTERS_PER_VALUE)

    def _number(self, node: Node) -> Value:
        if (number := number_of(node)) is None:
            return self._lacking(node, "this is not a number that JSON can hold", "Put it in quotes.")
        return Value(number, line_of(node))

    def _array(self, node: Node) -> Value:
        tokens = [child for child in node.children if child.type != "comment"]
        for before, token in pairwise(tokens):
            if token.type == "," and before.type in ("[", ","):
                return self._lacking(token, "the list has an empty place", "Remove the extra comma.")
        items: list[Value] = []
        for part in parts_of(node):
            if part.type == "spread_element":
                spread = self._spread(part, list)
                items += [spread] if spread.data is UNKNOWN else spread.data
            else:
                items.append(self.value(part))
        return container(line_of(node), items)

    def _object(self, node: Node, keys: Collection[str] | None) -> Value:
        fields: dict[str, Value] = {}
        written: set[str] = set()
        for part in parts_of(node):
            if part.type == "spread_element":
                added = self._spread(part, dict, keys).data
                if added is UNKNOWN or isinstance(added, Incomplete):
                    fields = Incomplete()  # what is unknown may replace any key before it
                fields.update({} if added is UNKNOWN else added)
                continue
            if part.type == "pair":
                name, expression = parts_of(part)
                key = self._key(name)
            else:
                key, expression = text_of(part.child_by_field_name("name") or part), part
            if key is None:
                fields = Incomplete()
                continue
            if key in written:
                self._lacking(part, f"the key {key!r} appears twice", "Keep one of the two.")
            written.add(key)
            if keys is None or key in keys:
                value = self.value(expression)
                fields[key] = Value(value.data, line_of(part), value.size, value.depth)
        return container(line_of(node), fields)

    def _spread(self, node: Node, kind: type[Any], keys: Collection[str] | None = None) -> Value:
        value = self.value(parts_of(node)[0], keys)
        if not isinstance(value.data, kind):
            wanted = "a list" if kind is list else "an object"
            return self._lacking(node, f"only {wanted} can be spread here", "Remove the `...`.")
        self._count_copies(node, len(value.data))
        return value

    def _key(self, node: Node) -> str | None:
        key = text_of(node) if node.type == "property_identifier" else self.value(node).data
        if type(key) in (str, int):
            return str(key)
        self._unreadable(node)
        return None

    def _constant(self, node: Node, name: str, keys: Collection[str] | None) -> Value:
        module = self._module
        reading = (module.path, name, keys is None)
        if reading in self._known:
            return self._known[reading]
        if name in module.imports:
            return self._lacking(node, f"{name} is imported, and imports are not followed", "Define it here.")
        if name not in module.constants:
            others = nearest(name, module.constants.keys() - {"default", *self._being_read()})
            remedy = "Declare it with `const`." + (f" Nearest: {', '.join(others)}" if others else "")
            return self._lacking(node, f"{name} is not a constant of this file", remedy)
        if name in (opened := self._being_read()):
            cycle = " -> ".join([*opened[opened.index(name) :], name])
            return self._lacking(node, f"a constant is defined by itself: {cycle}", "Break the cycle.")
        self._open.append((module.path, name))
        self._known[reading] = self._with({}, module.constants[name], keys)
        self._open.pop()
        return self._known[reading]

    def _with(self, arguments: dict[str, Value], node: Node, keys: Collection[str] | None = None) -> Value:
        outer, self._arguments = self._arguments, arguments
        value = self.value(node, keys)
        self._arguments = outer
        return value

    def _call(self, node: Node) -> Value:
        """Of a function of this file that only writes a value out, or of `map` with such a function."""
        callee, listed = parts_of(node)[0], parts_of(node)[-1]
        method, given = callee.child_by_field_name("property"), parts_of(listed)
        if method and text_of(method) in ("map", "flatMap") and len(given) == 1:
            return self._mapped(node, self.value(parts_of(callee)[0]), given[0], text_of(method) == "flatMap")
        if listed.type != "arguments" or not (found := self._function(callee)):
            return self._unreadable(node)
        values = self._array(listed)
        is_counted = isinstance(values.data, list) and not (
            any(each.type == "spread_element" for each in given) and _has_gaps(values)
        )
        return self._applied(*found, values.data) if is_counted else self._unreadable(node)

    def _function(self, node: Node) -> tuple[Formula, dict[str, Value]] | None:
        """With the arguments that it sees from where it is written."""
        if formula := formula_of(node):
            return formula, self._arguments
        name, module = text_of(node), self._module
        is_named = node.type == "identifier" and name not in self._arguments
        written = (module.functions.get(name) or module.constants.get(name)) if is_named else None
        return (formula, {}) if written and (formula := formula_of(written)) else None

    def _mapped(self, call: Node, items: Value, function: Node, is_flat: bool) -> Value:
        if not isinstance(items.data, list) or _has_gaps(items) or not (found := self._function(function)):
            return self._unreadable(call)
        results: list[Value] = []
        for index, item in enumerate(items.data):
            result = self._applied(*found, [item, Value(index, item.line), items])
            results += result.data if is_flat and isinstance(result.data, list) else [result]
            self._count_copies(call, len(result.data) if is_flat and isinstance(result.data, list) else 0)
        return container(line_of(call), results)

    def _applied(self, formula: Formula, seen: dict[str, Value], given: list[Value]) -> Value:
        arguments, line = dict(seen), line_of(formula.result)
        for at, parameter in enumerate(formula.parameters):
            value = given[at] if at < len(given) else Value(_UNDEFINED, line)
            if parameter.takes_the_rest:
                value = container(line, given[at:])
            elif value.data is _UNDEFINED and parameter.default:
                value = self._with(arguments, parameter.default)
            arguments[parameter.name] = value
        self._count_copies(formula.result, _VALUES_PER_CALL)
        return self._with(arguments, formula.result)

    def _being_read(self) -> list[str]:
        return [name for path, name in self._open if path == self._module.path]

    def _lookup(self, node: Node) -> Value:
        owner, *_, name = parts_of(node)
        holder, key = self.value(owner), self._key(name)
        found = None if key is None else self._member(holder, key)
        return found or self._lacking(name, f"{text_of(owner)[:40]} has no {key!r}", "Check the name.")

    def _member(self, owner: Value, key: str) -> Value | None:
        return member(owner, key)

    def _operation(self, node: Node) -> Value:
        operator = node.child_by_field_name("operator")
        if operator and operator.type in ("??", "||"):
            first = self.value(parts_of(node)[0])
            is_absent = _is_falsy(first) if operator.type == "||" else first.data in (None, _UNDEFINED)
            return self.value(parts_of(node)[-1]) if is_absent else first
        if operator is None or operator.type not in ("+", "-"):
            return self._unreadable(node)
        match operator.type, [self.value(part).data for part in parts_of(node)]:
            case "+", [str(left), str(right)]:
                self._count_copies(node, (len(left) + len(right)) // _CHARACTERS_PER_VALUE)
                return self._text(node, left + right)
            case sign, [int(number) | float(number)]:
                return Value(-number if sign == "-" else +number, line_of(node))
        return self._unreadable(node)

    def _count_copies(self, node: Node, count: int) -> None:
        self._copied += count
        self._check_limits(node, size=self._copied)

    def _check_limits(self, node: Node, *, depth: int = 0, size: int = 0) -> None:
        if depth > MAX_NESTING:
            message = f"nested deeper than the limit of {MAX_NESTING} levels"
            raise self._module.error(node, message, "Flatten it.")
        if size > self._max_values:
            message = f"this expands past the limit of {self._max_values:,} values"
            raise self._module.error(node, message, "Look for constants that repeat one another.")

    def _lacking(self, node: Node, problem: str, remedy: str) -> Value:
        raise self._module.error(node, problem, remedy)

    def _unreadable(self, node: Node) -> Value:
        what = _SYNTAX_WORDS.get(node.type, "this expression")
        excerpt = text_of(node).partition("\n")[0][:60]
        return self._lacking(
            node,
            f"{what} cannot be read without running the file: {excerpt}",
            "Write the value out, or use a `const` of this file.",
        )
