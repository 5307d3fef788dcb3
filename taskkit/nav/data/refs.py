"""What a `ref` of a declaration names in an app's data, such as `plants[id={id}].notes`."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from enum import Enum
from typing import Any

from taskkit.state.values import same


class Gap(Enum):
    """What stands in place of a value."""

    UNKNOWN = "unknown"
    """The data does not say."""
    NO_MATCH = "no match"
    """The data says that there is no such element."""


UNKNOWN, NO_MATCH = Gap.UNKNOWN, Gap.NO_MATCH


class Incomplete(dict[str, Any]):
    """An object that may have further keys."""


_TOKEN = re.compile(r"\[[^\]]*\]?|[^.\[]+")
_SELECTOR = re.compile(r"\[\s*([^=!\s]+)\s*(!?=)\s*(.*?)\s*\]")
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
    """The field of one item of a list. An item that plainly lacks it gives `NO_MATCH`."""
    if isinstance(item, dict) and name in item:
        return item[name]
    return UNKNOWN if item is UNKNOWN or isinstance(item, Incomplete) else NO_MATCH


def resolve(ref: object, data: Any, bound: Mapping[str, str]) -> Any:
    """The value, or a `Gap`. In a filtered list, `UNKNOWN` stands for each item that may belong to it."""
    if not isinstance(ref, str) or not ref.strip():
        return UNKNOWN
    value = data
    for token in _TOKEN.findall(ref.strip()):
        if isinstance(value, Gap):
            break
        value = _step(value, token, bound)
    return value


def _step(value: Any, token: str, bound: Mapping[str, str]) -> Any:
    if selector := _SELECTOR.fullmatch(token):
        return _select(value, selector, bound) if isinstance(value, list) else UNKNOWN
    if parameter := _PARAMETER.fullmatch(token):
        if parameter[1] not in bound:
            return UNKNOWN
        token = bound[parameter[1]]
        if isinstance(value, dict):
            return field_of(value, token)
    if not isinstance(value, list):
        return value.get(token, UNKNOWN) if isinstance(value, dict) else UNKNOWN
    if index := _INDEX.fullmatch(token):
        return value[int(index[1])] if int(index[1]) < len(value) else NO_MATCH
    return len(value) if token == "length" and UNKNOWN not in value else UNKNOWN


def _select(items: list[Any], selector: re.Match[str], bound: Mapping[str, str]) -> Any:
    name, wants_equal, operand = selector[1], selector[2] == "=", selector[3]
    fields = ((item, field_of(item, name)) for item in items)
    if parameter := _PARAMETER.fullmatch(operand):
        if parameter[1] not in bound:
            return UNKNOWN
        text = bound[parameter[1]]
        if wants_equal:
            found = next((item for item, field in fields if as_text(field) == text), NO_MATCH)
            hidden = found is NO_MATCH and any(field_of(item, name) is UNKNOWN for item in items)
            return UNKNOWN if hidden else found
        return [UNKNOWN if field is UNKNOWN else item for item, field in fields if as_text(field) != text]
    wanted = json.loads(operand) if _LITERAL.fullmatch(operand) else operand
    return [
        UNKNOWN if field is UNKNOWN else item
        for item, field in fields
        if field is UNKNOWN or same(field, wanted) == wants_equal
    ]
