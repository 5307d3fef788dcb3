"""The type of each field and value: by what it holds, how pages spell it, and what operations store in it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

from taskkit.appmodel.calls import names_in
from taskkit.appmodel.facts import CLOCK_TIME, ISO_DAY, moment_of, slots_of
from taskkit.appmodel.format import Collection, FieldType, Operation, TypedField, View
from taskkit.appmodel.world import World, fields_of, records_in
from taskkit.base.names import words

_CURRENCY = re.compile("[¥￥$€£元]")
_KEYWORD = re.compile(r"[A-Za-z][A-Za-z_-]{0,23}")
# Longer runs of digits, and those with a leading zero, are codes.
_MEASURE = re.compile(r"-?(0|[1-9][0-9]{0,3})(\.[0-9]+)?")
_MOST_KEYWORDS = 8
_VALUE_DEPTH = 6


class Typist:
    def __init__(self, world: World, operations: Sequence[Operation], views: Sequence[View]) -> None:
        self._world = world
        self._money = {
            shape_of(each.path) for view in views for each in view.shows if _CURRENCY.search(each.spelt or "")
        }
        self._options = dict(pair for operation in operations for pair in _options_of(operation))
        self._ids = {
            name: {str(record.get(each.key)) for record in world.all_records(each)}
            for name, each in world.collections.items()
            if each.key
        }

    def collection(self, collection: Collection) -> Collection:
        held: dict[str, list[Any]] = {}
        for record in self._world.all_records(collection):
            for name, value in fields_of(record):
                if not any(map(str.isdecimal, name.split("."))):  # an inner list is a collection of its own
                    held.setdefault(name, []).append(value)
        lead = shape_of(f"{collection.path}[*]")
        return collection.but(
            fields=[
                self._field(name, f"{lead}.{name}", values, collection.name if name == collection.key else "")
                for name, values in held.items()
            ]
        )

    def values(self) -> list[TypedField]:
        """Those of the app's state that lie in no record."""
        root = f"apps.{self._world.app}"
        inside = tuple(f"{each.path.removesuffix('.*')}." for each in self._world.collections.values())
        found = fields_of(self._world.read(root), f"{root}.", _VALUE_DEPTH)
        return [self._field(path, path, [value]) for path, value in found if not path.startswith(inside)]

    def _field(self, name: str, shape: str, values: list[Any], key_of: str = "") -> TypedField:
        values = [value for value in values if value != ""] or values
        if all(isinstance(value, list) for value in values):
            members = [member for value in values for member in value if not records_in(value)]
            return TypedField(name=name, type="list", to=self._target(name, members))
        if shape in self._options:
            return TypedField(name=name, type="option", options=self._options[shape])
        if not key_of and (target := self._target(name, values)):
            return TypedField(name=name, type="reference", to=target)
        kind = "text" if key_of else self.type_of(shape, values)
        return TypedField(name=name, type=kind, options=sorted(set(values)) if kind == "option" else [])

    def type_of(self, shape: str, values: list[Any]) -> FieldType:
        texts = [value for value in values if isinstance(value, str)]
        if all(isinstance(value, bool) for value in values):
            return "switch"
        if all(moment_of(value) or ISO_DAY.fullmatch(str(value)) for value in values):
            return "date"
        if all(CLOCK_TIME.fullmatch(str(value)) for value in values):
            return "time"
        if all(isinstance(value, int | float) or _MEASURE.fullmatch(str(value)) for value in values):
            return "money" if shape in self._money else "number"
        repeats = 1 < len(set(texts)) <= min(_MOST_KEYWORDS, len(texts) // 2)
        return "option" if texts == values and repeats and all(map(_KEYWORD.fullmatch, texts)) else "text"

    def _target(self, name: str, values: list[Any]) -> str | None:
        """The smallest collection that has all these ids. A quantity of 1 is not the item 1."""
        held = {str(value) for value in values}
        if not held or (all(map(str.isdecimal, held)) and not {"id", "ids"} & {*words(name)}):
            return None
        fitting = (each for each, ids in self._ids.items() if held <= ids)
        return min(fitting, key=lambda each: len(self._ids[each]), default=None)


def starred(template: str) -> str:
    """The path with a star for whatever picks a record."""
    return re.sub(r"\{[^}]*}", "*", re.sub(r"\[[^]]*]", "[*]", template))


def shape_of(template: str) -> str:
    """The same for a list and a table."""
    return starred(template).replace(".*", "[*]")


def _options_of(operation: Operation) -> Iterator[tuple[str, list[Any]]]:
    for slot, template in slots_of(operation.effects).items():
        for argument in map(
            operation.argument, names_in(template) if slot.kind == "set" or slot.field else ()
        ):
            if argument.options and template == f"{{{argument.name}.stored}}":
                path = f"{slot.path}[*].{slot.field}" if slot.field else slot.path
                yield shape_of(path), [each.stored for each in argument.options]
