"""The state of a scaffolded app: sample lists, and a place for what each control changes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from taskkit.appmodel.crawl.explore.names import unused
from taskkit.base.names import pascal

SAMPLES = 3
FIRST_ID = "1"
"""Every list has the same ids, so that an id which one page hands to the next always finds an item."""

Scalar = str | bool | int | float | None
KeyPath = tuple[str, ...]

_KEY = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
# The actions of a checkout's store lie beside its data, and JavaScript gives every object the others.
_RESERVED = ("update", "constructor", "prototype", "toString", "valueOf", "hasOwnProperty", "toJSON", "state")


@dataclass(eq=False)
class Collection:
    """A list of records. Each has an `id`, its `aliases`, which hold the id too, and the `fields`."""

    path: KeyPath
    has_samples: bool = True
    aliases: list[str] = field(default_factory=list)
    fields: dict[str, Scalar] = field(default_factory=dict)

    def add_field(self, name: str, initial: Scalar) -> str:
        key = unused(name, {"id", *self.aliases, *self.fields, *_RESERVED})
        self.fields[key] = initial
        return key

    def add_alias(self, name: str) -> None:
        if is_key(name) and name not in ("id", *self.aliases, *self.fields):
            self.aliases.append(name)


class Data:
    def __init__(self, names: Sequence[str], detail: str) -> None:
        self.tree: dict[str, Any] = {}
        self._names = names
        self._detail = detail

    def at(self, path: KeyPath) -> Any:
        value: Any = self.tree
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def put(self, path: KeyPath, value: Scalar | list[str] | Collection) -> bool:
        """At exactly this path, if it is free."""
        holder = self.tree
        if not all(map(is_key, path)):
            return False
        for key in path[:-1]:
            holder = holder.setdefault(key, {})
            if not isinstance(holder, dict):
                return False
        if path[-1] in holder:
            return False
        holder[path[-1]] = value
        return True

    def put_near(self, path: KeyPath, value: Scalar | Collection) -> KeyPath:
        """At this path, with whichever key is in the way numbered."""
        holder, found = self.tree, []
        for key in path[:-1]:
            leaves = {name for name, held in holder.items() if not isinstance(held, dict)}
            found.append(unused(key, {*leaves, *_RESERVED}))
            holder = holder.setdefault(found[-1], {})
        last = unused(path[-1], {*holder, *_RESERVED})
        holder[last] = value
        return (*found, last)

    def samples(self, path: KeyPath) -> Collection:
        """The list of sample items at this path, made if need be."""
        for collection in self.collections():
            if collection.has_samples and collection.path == path:
                return collection
        collection = Collection(path, fields={"name": "", "detail": ""})
        collection.path = self.put_near(path, collection)
        return collection

    def entries(self, name: str) -> Collection:
        """A new, empty list."""
        collection = Collection((name,), has_samples=False)
        collection.path = self.put_near((name,), collection)
        return collection

    def collections(self, holder: dict[str, Any] | None = None) -> Iterator[Collection]:
        for value in (self.tree if holder is None else holder).values():
            if isinstance(value, Collection):
                yield value
            elif isinstance(value, dict):
                yield from self.collections(value)

    def to_json(self) -> dict[str, Any]:
        order = list(self.collections())

        def plain(value: Any) -> Any:
            if isinstance(value, Collection):
                return self._records(value, order.index(value)) if value.has_samples else []
            return {key: plain(item) for key, item in value.items()} if isinstance(value, dict) else value

        return dict(plain(self.tree))

    def _records(self, collection: Collection, position: int) -> list[dict[str, Scalar]]:
        records = []
        for number in range(1, SAMPLES + 1):
            name = self._names[(position * SAMPLES + number - 1) % len(self._names)]
            ids = dict.fromkeys(("id", *collection.aliases), str(number))
            texts = {"name": name, "detail": self._detail.format(number=100 * (position + 1) + number)}
            records.append({**ids, **collection.fields, **texts})
        return records


def is_key(text: str) -> bool:
    return bool(_KEY.fullmatch(text)) and text not in _RESERVED


def camel(*parts: str, fallback: str = "value") -> str:
    name = pascal(*parts).lstrip("0123456789")
    return name[0].lower() + name[1:] if name else fallback
