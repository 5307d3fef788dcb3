"""What a `ref` of a declaration names in an app's data, such as `plants[id={id}].notes`."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any

from taskkit.source.gaps import NO_MATCH, UNKNOWN, Gap, Incomplete
from taskkit.state.values import same

_TOKEN = re.compile(r"\[[^\]]*\]?|[^.\[]+")
_SELECTOR = re.compile(r"\[\s*([\w$-]+)\s*(!?=)\s*(\{\w+\}|[\w-]+)\s*\]")
_PARAMETER = re.compile(r"\{(\w+)\}")
_INDEX = re.compile(r"\[?([0-9]{1,9})\]?")
_LITERAL = re.compile(r"true|false|0|[1-9][0-9]{0,17}")


def parameters_of(ref: str) -> list[str]:
    return _PARAMETER.findall(ref)


def as_text(value: Any) -> str | None:
    """A scalar as JavaScript's `String` spells it; None for anything else."""
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return json.dumps(value) if value is None or isinstance(value, int | float) else None


def field_of(item: Any, name: str) -> Any:
    """The field of one item, or the item itself for `$value`. One that plainly lacks it gives `NO_MATCH`."""
    if name == "$value":
        return item
    if isinstance(item, dict) and name in item:
        return item[name]
    return UNKNOWN if item is UNKNOWN or isinstance(item, Incomplete) else NO_MATCH


class Refs:
    """Resolves refs in data that does not change, so that each list is searched only once."""

    def __init__(self, data: Any) -> None:
        self._data = data
        # Keyed by the identity of a list, which the data or `_subsets` keeps alive.
        self._indexes: dict[tuple[int, str], dict[str | Gap | None, list[Any]]] = {}
        self._subsets: dict[tuple[int, str, bool, str], list[Any]] = {}

    def resolve(self, ref: object, bound: Mapping[str, str]) -> Any:
        """The value, or a `Gap`. In a filtered list, `UNKNOWN` stands for each item that may belong to it."""
        if not isinstance(ref, str) or not ref.strip():
            return UNKNOWN
        value = self._data
        for token in _TOKEN.findall(ref.strip()):
            if isinstance(value, Gap):
                break
            value = self._step(value, token, bound)
        return value

    def having(self, items: list[Any], name: str, text: str | Gap) -> list[Any]:
        """The items of a resolved list whose field is spelt `text`, or is that gap."""
        if (id(items), name) not in self._indexes:
            index = self._indexes[id(items), name] = {}
            for item in items:
                field = field_of(item, name)
                index.setdefault(field if isinstance(field, Gap) else as_text(field), []).append(item)
        return self._indexes[id(items), name].get(text, [])

    def _step(self, value: Any, token: str, bound: Mapping[str, str]) -> Any:
        if any(name not in bound for name in parameters_of(token)):
            return UNKNOWN
        if selector := _SELECTOR.fullmatch(token):
            return self._select(value, selector, bound) if isinstance(value, list) else UNKNOWN
        if parameter := _PARAMETER.fullmatch(token):
            token = bound[parameter[1]]
            if isinstance(value, dict):
                return field_of(value, token)
        if not isinstance(value, list):
            return value.get(token, UNKNOWN) if isinstance(value, dict) else UNKNOWN
        if UNKNOWN in value:
            return UNKNOWN
        if index := _INDEX.fullmatch(token):
            return value[int(index[1])] if int(index[1]) < len(value) else NO_MATCH
        return len(value) if token == "length" else UNKNOWN

    def _select(self, items: list[Any], selector: re.Match[str], bound: Mapping[str, str]) -> Any:
        name, equal, operand = selector[1], selector[2] == "=", selector[3]
        if parameter := _PARAMETER.fullmatch(operand):
            if not equal:
                return UNKNOWN
            found = self.having(items, name, bound[parameter[1]])
            return found[0] if found else UNKNOWN if self.having(items, name, UNKNOWN) else NO_MATCH
        key = (id(items), name, equal, operand)
        if key not in self._subsets:
            wanted = json.loads(operand) if _LITERAL.fullmatch(operand) else operand
            fields = ((item, field_of(item, name)) for item in items)
            self._subsets[key] = [
                UNKNOWN if field is UNKNOWN else item
                for item, field in fields
                if field is UNKNOWN or same(field, wanted) == equal
            ]
        return self._subsets[key]
