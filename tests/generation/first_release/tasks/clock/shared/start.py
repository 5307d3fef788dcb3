"""The state in which a task starts: goals unmet, answers seeded, and look-alikes beside its records."""

from __future__ import annotations

import zlib
from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any

from .places import Part, parts_of, read, slot_of

# A copy lands among the first records, where a long list still shows it.
_FIRST_RECORDS = 8


class Start:
    """Collects edits of `state`, which it leaves alone, into a `patch` for `env.set_state`."""

    def __init__(self, state: Mapping[str, Any]) -> None:
        self.patch: dict[str, Any] = {}
        self._state = state

    def set(self, path: str, value: Any) -> None:
        *parents, last = parts_of(path)
        self._editable(parents)[last] = value

    def set_other(self, path: str, goal: Any, choices: Sequence[Any] = (False, True)) -> None:
        """Start at the choice after the goal."""
        self.set(path, choices[(choices.index(goal) + 1) % len(choices)])

    def clear_if(self, path: str, goal: Any) -> None:
        """A made-up text may happen to be the one that is there."""
        if str(read(self._state, path)) == str(goal):
            self.set(path, type(read(self._state, path))())

    def include(self, path: str, value: Any) -> None:
        items = self._editable(parts_of(path))
        if value not in items:
            items.append(value)

    def exclude(self, path: str, value: Any, key: str | None = None) -> None:
        items = self._editable(parts_of(path))
        items[:] = [item for item in items if (read(item, key) if key else item) != value]

    def add_look_alike(self, path: str, copy_id: Any, field: str, name: str) -> None:
        """Put a copy of the record at `path` before it, under a name that is almost the same."""
        items, position, copy = self._copy(path, copy_id, field, name)
        items.insert(position, copy)

    def add_copies(self, path: str, field: str, names: Mapping[Any, str], count: int | None = None) -> None:
        """Scatter copies of the record at `path` over its list: the first `count` of `names`, by id."""
        for copy_id, name in list(names.items())[:count]:
            items, _, copy = self._copy(path, copy_id, field, name)
            items.insert(zlib.crc32(name.encode()) % (min(len(items), _FIRST_RECORDS) + 1), copy)

    def _copy(self, path: str, copy_id: Any, field: str, name: str) -> tuple[list[Any], int, Any]:
        *parents, pick = parts_of(path)
        items = self._editable(parents)
        position = slot_of(items, pick)
        if position is None:
            raise LookupError(f"nothing is stored at {path}")
        copy = {**deepcopy(items[position]), pick[0]: copy_id}
        *inner, last = parts_of(field)
        read(copy, inner)[last] = name
        return items, position, copy

    def _editable(self, parts: Sequence[Part]) -> Any:
        """The patch's own node at this place. A patch replaces a list whole, so a list is copied."""
        node, held = self.patch, self._state
        for depth, part in enumerate(parts):
            assert isinstance(part, str)
            held = read(held, [part])
            if isinstance(held, list):
                if part not in node:
                    node[part] = deepcopy(held)
                found = read(node[part], list(parts[depth + 1 :]))
                if found is None:
                    raise LookupError(f"nothing is stored at {list(parts)}")
                return found
            node = node.setdefault(part, {})
        return node
