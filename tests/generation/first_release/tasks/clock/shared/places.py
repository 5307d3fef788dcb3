"""Paths from the root of the state, such as `apps.clock.alarms[id=a1].label`. A filter matches exactly."""

from __future__ import annotations

import re
from typing import Any

Part = str | tuple[str, str]

_PART = re.compile(r"\[(\w+)=([^\]]*)\]|([^.\[\]]+)")


def parts_of(path: str) -> list[Part]:
    return [key or (field, value) for field, value, key in _PART.findall(path)]


def slot_of(node: Any, part: Part) -> Any:
    """The key or the position that `part` picks in `node`, or None."""
    if isinstance(node, dict):
        return part if part in node else None
    if not isinstance(node, list):
        return None
    if isinstance(part, str):
        return int(part) if part.isdecimal() and int(part) < len(node) else None
    field, value = part
    held = (str(item.get(field)) if isinstance(item, dict) else None for item in node)
    return next((position for position, text in enumerate(held) if text == value), None)


def read(node: Any, path: str | list[Part]) -> Any:
    """None if there is nothing at the path."""
    for part in parts_of(path) if isinstance(path, str) else path:
        slot = slot_of(node, part)
        if slot is None:
            return None
        node = node[slot]
    return node


def items_of(collection: Any) -> list[Any]:
    """The items of a list, or of an object that keeps them by id."""
    return list(collection.values() if isinstance(collection, dict) else collection or ())


def having(collection: Any, field: str, word: str) -> list[Any]:
    """The records whose `field` contains `word`."""
    return [record for record in items_of(collection) if word in str(read(record, field) or "")]
