"""Following a state path through the static state."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from taskkit.base.errors import nearest
from taskkit.lint.tasks.state_data import StaticState, Store
from taskkit.nav.written_steps import has_placeholder
from taskkit.source.gaps import UNKNOWN, Incomplete
from taskkit.state.paths import (
    AnyItem,
    AnyKey,
    Filter,
    Key,
    Projection,
    Segment,
    held_key,
    lookup,
    position_of,
    reads_as,
    render,
)

IDENTITY_FIELDS = ("id", "wxid", "mid", "uid", "bookId", "chatId", "contactId", "messageId", "key")
"""MobileGym diffs a list by identity if its first item has one of these."""

_SCRATCH = "_temp"


@dataclass(frozen=True)
class MissingKey:
    key: str
    parent: str
    advice: str


@dataclass(frozen=True)
class Pick:
    """A segment that chooses among the items of the list at `parent`."""

    parent: str
    segment: Segment
    items: list[Any]
    matches: list[Any]

    @property
    def identity(self) -> str | None:
        first = self.items[0] if self.items and isinstance(self.items[0], dict) else {}
        return next((name for name in IDENTITY_FIELDS if name in first), None)


@dataclass
class Trace:
    values: list[Any] = field(default_factory=list)
    """All that the path may lead to at the start. None stands for absence."""
    known: bool = True
    """Whether the files give the whole of `values`."""
    missing: MissingKey | None = None
    picks: list[Pick] = field(default_factory=list)


def trace(state: StaticState, segments: Sequence[Segment]) -> Trace:
    """`segments` start at the top of the state. A filter with a placeholder may pick any item."""
    match segments:
        case [Key("os"), *_]:
            return _Tracer(state.os, segments, 1).run()
        case [Key("apps"), Key(app), *_] if store := state.app(app):
            return _Tracer(store, segments, 2).run()
    return Trace(known=False)


class _Tracer:
    def __init__(self, store: Store, segments: Sequence[Segment], start: int) -> None:
        self._store, self._segments, self._start = store, segments, start
        self._cursor = start
        self._trace = Trace([store.values])

    def run(self) -> Trace:
        result = self._trace
        while True:
            if any(node is UNKNOWN for node in result.values):
                return self._give_up()
            if self._cursor == len(self._segments) or result.missing:
                return result
            objects = [node for node in result.values if isinstance(node, dict)]
            lists = [node for node in result.values if isinstance(node, list)]
            if not objects and not lists:
                return self._give_up()
            result.values = self._in_objects(objects) if objects else self._in_lists(lists)

    def _give_up(self) -> Trace:
        self._trace.values, self._trace.known = [], False
        return self._trace

    @property
    def _parent(self) -> str:
        return render(self._segments[: self._cursor])

    def _in_objects(self, objects: list[dict[str, Any]]) -> list[Any]:
        segment = self._segments[self._cursor]
        if isinstance(segment, AnyKey):
            self._cursor += 1
            return [value for node in objects for value in node.values()]
        if not isinstance(segment, Key) or has_placeholder(segment.name):
            return [UNKNOWN]
        for node in objects:
            name, after = held_key(node, self._segments, self._cursor)
            if name is not None:
                self._cursor = after
                return [node.get(name) for node in objects]
        return self._absent(segment.name, objects)

    def _in_lists(self, lists: list[list[Any]]) -> list[Any]:
        segment = self._segments[self._cursor]
        items = [item for node in lists for item in node]
        if not items or any(item is UNKNOWN for item in items):
            return [UNKNOWN]
        objects = [item for item in items if isinstance(item, dict)]
        if isinstance(segment, Filter | Projection):
            head = segment.field.partition(".")[0]
            if has_placeholder(segment.field) or not objects:
                return [UNKNOWN]
            if not any(head in item for item in objects):
                return self._absent(head, objects)
        position = position_of(segment)
        match segment:
            case Projection(name):
                self._cursor += 1
                return [lookup(item, name) for item in objects]
            case Filter(name, value) if not has_placeholder(value):
                fields = [lookup(item, name) for item in objects]
                if any(held is UNKNOWN for held in fields):
                    return [UNKNOWN]
                matches = [item for item, held in zip(objects, fields, strict=True) if reads_as(held, value)]
            case Filter() | AnyItem():
                matches = items
            case _ if position is not None:
                matches = [node[position] for node in lists if position < len(node)]
            case _:
                return [UNKNOWN]
        if len(lists) == 1:
            self._trace.picks.append(Pick(self._parent, segment, items, matches))
        self._cursor += 1
        if not matches:
            # The other items still show which keys the missing one would have.
            self._trace.known = False
        return matches or items

    def _absent(self, key: str, objects: list[dict[str, Any]]) -> list[Any]:
        siblings = {name for node in objects for name in node}
        if self._may_appear(key, objects, siblings):
            return [UNKNOWN]
        if key in self._store.places:
            advice = f"That key is at {render(self._segments[: self._start])}.{self._store.places[key]}."
        else:
            advice = f"Nearest: {', '.join(nearest(key, siblings, 3))}."
        self._trace.missing = MissingKey(key, self._parent, advice)
        return []

    def _may_appear(self, key: str, objects: list[dict[str, Any]], siblings: set[str]) -> bool:
        source = self._store.source
        at_top = self._cursor == self._start
        if key == _SCRATCH or not siblings:
            return True
        if not at_top:
            holder = self._segments[self._cursor - 1]
            if any(isinstance(node, Incomplete) for node in objects):
                return True
            if isinstance(holder, Key) and (_is_table(objects[0]) or source.is_open_map(holder.name)):
                return True
        if key in self._store.places:  # the source names it anyway, for its other place
            return source.puts_beside(key, siblings)
        if isinstance(self._segments[self._cursor], Filter | Projection):
            # It selects among items that are there, and words such as `name` occur in any source.
            return source.puts_beside(key, siblings - set(IDENTITY_FIELDS)) or source.writes(key)
        return source.names(key)


def _is_table(node: Any) -> bool:
    """Whether an object's keys are data, such as ids or dates."""
    if not isinstance(node, dict):
        return False
    return all(
        not (key.isascii() and key.isidentifier()) or key[-1].isdigit() or _is_record_of(key, value)
        for key, value in node.items()
    )


def _is_record_of(key: str, value: Any) -> bool:
    return isinstance(value, dict) and any(value.get(name) == key for name in IDENTITY_FIELDS)
