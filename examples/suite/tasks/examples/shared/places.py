"""Paths from the root of the state, such as `apps.clock.alarms[id=a1].label`. A filter matches exactly."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

Part = str | tuple[str, str]

ANY = "*"
IDENTITY_KEYS = ("id", "wxid", "mid", "uid", "bookId", "chatId", "contactId", "messageId", "key")

_PART = re.compile(r"\[([\w.]+)=([^\]]*)\]|([^.\[\]]+)")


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
    held = (str(read(item, field)) if isinstance(item, dict) else None for item in node)
    return next((position for position, text in enumerate(held) if text == value), None)


def read(node: Any, path: str | Sequence[Part]) -> Any:
    """None if there is nothing at the path."""
    for part in parts_of(path) if isinstance(path, str) else path:
        slot = slot_of(node, part)
        if slot is None:
            return None
        node = node[slot]
    return node


def expand(node: Any, path: str | Sequence[Part]) -> Iterator[tuple[list[Part], Any]]:
    """Each place that a path with stars stands for, as in `chats[id=*].messages[*]`, with what is there."""
    parts = parts_of(path) if isinstance(path, str) else path
    if not parts:
        yield [], node
        return
    for own, slot in _slots(node, parts[0]):
        for rest, value in expand(node[slot], parts[1:]):
            yield [own, *rest], value


def _slots(node: Any, part: Part) -> list[tuple[Part, Any]]:
    if ANY not in (part, part[-1] if isinstance(part, tuple) else None):
        return [] if (slot := slot_of(node, part)) is None else [(part, slot)]
    if isinstance(node, dict):
        return [(key, key) for key in node]
    return [
        (str(at) if isinstance(part, str) else (part[0], str(read(item, part[0]))), at)
        for at, item in enumerate(node if isinstance(node, list) else ())
    ]


def path_of(parts: Sequence[Part]) -> str:
    return "".join(f".{each}" if isinstance(each, str) else f"[{each[0]}={each[1]}]" for each in parts)[1:]


def key_of(record: Any) -> str | None:
    """The field that tells it from the other records of its list."""
    return next((key for key in IDENTITY_KEYS if key in record), None) if isinstance(record, dict) else None


def members_of(collection: Any) -> dict[str, Any]:
    """The items of a list or a table, each by its id. One without an id goes by all that it holds."""
    if isinstance(collection, dict):
        return collection
    members: dict[str, Any] = {}
    for item in collection or ():
        own = str(item[key] if (key := key_of(item)) else item)
        while own in members:
            own += "'"
        members[own] = item
    return members


def items_of(collection: Any) -> list[Any]:
    """The items of a list, or of an object that keeps them by id."""
    return list(collection.values() if isinstance(collection, dict) else collection or ())
