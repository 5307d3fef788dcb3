"""An operation with values for its arguments: the steps that it takes, and whether its effects came about."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import chain
from string import Formatter
from typing import Any

from taskkit.appmodel.facts import Facts, Slot, moment_of, slots_of
from taskkit.appmodel.format import Argument, Effect, Operation, OperationStep
from taskkit.appmodel.world import Record, World, records_in
from taskkit.base.errors import TaskkitError, unknown_name
from taskkit.base.templates import template_fields
from taskkit.phone.steps import Step
from taskkit.runtime.checks import is_same
from taskkit.state.paths import lookup

WHOLE = ""
"""Of a value with parts, the key of the one that its bare name gives."""

PARTS = {
    "option": ("label", "key", "stored"),
    "switch": ("stored",),
    **dict.fromkeys(("time", "duration"), ("hour", "minute", "minutes")),
}
"""Of a record, they are its fields."""

_TIME = re.compile(r"([01]?[0-9]|2[0-3]):([0-5][0-9])")
_SWITCH_WORDS = {"on": True, "true": True, "off": False, "false": False}


class BadArgument(TaskkitError):
    """The values do not suit the operation, whatever the phone shows."""


def references(template: object) -> Iterator[str]:
    """Each `name` or `name.part` in a template, or in the lists and objects around it."""
    if isinstance(template, str):
        yield from template_fields(template) or ()
    elif isinstance(template, dict | list):
        for inner in [*template, *template.values()] if isinstance(template, dict) else template:
            yield from references(inner)


def names_in(template: object) -> set[str]:
    return {reference.partition(".")[0] for reference in references(template)}


def fill(template: Any, values: Mapping[str, Any]) -> Any:
    """As `str.format` does, but over data and never attributes. A lone placeholder keeps its type."""
    if isinstance(template, dict):
        return {fill(key, values): fill(value, values) for key, value in template.items()}
    if isinstance(template, list):
        return [fill(item, values) for item in template]
    if not isinstance(template, str):
        return template
    pieces = list(Formatter().parse(template))
    if len(pieces) == 1 and pieces[0][1] and not (pieces[0][0] or pieces[0][2]):
        return _part(values, pieces[0][1])
    return "".join(
        text + (_shown(_part(values, name), spec or "") if name else "") for text, name, spec, _ in pieces
    )


def _part(values: Mapping[str, Any], reference: str) -> Any:
    name, _, part = reference.partition(".")
    value = values[name]
    return (lookup(value, part) if part else value[WHOLE]) if isinstance(value, dict) else value


def _shown(value: object, spec: str) -> str:
    return (
        format(value, spec.removesuffix("d"))
        if isinstance(value, int | float)
        else ""
        if value is None
        else str(value)
    )


@dataclass(frozen=True)
class Call:
    operation: Operation
    given: dict[str, Any]
    values: dict[str, Any]
    """For templates: a record with its fields, an option with its label, a time with its hour."""
    pristine: World
    searches: bool = False

    @classmethod
    def of(cls, operation: Operation, given: Mapping[str, Any], pristine: World) -> Call:
        known = [each.name for each in operation.arguments]
        if strays := [name for name in given if name not in known]:
            raise unknown_name(f"argument of {operation.name}", strays[0], known)
        values: dict[str, Any] = {}
        for argument in operation.arguments:
            if given.get(argument.name) is not None:
                values[argument.name] = _bound(operation, argument, given[argument.name], values, pristine)
            elif not argument.optional:
                raise BadArgument(
                    f"{operation.name} needs `{argument.name}`", remedy=f"Give a {argument.type}."
                )
        return cls(operation, {name: given[name] for name in values}, values, pristine)

    @cached_property
    def start(self) -> dict[str, Any]:
        """The state that it needs, by path from the root."""
        start: dict[str, Any] = fill(self.operation.start, self.values)
        return start

    @cached_property
    def world(self) -> World:
        return self.pristine.given(self.start)

    @property
    def texts(self) -> list[str]:
        return [value for value in self.values.values() if isinstance(value, str)]

    def taken(self) -> list[OperationStep]:
        steps = self.operation.search_steps if self.searches else self.operation.steps
        return [step for step in steps if not step.when or self._calls_for(step.when)]

    def steps(self) -> list[Step]:
        return [
            Step(str(fill(step.id, self.values)), fill(step.params, self.values)) for step in self.taken()
        ]

    def is_done(self) -> bool:
        """Whether nothing is left to do. The steps might undo it, as a second tap on a switch does."""
        return all(self._holds_already(each) for each in self._asked())

    def undoing(self) -> dict[str, Any]:
        """State from which there is something to do, by path from the root."""
        edits: dict[str, Any] = {}
        for effect in self._asked() if self.is_done() else ():
            path, value = fill(effect.path, self.values), fill(effect.value, self.values)
            if effect.kind in ("add", "remove"):
                others = [each for each in self.world.read(path) or () if each != value]
                edits[path] = others + [value] * (effect.kind == "remove")
            elif effect.kind == "set":
                arguments = [*map(self.operation.argument, names_in(effect.value))]
                others = [option.stored for argument in arguments for option in argument.options]
                others += [each.example for each in arguments if each.is_typed]
                other = next((each for each in others if each != value), effect.before)
                edits[path] = (
                    not value
                    if isinstance(value, bool) and self.world.read(path) in (True, False, None)
                    else other
                )
        return edits

    def unmet(self, facts: Facts, world: World) -> list[Slot]:
        """The slots of the effects that a run from `world` did not bring about."""
        expected = slots_of(self.operation.effects)
        return [slot for slot, value in expected.items() if not self._is_met(slot, value, facts, world)]

    def read(self, slot: Slot, facts: Facts, world: World) -> Any:
        """What a run left in a slot, whose path is a template."""
        own = slot._replace(
            kind="create" if slot.kind == "ensure" else slot.kind, path=fill(slot.path, self.values)
        )
        pattern = re.compile(re.escape(own.path).replace(r"\*", "[^.]+"))
        found = (
            v
            for k, v in facts.items()
            if (k.kind, k.field) == (own.kind, own.field) and pattern.fullmatch(k.path)
        )
        return next(found, world.read(own.path) if own.kind == "set" else None)

    def _asked(self) -> list[Effect]:
        return [
            each for each in self.operation.effects if names_in([each.path, each.value]) <= self.values.keys()
        ]

    def _holds_already(self, effect: Effect) -> bool:
        held, value = self.world.read(fill(effect.path, self.values)), fill(effect.value, self.values)
        if effect.kind in ("add", "remove"):
            return (value in (held or ())) == (effect.kind == "add")
        return held is None if effect.kind == "delete" else effect.kind == "set" and is_same(value, held)

    def _is_met(self, slot: Slot, template: Any, facts: Facts, world: World) -> bool:
        actual = self.read(slot, facts, world)
        if moment_of(actual) and isinstance(template, str):
            # A day and a time share one timestamp, and either may be left out.
            parts = (part for part in template.split(" ") if names_in(part) <= self.values.keys())
            return all(
                str(fill(part, self.values)) in (str(actual), *str(moment_of(actual)).split())
                for part in parts
            )
        if not names_in(template) <= self.values.keys():
            return True
        expected = fill(template, self.values)
        if slot.kind == "ensure" and self.read(slot._replace(field=""), facts, world) is None:
            held = records_in(world.read(fill(slot.path, self.values)))
            return not slot.field or any(is_same(expected, lookup(record, slot.field)) for record in held)
        if slot.kind == "delete":
            return slot._replace(path=fill(slot.path, self.values)) in facts
        return (
            actual is not None
            if slot.kind in ("create", "ensure") and not slot.field
            else is_same(expected, actual)
        )

    def _calls_for(self, name: str) -> bool:
        argument = self.operation.argument(name)
        if name not in self.values or argument.type != "switch":
            return name in self.values
        paths = (e.path for e in self.operation.effects if e.kind == "set" and name in names_in(e.value))
        present = next((self.world.read(fill(path, self.values)) for path in paths), argument.initially)
        return bool(present) is not self.values[name]["stored"]


def choices_of(
    operation: Operation, argument: Argument, values: Mapping[str, Any], pristine: World
) -> list[Record]:
    """The records that a record argument can be, once the arguments before it have their values."""
    world = pristine.given({k: fill(v, {}) for k, v in operation.start.items() if not names_in([k, v])})
    if argument.collection not in world.collections:
        raise BadArgument(
            f"the app has no records in `{argument.collection}`", remedy="Run `taskkit model` again."
        )
    collection, outer = world.collections[argument.collection], None
    if argument.inside:
        outer = (
            world.collections[str(operation.argument(argument.inside).collection)],
            values[argument.inside],
        )
    title, key = collection.title or collection.key or "", collection.key or ""
    records = world.records(collection, outer)
    return [
        {**world.with_titles(each, key), WHOLE: lookup(each, title), "*": each.get(key)} for each in records
    ]


def id_of(record: Record) -> Any:
    """Of a record from `choices_of`."""
    return record["*"]


def spellings_of(operation: Operation, argument: Argument, record: Record) -> list[str]:
    """The words by which the steps find a record."""
    params = (value for step in operation.steps for value in step.params.values())
    return [str(fill(each, {argument.name: record})) for each in params if names_in(each) == {argument.name}]


def _bound(
    operation: Operation, argument: Argument, given: Any, values: Mapping[str, Any], world: World
) -> Any:
    text = str(given).strip()

    def refused(wanted: str) -> BadArgument:
        return BadArgument(
            f"`{argument.name}` of {operation.name} cannot be {given!r}", remedy=f"Give {wanted}."
        )

    match argument.type:
        case "record":
            own = choices_of(operation, argument, values, world)
            return _record(operation, argument, text, own, _like_records(operation, argument, world))
        case "option":
            fitting = (
                o for part in PARTS["option"] for o in argument.options if str(getattr(o, part)) == text
            )
            if option := next(fitting, None):
                return {**dict(option), WHOLE: option.label}
            raise unknown_name(
                f"option of `{argument.name}`", text, [each.label for each in argument.options]
            )
        case "switch":
            if (is_on := _SWITCH_WORDS.get(text.casefold())) is None:
                raise refused("true or false")
            return {WHOLE: is_on, "stored": is_on == (argument.stored_when_on is not False)}
        case "number":
            if not re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]{1,15})?", text):
                raise refused("a number")
            return float(text) if "." in text else int(text)
        case "date":
            try:
                return {WHOLE: date.fromisoformat(text).isoformat()}
            except ValueError:
                raise refused("a day as YYYY-MM-DD") from None
        case "time" | "duration":
            if not (found := _TIME.fullmatch(text)):
                raise refused("hours and minutes as HH:MM")
            hour, minute = map(int, found.groups())
            return {
                WHOLE: f"{hour:02}:{minute:02}",
                "hour": hour,
                "minute": minute,
                "minutes": 60 * hour + minute,
            }
    return str(given)


def _like_records(operation: Operation, argument: Argument, world: World) -> Iterator[list[Record]]:
    """Those of each other list that have the same fields. A page may show the songs of several lists."""
    own = world.collections.get(str(argument.collection))
    fields = [{*record} for record in world.records(own)] if own and not argument.inside else []
    for other in world.collections.values() if fields else ():
        if other is not own and "*" not in other.path:
            records = choices_of(operation, argument.but(collection=other.name), {}, world)
            yield [each for each in records if each.keys() >= set.intersection(*fields)]


def _record(
    operation: Operation, argument: Argument, text: str, records: list[Record], others: Iterable[list[Record]]
) -> Record:
    """By its id, its title, or the words on its row."""

    def among(some: list[Record]) -> list[Record]:
        return [each for each in some if str(id_of(each)) == text] or [
            each for each in some if text in (each[WHOLE], *spellings_of(operation, argument, each))
        ]

    found = next(filter(None, map(among, chain([records], others))), [])
    if not found:
        names = (
            str(name)
            for each in records
            for name in (each[WHOLE], *spellings_of(operation, argument, each))
            if name
        )
        raise unknown_name(f"record in {argument.collection}", text, dict.fromkeys(names))
    if len(found) > 1:
        ids = ", ".join(str(id_of(each)) for each in found)
        raise BadArgument(
            f"several records in {argument.collection} go by {text!r}", remedy=f"Give an id: {ids}."
        )
    return found[0]
