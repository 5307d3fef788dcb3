"""What a program may name, and its type: from the apps' models, and from the state that they start with."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from taskkit.appmodel.calls import names_in, references
from taskkit.appmodel.facts import ISO_DAY, slots_of
from taskkit.appmodel.fields import Typist, shape_of
from taskkit.appmodel.format import AppModel, Argument, Collection, Operation, TypedField
from taskkit.appmodel.world import DATA, World
from taskkit.base.names import snake
from taskkit.program.lexicon import Lexicon
from taskkit.program.tree import Kind, Type
from taskkit.runtime.places import expand, key_of

EACH = "[*]"

_FIRST_COPY_NUMBER = 9000
_INSTANT = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d")
_KINDS: dict[str, Kind] = {"number": "number", "money": "number", "time": "time", "switch": "switch"}


@dataclass(frozen=True)
class AppSchema:
    """A place is a path from the root, with `[*]` for whatever picks a record."""

    model: AppModel
    pristine: World
    name: str
    lexicon: Lexicon
    """In the language of the instruction."""
    own: Lexicon
    """In the app's."""

    @property
    def id(self) -> str:
        return self.model.app

    @cached_property
    def world(self) -> World:
        return self.pristine.furnished(self.model.operations)

    @cached_property
    def collections(self) -> dict[str, Collection]:
        """By the place of their records."""
        found = self.world.collections.values()
        return {shape_of(each.path) + EACH: self._typist.collection(each) for each in found}

    @cached_property
    def roots(self) -> dict[str, str]:
        """The path that each name after the app's stands for."""
        own = {key: f"apps.{self.id}.{key}" for key in self.world.read(f"apps.{self.id}")}
        known = {each.path for each in self.model.collections}
        lists = {
            each.name: each.path
            for each in self.collections.values()
            if "*" not in each.path and (each.path in known or not each.path.startswith("os."))
        }
        return {snake(key, key): path for key, path in own.items()} | own | lists

    @cached_property
    def user_names(self) -> set[str]:
        return {name for key in ("user", "userInfo") for name in self.samples(f"apps.{self.id}.{key}.name")}

    def samples(self, place: str) -> list[Any]:
        found = expand({**self.world.state, DATA: self.world.data}, place)
        return [value for _, value in found if value is not None]

    def keys(self, place: str) -> list[str]:
        """Of the records at a place, with those that only an operation gives them."""
        held = [key for record in self.samples(place) if isinstance(record, dict) for key in record]
        made = [own.removeprefix(f"{place}.") for own, _, _ in self._stores if own.startswith(f"{place}.")]
        return list(dict.fromkeys([*held, *(key.partition(".")[0].removesuffix(EACH) for key in made)]))

    def key(self, place: str) -> str | None:
        return key_of(next(iter(self.samples(place)), None))

    def spare_id(self, place: str, number: int) -> str | int:
        """For a record that set-up adds, of the type that the app's ids have."""
        return copy_id(next(iter(self.samples(f"{place}.{self.key(place)}")), ""), number)

    def title(self, place: str) -> str | None:
        return self.collections[place].title if place in self.collections else None

    def type_at(self, place: str) -> Type:
        samples = self.samples(place)
        if place + EACH in self.collections or (samples and isinstance(samples[0], list)):
            return Type("list", place, item=self.type_at(place + EACH))
        if samples and isinstance(samples[0], dict):
            return Type("record", place)
        known = self._fields.get(place) or self._fields.get(place.removesuffix(EACH))
        to = self._target(place, known)
        if labels := self.labels(place):
            return Type("option", place, labels=labels, to=to)
        if not samples:
            stored = (value for own, value, _ in self._stores if own == place)
            is_a_flag = any(isinstance(each, bool) or str(each).endswith(".stored}") for each in stored)
            return Type("switch" if is_a_flag else "text", place)
        typed = known.type if known and known.type != "list" else self._typist.type_of(place, samples)
        if typed == "date" or all(_INSTANT.match(str(each)) for each in samples):
            return Type("day" if all(ISO_DAY.fullmatch(str(each)) for each in samples) else "moment", place)
        return Type(_KINDS.get(typed, "text"), place, to=to)

    def labels(self, place: str) -> tuple[tuple[Any, str], ...]:
        """The options that an operation can store there."""
        for own, template, operation in self._stores:
            for argument in operation.arguments if own == place else ():
                if argument.options and template == f"{{{argument.name}.stored}}":
                    plain = (each for each in argument.options if not isinstance(each.stored, dict | list))
                    return tuple((each.stored, each.label) for each in plain)
        return ()

    def constants(self, place: str) -> list[Any]:
        """What operations store there whatever their arguments."""
        return [value for own, value, _ in self._stores if own == place and not names_in(value)]

    def is_keyword(self, place: str) -> bool:
        """Whether the field holds one of a few words, as a status does."""
        return place in self._fields and self._fields[place].type == "option"

    def is_itemised(self, place: str) -> bool:
        """Whether the records of a plain list hold undated lines with numbers, as an order does."""
        lists = (each for own, each in self.collections.items() if own.startswith(f"{place}."))
        kinds = ({own.type for own in each.fields} for each in lists)
        has_lines = any(each & {"number", "money"} and "date" not in each for each in kinds)
        return bool(place) and has_lines and isinstance(self.samples(place.removesuffix(EACH))[0], list)

    def clock_fields(self, place: str) -> tuple[str, str] | None:
        """The keys of records that keep a time as an hour and a minute."""
        found = {
            str(template).rpartition(".")[2]: own.removeprefix(f"{place}.")
            for own, template, _ in self._stores
            if own.startswith(f"{place}.")
        }
        return (found["hour}"], found["minute}"]) if {"hour}", "minute}"} <= found.keys() else None

    def place_of(self, argument: Argument) -> str:
        """Of the records that an argument takes."""
        return next(
            (place for place, each in self.collections.items() if each.name == argument.collection), ""
        )

    def named_by(self, place: str) -> list[str]:
        """The keys by which steps find the records at a place."""
        found = (
            reference.partition(".")[2]
            for operation in self.model.operations
            for reference in references([step.params for step in operation.steps])
            if self.place_of(operation.argument(reference.partition(".")[0])) == place
        )
        return sorted({key for key in found if key and self.samples(f"{place}.{key}")})

    def stores_of(self, operation: Operation, argument: Argument) -> list[str]:
        """The places that get its value."""
        return [
            own for own, held, each in self._stores if each is operation and f"{{{argument.name}" in str(held)
        ]

    @cached_property
    def _typist(self) -> Typist:
        return Typist(self.world, self.model.operations, self.model.views)

    @cached_property
    def _fields(self) -> dict[str, TypedField]:
        inner = {
            f"{place}.{own.name}": own for place, each in self.collections.items() for own in each.fields
        }
        return {each.name: each for each in self._typist.values()} | inner

    @cached_property
    def _stores(self) -> list[tuple[str, Any, Operation]]:
        return [(*pair, each) for each in self.model.operations for pair in _stored_by(each)]

    def _target(self, place: str, known: TypedField | None) -> str:
        """The key of a record may point into another list too, as that of a book on a shelf does."""
        if known and known.to:
            return next(own for own, each in self.collections.items() if each.name == known.to)
        held = {str(each) for each in self.samples(place)}
        if not (held and snake(place.rpartition(".")[2]).endswith("_id")):
            return ""
        fitting = (
            own
            for own, each in self.collections.items()
            if each.key == "id"
            and not place.startswith(own)
            and held <= {*map(str, self.samples(f"{own}.id"))}
        )
        return max(fitting, key=lambda own: self.collections[own].count, default="")


def _stored_by(operation: Operation) -> Iterator[tuple[str, Any]]:
    for slot, template in slots_of(operation.effects).items():
        if slot.field or slot.kind == "set":
            yield shape_of(slot.path) + (f"{EACH}.{slot.field}" if slot.field else ""), template


@dataclass(frozen=True)
class Schema:
    apps: Mapping[str, AppSchema]
    """By the name that a program has for each."""

    def of(self, app: str) -> AppSchema:
        return next(each for each in self.apps.values() if each.id == app)

    def at(self, place: str) -> AppSchema:
        """The app that knows a place. The system's stores and the data files go by who has such a list."""
        apps: Sequence[AppSchema] = list(self.apps.values())
        own = (each for each in apps if f"{place}.".startswith(f"apps.{each.id}."))
        listing = (
            app for app in apps for each in app.model.collections if place.startswith(shape_of(each.path))
        )
        return next(own, None) or next(listing, None) or next((a for a in apps if a.samples(place)), apps[0])

    @property
    def lexicon(self) -> Lexicon:
        return next(iter(self.apps.values())).lexicon


def outer_place(place: str) -> str:
    """Of the outermost record that a place lies in, or nothing."""
    return "".join(place.partition(EACH)[:2]) if EACH in place else ""


def keys_on(place: str) -> list[str]:
    """Below its app. A value that is stored nowhere has one empty key."""
    keys = place.replace(EACH, "").split(".")
    return keys[2:] or keys[-1:]


def copy_id(like: object, number: int) -> str | int:
    """An id for a record that set-up adds, of the type that the app's ids have."""
    return (
        _FIRST_COPY_NUMBER + number
        if isinstance(like, int)
        else f"extra_{chr(ord('a') + number % 26) * (1 + number // 26)}"
    )
