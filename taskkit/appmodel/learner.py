"""The one learner: steps go in, and an operation comes out."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from taskkit.appmodel.bench import AppBench, Unsuitable, label_of, opens_page, page_before, touched, typed_by
from taskkit.appmodel.calls import fill, names_in
from taskkit.appmodel.crawl.record import Way
from taskkit.appmodel.crawl.walk import Walk
from taskkit.appmodel.effect_templates import expectations, path_template
from taskkit.appmodel.facts import Facts, Slot, befores_of, effects_of, moment_of, slots_of
from taskkit.appmodel.fields import starred
from taskkit.appmodel.format import Argument, ArgumentType, Effect, Operation
from taskkit.appmodel.forms import type_of_field, with_its_form
from taskkit.appmodel.lasting_changes import NOTHING_LASTS
from taskkit.appmodel.minimal_steps import OWN_RECORD, Essence, essence_of, holds_text, refuse_own_record
from taskkit.appmodel.names import argument_name, named
from taskkit.appmodel.records import Chosen
from taskkit.appmodel.settings import with_its_value
from taskkit.appmodel.verification import verified
from taskkit.base.names import words
from taskkit.base.templates import constant, placeholder
from taskkit.phone.steps import Step
from taskkit.runtime.checks import is_same
from taskkit.state.diff import identity_key
from taskkit.state.paths import Filter, Key, parse

_LONGEST_NUMBER = 6


@dataclass(frozen=True)
class Sketch:
    """An operation as one run shows it. It has its records and what is typed, and has not been tried yet."""

    operation: Operation
    essence: Essence


class Learner:
    def __init__(self, bench: AppBench) -> None:
        self.bench = bench
        self.chosen_by_app: dict[str, None] = {}
        """The places whose values differed when the same steps were taken later."""

    async def learn(self, way: Way, steps: Sequence[Step], action: str = "") -> Operation:
        return await self.complete(await self.sketch(way, steps, action))

    async def sketch(self, way: Way, steps: Sequence[Step], action: str = "") -> Sketch:
        """`way` only leads to the steps that do the thing."""
        bench = self.bench
        essence = await essence_of(bench, way, steps, action)
        walk, places = essence.walk, _places(essence)
        chosen = Chosen(bench, walk, places | _values(essence), places, essence.main.path)
        declared = {each.id for _, each in bench.graph.actions()} if bench.graph else set()
        own = [at for at, step in enumerate(walk.steps) if step.id == action]
        deciding = own[-1] if own else essence.cause
        operation = Operation(
            name="operation",
            label=label_of(walk.hops[deciding]),
            arguments=chosen.arguments,
            start=constant(bench.from_root(walk.prepare)),
            steps=chosen.steps,
            deciding_step=deciding,
            actions=list(
                dict.fromkeys(filter(None, [action, *(s.id for s in walk.steps if s.id in declared)]))
            ),
        )
        operation = _with_what_is_typed(operation, essence)
        typed = {step.typed for step in walk.steps} - {None}
        if any(step.params.get(key) in typed for step in operation.steps for key in ("text", "row")):
            raise Unsuitable(OWN_RECORD)
        call = bench.call(operation)
        slots = expectations(call, essence.facts, essence.main, essence.meant)
        befores = {
            slot: call.world.read(fill(slot.path, call.values)) for slot in slots if slot.kind == "set"
        }
        # A caller may ask for any value, so only a replay needs its goal undone.
        was_undone = (
            essence.main.kind != "set" or bench.world.read(essence.main.path) == essence.facts[essence.main]
        )
        start = {
            path_template(call, path): constant(value)
            for path, value in call.start.items()
            if not (was_undone and path == essence.main.path)
        }
        effects = effects_of(
            slots, {slot: value for slot, value in befores.items() if not names_in(slots[slot])}
        )
        if _only_opens_a_record(operation, effects[0], walk):
            raise Unsuitable(NOTHING_LASTS)
        if not names_in(effects[0].path):
            refuse_own_record(bench.world, essence.main)
        return Sketch(named([operation.but(effects=effects, start=start)])[0], essence)

    async def complete(self, sketch: Sketch, *, forms: bool = True) -> Operation:
        """With all else that its controls can be given, and replayed on other records and values."""
        bench, essence = self.bench, sketch.essence
        operation = await with_its_value(bench, sketch.operation, essence)
        if operation is not sketch.operation:
            operation = operation.but(effects=[operation.effects[0].but(before=None), *operation.effects[1:]])
        if _is_a_form(operation, essence):
            noise = await self._noise(operation, essence)
            operation = _without(
                operation,
                {slot._replace(path=path_template(bench.call(operation), slot.path)) for slot in noise},
            )
            typed = await _with_optional_fields(bench, operation, essence.walk)
            operation = await with_its_form(bench, typed, essence, noise) if forms else typed
            operation = await _with_any_field_alone(bench, operation)
        return named([await verified(bench, operation)])[0]

    async def reverse(self, operation: Operation) -> Operation | None:
        """The control that adds to a list may take out of it too."""
        effect = operation.effects[0]
        if effect.kind not in ("add", "remove"):
            return None
        back = operation.but(effects=[effect.but(kind="remove" if effect.kind == "add" else "add")], label="")
        run = await self.bench.run(self.bench.call(back))
        return None if run.failure or run.unmet else named([await verified(self.bench, back)])[0]

    async def _noise(self, operation: Operation, essence: Essence) -> set[Slot]:
        later = await self.bench.run(call := self.bench.call(operation), later=True)
        facts = essence.facts if later.failure else later.facts
        noise = {
            slot
            for slot, value in essence.facts.items()
            if facts.get(slot, value) != value and not isinstance(value, dict)
        }
        for slot in sorted(noise):
            path = path_template(call, slot.path)
            self.chosen_by_app[starred(f"{path}[*].{slot.field}" if slot.field else path)] = None
        return noise


def covers(known: Operation, sketch: Operation) -> bool:
    """Whether the known operation can do all that the other was seen to."""
    mine, theirs = _targets(known), _targets(sketch)
    if _collections(known) != _collections(sketch):
        return False
    if theirs:
        return theirs <= mine
    own, other = known.effects[0], sketch.effects[0]
    if (own.kind, own.path) != (other.kind, other.path):
        return False
    if own.kind == "create":
        words_held = {key: value for key, value in other.fields.items() if str(value).isalpha()}
        fixed = own.fixed_fields
        needs_none = all(known.argument(name).optional for name in _typed(known))
        return needs_none and all(fixed.get(key, value) == value for key, value in words_held.items())
    arguments = [known.argument(name) for name in names_in(own.value)]
    return own.value == other.value or any(
        each.type in ("switch", "number", "text")
        or any(option.stored == other.value for option in each.options)
        for each in arguments
    )


def _only_opens_a_record(operation: Operation, effect: Effect, walk: Walk) -> bool:
    """What changes then, and does not hold that record, is what the app has loaded or noted for it."""
    at = operation.deciding_step or 0
    control = touched(walk.hops[at])
    is_a_choice = bool(names_in(operation.steps[at].params)) and not (control and control.kind == "action")
    is_constant = effect.kind in ("create", "set") and not names_in([effect.fields, effect.value])
    return is_a_choice and is_constant and opens_page(walk.hops[at])


def _collections(operation: Operation) -> list[str | None]:
    return [each.collection for each in operation.arguments if each.type == "record"]


def _typed(operation: Operation) -> set[str]:
    return {each.name for each in operation.arguments if each.is_typed}


def _targets(operation: Operation) -> set[Slot]:
    """Where what is typed goes."""
    return {
        slot for slot, value in slots_of(operation.effects).items() if names_in(value) & _typed(operation)
    }


def _places(essence: Essence) -> set[str]:
    """What may be the id of the record that is changed."""
    parts = (part for slot in essence.meant for part in parse(slot.path)[2:])
    members = (str(essence.facts[slot]) for slot in essence.meant if slot.kind in ("add", "remove"))
    records = (essence.facts[slot] for slot in essence.meant if slot.kind == "create" and not slot.field)
    return {
        *members,
        *(str(each.get(identity_key([each]) or "")) for each in records),
        *(
            part.name if isinstance(part, Key) else part.value
            for part in parts
            if isinstance(part, Key | Filter)
        ),
    }


def _values(essence: Essence) -> set[str]:
    """What may be the id or the title of a record that is pointed to. A quantity of 1 is not the item 1."""
    values = ((slot, essence.facts[slot]) for slot in essence.meant)
    return {
        str(value)
        for slot, value in values
        if type(value) in (str, int)
        and (not str(value).isdecimal() or "id" in words(" ".join(slot.keys[-1:])))
    }


def _with_what_is_typed(operation: Operation, essence: Essence) -> Operation:
    """An argument for each text that is stored. Any other is a search for the next record chosen."""
    steps = list(operation.steps)
    for at, hop in enumerate(essence.walk.hops):
        text = typed_by(hop) if hop.move[0].id != "system.pick" else None
        if text is None:
            continue
        holders = [
            slot
            for slot in essence.meant
            if holds_text(essence.facts[slot], text) or text in (moment_of(essence.facts[slot]) or "").split()
        ]
        sought = (
            v
            for step in steps[at + 1 : at + 3]
            for k, v in step.params.items()
            if names_in(v) and k != "value"
        )
        if holders:
            exact = [slot for slot in holders if is_same(text, essence.facts[slot])] or holders
            holder = min(exact, key=lambda slot: slot._replace(field="") != essence.main)
            kind = _type_of(hop, text, [essence.facts[slot] for slot in holders])
            example: Any = int(text) if kind == "number" else text
            argument = Argument(
                name=argument_name(holder, operation, kind), type=kind, label=label_of(hop), example=example
            )
            operation = operation.but(arguments=[*operation.arguments, argument])
            steps[at] = _typing(steps[at], hop, placeholder(argument.name))
        elif template := next(sought, None):
            steps[at] = _typing(steps[at], hop, placeholder(min(names_in(template))))
    return operation.but(steps=steps)


def _typing(step: Any, hop: Walk, template: str) -> Any:
    """A page's only field needs no name, and its prompt may hold data, such as whom it answers."""
    is_alone = (
        step.id == "system.type" and sum(each.takes_text for each in page_before(hop).sight.usable) == 1
    )
    return step.but(params={**({} if is_alone else step.params), "value": template})


def _type_of(hop: Walk, text: str, stored: Sequence[object]) -> ArgumentType:
    control = touched(hop)
    kind = type_of_field(control) if control and control.field else "number"
    if kind in ("date", "time") and re.fullmatch(
        r"\d{4}-\d\d-\d\d" if kind == "date" else r"\d\d:\d\d", text
    ):
        return kind
    is_a_number = text.isascii() and text.isdecimal() and len(text) <= _LONGEST_NUMBER and text[0] != "0"
    is_kept_as_one = any(not isinstance(each, str) for each in stored)
    return "number" if is_a_number and (kind == "number" or is_kept_as_one) else "text"


def _is_a_form(operation: Operation, essence: Essence) -> bool:
    """It makes a record, edits one, or confirms what wheels show."""
    effect, page = operation.effects[0], page_before(essence.walk.hops[essence.cause])
    is_a_time = moment_of(essence.facts[essence.main])
    is_an_edit = effect.kind == "set" and bool(_typed(operation) or (page.sight.wheels and is_a_time))
    return effect.kind == "create" or is_an_edit


def _without(operation: Operation, noise: set[Slot]) -> Operation:
    slots: Facts = slots_of(operation.effects)
    kept = {
        slot: value
        for at, (slot, value) in enumerate(slots.items())
        if not at or slot not in noise or names_in(value)
    }
    return operation.but(effects=effects_of(kept, befores_of(operation.effects)))


async def _with_optional_fields(bench: AppBench, operation: Operation, walk: Walk) -> Operation:
    """A field is optional if the form takes the others without it, and without the switch that shows it."""
    typed, whole = _typed(operation), operation
    for name in sorted(typed) if len(typed) > 1 or operation.effects[0].kind == "create" else ():
        own = [at for at, step in enumerate(operation.steps) if name in names_in(step.params)]
        field = walk.steps[own[0]]
        switches = [
            at
            for at, hop in enumerate(walk.hops[: own[0]])
            if (control := touched(hop))
            and control.checked is not None
            and hop.sight.control_of(field)
            and not page_before(hop).sight.control_of(field)
        ]
        run = await bench.run(bench.call(_optional(whole, name, [*own, *switches]), {name: None}))
        needed = (s for s in run.unmet if names_in(slots_of(operation.effects)[s]) & typed or not s.field)
        if not (run.failure or any(needed)):
            operation = _optional(operation, name, [*own, *switches])
    return operation


async def _with_any_field_alone(bench: AppBench, operation: Operation) -> Operation:
    """An edit need not touch the field that it was first seen on."""
    texts = [each for each in operation.arguments if each.type == "text"]
    if operation.effects[0].kind != "set" or len(texts) < 2 or texts[0].optional or not texts[1].extra:
        return operation
    own = [at for at, step in enumerate(operation.steps) if texts[0].name in names_in(step.params)]
    lighter = _optional(operation, texts[0].name, own)
    run = await bench.run(bench.call(lighter, {texts[0].name: None, texts[1].name: texts[1].example}))
    return operation if run.failure or run.unmet else lighter


def _optional(operation: Operation, name: str, positions: Sequence[int]) -> Operation:
    arguments = [each.but(optional=True) if each.name == name else each for each in operation.arguments]
    steps = [step.but(when=name) if at in positions else step for at, step in enumerate(operation.steps)]
    return operation.but(arguments=arguments, steps=steps)
