"""How an instruction names a record, and which other records the same words would fit."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from taskkit.base.names import words
from taskkit.base.templates import template_names
from taskkit.proof.instance import Instance
from taskkit.proof.spellings import folded, spells
from taskkit.state.edits import Address, scalars, value_at, walk
from taskkit.state.item_pairs import identity_key

Mention = tuple[tuple[str, ...], str]
"""A field, by its keys, and the value in it that the instruction spells."""


class Naming:
    def __init__(self, instance: Instance) -> None:
        self._instance = instance
        self._state = instance.baseline.state

    def mentions(self, record: Any) -> set[Mention]:
        """What the instruction says of a record, and of the records that it refers to by id."""
        found = self._own_mentions(record)
        for address, value in scalars(record):
            if len(address) == 1 and words(str(address[0]))[1:][-1:] == ["id"]:
                for _, other in self.records_with_id(value):
                    found |= {((str(address[0]), *keys), text) for keys, text in self._own_mentions(other)}
        return found

    def siblings(self, address: Address) -> Iterator[tuple[Address, Any]]:
        for position, record in enumerate(value_at(self._state, address[:-1])):
            if position != address[-1] and isinstance(record, dict):
                yield (*address[:-1], position), record

    def records_with_id(self, value: object) -> list[tuple[Address, Any]]:
        return self._records_by_id.get(str(value), [])

    @cached_property
    def records(self) -> list[tuple[Address, dict[str, Any]]]:
        """Each record of a list in the task's apps, at the start."""
        roots = [*(("apps", app) for app in self._instance.task.apps), ("os", "providers")]
        return [
            (address, value)
            for root in roots
            for address, value in walk(value_at(self._state, root), root)
            if isinstance(value, dict) and isinstance(address[-1], int)
        ]

    @cached_property
    def said_values(self) -> dict[str, Any]:
        """The parameters that the instruction speaks of."""
        template = next(iter(self._instance.task.templates), "")
        names = template_names(template) or ()
        return {name: value for name, value in self._instance.params.items() if name in names}

    @cached_property
    def _records_by_id(self) -> dict[str, list[tuple[Address, Any]]]:
        by_id: dict[str, list[tuple[Address, Any]]] = {}
        for address, record in self.records:
            if key := identity_key([record]):
                by_id.setdefault(str(record[key]), []).append((address, record))
        return by_id

    def _own_mentions(self, record: Any) -> set[Mention]:
        return {
            (tuple(part for part in address if isinstance(part, str)), folded(str(value)))
            for address, value in scalars(record)
            if (len(str(value)) > 1 or not isinstance(value, str))
            and spells(self._instance.instruction, value)
        }
