"""Python's operators, built-in functions and methods, on values that may be partly unknown."""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from taskkit.lint.tasks.values import MAX_SIZE, Place, Value

_SCALARS = (str, int, float, type(None))
_OPERATORS: dict[type, Callable[..., object]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv, ast.USub: operator.neg, ast.Not: operator.not_, ast.Eq: operator.eq,
    ast.NotEq: operator.ne, ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt,
    ast.GtE: operator.ge, ast.Is: operator.is_, ast.IsNot: operator.is_not,
    ast.In: lambda item, whole: item in whole, ast.NotIn: lambda item, whole: item not in whole,
}  # fmt: skip
_PURE: dict[str, Callable[..., object]] = {
    "len": len, "str": str, "int": int, "float": float, "bool": bool, "min": min, "max": max,
    "sorted": sorted, "range": lambda *bounds: list(range(*bounds)[: MAX_SIZE + 1]),
    "zip": lambda *lists, **_: list(zip(*lists, strict=False)),
    "enumerate": lambda *given, **options: list(enumerate(*given, **options)),
}  # fmt: skip
_CONTAINERS: dict[str, type] = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}
_TEXT_METHODS = frozenset({"lower", "upper", "strip", "title", "split", "startswith", "endswith"})


def is_plain(value: Value) -> bool:
    """Whether it is known, and nothing but data."""
    kinds: tuple[type, ...] = (*_SCALARS, dict, *_CONTAINERS.values())
    return value.known and all(isinstance(part.data, kinds) for part in value.walk())


def iterated(value: Value) -> tuple[Value, ...] | None:
    """What a loop over the value would see."""
    if not value.complete or not isinstance(value.data, (dict, *_CONTAINERS.values())):
        return None
    return value.keys or value.children


def shared(value: Value) -> Value:
    return value if value.named else replace(value, named=True)


def spread_pairs(value: Value) -> list[tuple[Value, Value]]:
    """What `**value` adds to a dict."""
    if isinstance(value.data, dict):
        return value.items()
    unknown = Place(value.file, value.line, value.node).unknown()
    return [(unknown, unknown)]


def merged(place: Place, pairs: Iterable[tuple[Value, Value]]) -> Value:
    """A dict. An unknown key may replace any value before it."""
    kept: list[tuple[Value, Value]] = []
    for key, value in pairs:
        if not key.known:
            kept = [(earlier, place.unknown()) for earlier, _ in kept]
        kept.append((key, value))
    return place.mapping(kept)


def operate(place: Place, operation: ast.AST, *operands: Value) -> Value:
    kinds = [type(operand.data) for operand in operands]
    if isinstance(operation, ast.Add) and (kind := list if list in kinds else tuple) in kinds:
        parts = [part for each in operands for part in (each.children if type(each.data) is kind else [each])]
        whole = kinds[0] is kinds[1] and all(operand.complete for operand in operands)
        return place.sequence(parts, kind, complete=whole)
    if isinstance(operation, ast.BitOr) and dict in kinds:
        return merged(place, [pair for operand in operands for pair in spread_pairs(operand)])
    if isinstance(operation, ast.Mult) and _product_size(operands) > MAX_SIZE:
        return place.unknown()
    return _computed(place, _OPERATORS.get(type(operation)), operands, {})


def subscript(place: Place, whole: Value, index: Value) -> Value:
    if isinstance(whole.data, dict) and index.known:
        return whole.get(index.data) or place.unknown()
    if isinstance(whole.data, list | tuple) and whole.complete:
        if isinstance(index.data, slice):
            return place.sequence(whole.children[index.data], type(whole.data))
        if isinstance(index.data, int) and -len(whole.data) <= index.data < len(whole.data):
            return whole.children[index.data]
    return place.unknown()


def formatted(place: Place, value: Value, layout: Value) -> Value:
    """One `{value:layout}` of an f-string."""
    too_wide = re.search(r"\d{4}", layout.text or "")
    return _computed(place, None if too_wide else format, [value, layout], {})


def call_builtin(place: Place, name: str, given: Sequence[Value], keywords: dict[str, Value]) -> Value:
    if name == "dict":
        pairs = [pair for source in given for pair in _pairs_of(source)]
        keys = [Place(place.file, _line_in(place, key)).plain(key) for key in keywords]
        return merged(place, [*pairs, *zip(keys, keywords.values(), strict=True)])
    if name in _CONTAINERS:
        elements = iterated(given[0]) if given else ()
        return place.unknown() if elements is None else place.sequence(elements, _CONTAINERS[name])
    return _computed(place, _PURE.get(name), given, keywords)


def call_method(place: Place, receiver: Value, name: str, given: Sequence[Value]) -> Value:
    if name == "copy" and isinstance(receiver.data, list | dict):
        return receiver
    if isinstance(receiver.data, dict) and receiver.complete:
        match name, given:
            case "keys", []:
                return place.sequence(receiver.keys)
            case "values", []:
                return place.sequence(receiver.children)
            case "items", []:
                return place.sequence(place.sequence(pair, tuple) for pair in receiver.items())
            case "get", [key, *fallback] if key.known:
                return shared(receiver.get(key.data) or (fallback[0] if fallback else place.plain(None)))
    if receiver.text is not None and (name in _TEXT_METHODS or name == "join"):
        return _computed(place, getattr(receiver.text, name), given, {})
    return place.unknown()


def _line_in(place: Place, keyword: str) -> int:
    written = getattr(place.node, "keywords", ())
    return next((each.lineno for each in written if each.arg == keyword), place.line)


def _pairs_of(source: Value) -> list[tuple[Value, Value]]:
    rows = source.elements()
    if rows and source.complete and all(len(row.elements()) == 2 for row in rows):
        return [(row.children[0], row.children[1]) for row in rows]
    return spread_pairs(source)


def _product_size(operands: Sequence[Value]) -> float:
    left, right = (operand.data for operand in operands)
    if isinstance(left, int) and isinstance(right, int):
        return 0 if left.bit_length() + right.bit_length() < 128 else float("inf")
    count, repeated = (left, right) if isinstance(left, int) else (right, left)
    return count * len(repeated) if isinstance(count, int) and isinstance(repeated, str | list | tuple) else 0


def _computed(
    place: Place, function: Callable[..., Any] | None, given: Sequence[Value], keywords: dict[str, Value]
) -> Value:
    if function is None or not all(map(is_plain, [*given, *keywords.values()])):
        return place.unknown()
    try:
        result = function(
            *(each.data for each in given), **{key: each.data for key, each in keywords.items()}
        )
    except (TypeError, ValueError, ArithmeticError):
        return place.unknown()
    return place.plain(result)
