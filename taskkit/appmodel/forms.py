"""What else a form can be given: further fields, switches, choices in sheets, wheels and a day."""

from __future__ import annotations

import re
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from taskkit.appmodel.bench import AppBench, Unsuitable, is_in_the_corner, new_controls, page_before
from taskkit.appmodel.calls import Call, names_in
from taskkit.appmodel.crawl.explore.pages import probe_for
from taskkit.appmodel.crawl.walk import Walk
from taskkit.appmodel.effect_templates import path_template, spelling_of, texts_of
from taskkit.appmodel.facts import (
    CLOCK_TIME,
    ISO_DAY,
    Facts,
    Slot,
    befores_of,
    effects_of,
    facts_of,
    moment_of,
    slots_of,
)
from taskkit.appmodel.format import Argument, ArgumentType, Operation, OperationStep
from taskkit.appmodel.lasting_changes import BACK, plainly_lasting
from taskkit.appmodel.minimal_steps import Essence
from taskkit.appmodel.names import argument_name
from taskkit.appmodel.options import Rival, chooser, rivals_of
from taskkit.appmodel.polarity import stored_when_on
from taskkit.appmodel.samples import first_value
from taskkit.base.templates import constant, escape
from taskkit.phone.records import Control, Wheel
from taskkit.phone.steps import Step

MAX_CONTROLS_TRIED = 20
MAX_CHOICES = 8

_CLOSERS_TRIED = 2
# A page with no more controls than this only asks for one text, and the form lies beneath it.
_DIALOG_CONTROLS = 5
_SHOWS_A_TIME = re.compile(r"\d:\d\d|\d\s*(月|分钟|小时|min|h\b)")
_PROVISIONAL = "given"


@dataclass(frozen=True)
class _Extra:
    argument: Argument
    position: int
    """Of the step before which its own are taken."""
    steps: list[OperationStep]
    slots: Facts


async def with_its_form(
    bench: AppBench, operation: Operation, essence: Essence, noise: set[Slot]
) -> Operation:
    """Each control of the form is tried. It counts if it alters the record. `noise` differs in every run."""
    form = _Form(bench, operation, essence, noise)
    await form.explore()
    steps: list[OperationStep] = []
    deciding, call = operation.deciding_step, bench.call(operation)
    for position, step in enumerate(operation.steps):
        for extra in (each for each in form.extras if each.position == position):
            steps += [_for_any_record(call, own).but(when=extra.argument.name) for own in extra.steps]
        deciding = len(steps) if position == operation.deciding_step else deciding
        steps.append(step)
    slots = slots_of(operation.effects)
    for slot, template in (pair for extra in form.extras for pair in extra.slots.items()):
        # A day and a time share one timestamp.
        slots[slot] = " ".join(sorted([slots[slot], template])) if names_in(slots.get(slot)) else template
    befores = befores_of(operation.effects)
    arguments = [*operation.arguments, *(extra.argument.but(extra=True) for extra in form.extras)]
    return operation.but(
        arguments=arguments, steps=steps, effects=effects_of(slots, befores), deciding_step=deciding
    )


class _Form:
    def __init__(self, bench: AppBench, operation: Operation, essence: Essence, noise: set[Slot]) -> None:
        self.extras: list[_Extra] = []
        self._bench, self._operation, self._essence, self._noise = bench, operation, essence, noise
        self._call = bench.call(operation)
        self._hops = essence.walk.hops
        self._taken = essence.walk.steps

    async def explore(self) -> None:
        typed = {each.name for each in self._operation.arguments if each.type not in ("record", "option")}
        typing = (at for at, step in enumerate(self._operation.steps) if names_in(step.params) & typed)
        first = next(typing, self._essence.cause)
        is_a_dialog = first and len(self._page(first).sight.usable) <= _DIALOG_CONTROLS
        for position in (first, first - 1) if is_a_dialog else (first,):
            await self._wheels(position, self._page(position), [])
            await self._controls(position)
        for position in range(first, -1, -1):
            days = (
                each
                for each in self._page(position).sight.usable
                if each.step and each.step.id == "system.pick"
            )
            if any(days) and await self._value(position, "date", "", [_pick(None, "")]):
                break

    def _page(self, position: int) -> Walk:
        return page_before(self._hops[position])

    async def _controls(self, position: int) -> None:
        page = self._page(position)
        used = [page.sight.control_of(step) for step in self._taken[position:]]
        others = [c for c in page.sight.usable if c not in used and c.step != BACK and c.gesture == "tap"]
        # Fields, times and switches first, and of a long list only its first rows.
        shapes = [each.shape for each in others]
        ranks = {id(each): shapes[:at].count(each.shape) // MAX_CHOICES for at, each in enumerate(others)}
        others.sort(
            key=lambda c: (
                not c.takes_text,
                not _SHOWS_A_TIME.search(c.text),
                c.checked is None,
                ranks[id(c)],
            )
        )
        for control in others[:MAX_CONTROLS_TRIED]:
            assert control.step is not None
            if any(
                control.first_words == option.label
                for each in self.extras
                for option in each.argument.options
            ):
                continue
            with suppress(Unsuitable):
                await (
                    self._field(position, control) if control.takes_text else self._button(position, control)
                )

    async def _field(self, position: int, control: Control, way: Sequence[Step] = ()) -> None:
        assert control.field is not None
        kind = type_of_field(control)
        label = control.beside if kind == "time" and control.beside else control.first_line
        step = _written(control.typing("")).but(
            params={**_written(control.typing("")).params, "value": f"{{{_PROVISIONAL}}}"}
        )
        example = probe_for(control.field, len(self.extras) + 30) if kind == "text" else None
        if not control.field.type.startswith("select"):
            await self._value(position, kind, label, [*map(_written, way), step], example)

    async def _button(self, position: int, control: Control) -> None:
        assert control.step is not None
        page = self._page(position)
        opened = await self._bench.onward(page, control.step)
        has_left = not opened.sight.route or (page.origin and opened.sight.shows_the_same(page.origin.sight))
        if has_left or self._saves_by_itself(opened):
            return
        if opened.sight.wheels != page.sight.wheels and opened.sight.wheels:
            await self._wheels(position, opened, [control.step], _caption(page, control))
        elif not self._shows_the_form(position, opened):
            await self._sheet(position, opened, control)
        elif altered := await self._altered(position, [control.step]):
            flags = [slot for slot, value in altered.items() if isinstance(value, bool)]
            if flags:
                sense = stored_when_on(control.step, page.sight, opened.sight, altered[flags[0]])
                self._add_switch(position, control, flags[0], altered[flags[0]], sense)
            else:
                await self._options(
                    position, "", [], rivals_of(control.step, page.sight), [], _chosen(altered)
                )

    async def _sheet(self, position: int, opened: Walk, opener: Control) -> None:
        assert opener.step is not None
        fresh = [each for each in new_controls(self._page(position), opened) if each.step and each.text]
        groups = (rivals_of(each.step, opened.sight) for each in fresh[:MAX_CONTROLS_TRIED] if each.step)
        rivals = max(groups, key=len, default=[])
        for rival in [each for each in rivals if each.label not in opener.text][1::-1]:
            chosen = await self._bench.onward(opened, rival.step)
            if self._saves_by_itself(chosen):
                return
            async for closing in self._closings(position, chosen):
                if altered := await self._altered(position, [opener.step, rival.step, *closing]):
                    label = _caption(self._page(position), opener)
                    await self._options(position, label, [opener.step], rivals, closing, _chosen(altered))
                    return
            if not self._shows_the_form(position, chosen):
                return

    async def _wheels(self, position: int, page: Walk, way: list[Step], label: str = "") -> None:
        for kind, picks in _dials(page.sight.wheels):
            async for closing in self._closings(position, page):
                steps = [*map(_written, way), *picks, *map(_written, closing)]
                if await self._value(position, kind, label, steps):
                    break

    async def _closings(self, position: int, page: Walk) -> AsyncIterator[list[Step]]:
        """The ways from a sheet back to the form."""
        if self._shows_the_form(position, page):
            yield []
            return
        buttons = page.sight.usable[::-1]
        likely = [c for c in buttons if self._bench.cues.is_a_yes(c)] + [*filter(is_in_the_corner, buttons)]
        for step in [*(each.step for each in likely[:_CLOSERS_TRIED] if each.step), BACK]:
            with suppress(Unsuitable):
                closed = await self._bench.onward(page, step)
                if self._shows_the_form(position, closed) and not self._saves_by_itself(closed):
                    yield [step]

    def _shows_the_form(self, position: int, page: Walk) -> bool:
        control, own = (
            page.sight.control_of(self._taken[position]),
            self._page(position).sight.control_of(self._taken[position]),
        )
        return bool(control and own and control.shape == own.shape)

    def _saves_by_itself(self, hop: Walk) -> bool:
        """Then it is an operation of its own."""
        main = self._essence.main
        return any(
            slot != main or main.kind != "create" for slot in facts_of(plainly_lasting(hop.sight.changes))
        )

    async def _facts(self, position: int, steps: Sequence[Step]) -> Facts:
        """Those of the record that the form is about, with these steps taken too."""
        whole = [*self._taken[:position], *steps, *self._taken[position:]]
        facts = facts_of(
            (await self._bench.observer.outcome(self._call.start, whole)).changes, self._call.texts
        )
        return (
            {slot: value for slot, value in facts.items() if self._is_its_own(slot)}
            if self._essence.main in facts
            else {}
        )

    def _is_its_own(self, slot: Slot) -> bool:
        main = self._essence.main
        if main.kind == "create":
            return slot._replace(field="") == main
        return slot.kind == "set" and slot.path.rpartition(".")[0] == main.path.rpartition(".")[0]

    async def _altered(self, position: int, steps: Sequence[Step]) -> Facts:
        facts, usual = await self._facts(position, steps), self._essence.facts
        taken = {slot for extra in self.extras for slot in extra.slots}
        slots = (
            slot
            for slot in {**usual, **facts}
            if facts and self._is_its_own(slot) and slot not in self._noise
        )
        return {
            slot: facts.get(slot)
            for slot in slots
            if (facts.get(slot) or usual.get(slot))
            and facts.get(slot) != usual.get(slot)
            and not isinstance(usual.get(slot), dict)
            and not moment_of(facts.get(slot))
            and self._templated(slot) not in taken
            and not names_in(slots_of(self._operation.effects).get(self._templated(slot)))
        }

    def _templated(self, slot: Slot) -> Slot:
        return slot._replace(path=path_template(self._call, slot.path))

    def _named(self, slot: Slot, kind: ArgumentType) -> str:
        known = [*self._operation.arguments, *(extra.argument for extra in self.extras)]
        return argument_name(slot, self._operation.but(arguments=known), kind)

    async def _value(
        self, position: int, kind: ArgumentType, label: str, steps: list[OperationStep], example: Any = None
    ) -> bool:
        """An argument that is typed or picked counts if the record then holds it."""
        before = sum(extra.argument.type == kind for extra in self.extras)
        argument = Argument(
            name=_PROVISIONAL,
            type=kind,
            label=label,
            optional=True,
            example=example or first_value(kind, before),
        )
        call = Call.of(
            Operation(name="form", arguments=[argument], steps=steps),
            {_PROVISIONAL: argument.example},
            self._call.pristine,
        )
        facts = await self._facts(position, call.steps())
        new = {slot: value for slot, value in facts.items() if value != self._essence.facts.get(slot)}
        spelt = {
            slot: found
            for slot, value in new.items()
            if (found := spelling_of(argument, call.values[_PROVISIONAL], value))
        }
        parts = {template.strip("{}").partition(".")[2] for template in spelt.values()}
        if not spelt or parts in ({"hour"}, {"minute"}):
            return False
        if "minutes" in parts:
            argument = argument.but(type="duration", example=first_value("duration"))
        name = self._named(next(iter(spelt)), argument.type)

        def renamed(template: Any) -> Any:
            return (
                template.replace(f"{{{_PROVISIONAL}", f"{{{name}") if isinstance(template, str) else template
            )

        steps = [
            step.but(params={key: renamed(value) for key, value in step.params.items()}) for step in steps
        ]
        slots = {self._templated(slot): renamed(template) for slot, template in spelt.items()}
        self.extras.append(_Extra(argument.but(name=name), position, steps, slots))
        return True

    def _add_switch(
        self, position: int, control: Control, slot: Slot, stored: bool, sense: bool | None
    ) -> None:
        assert control.step is not None
        name = self._named(slot, "switch")
        argument = Argument(
            name=name,
            type="switch",
            label=control.first_line,
            optional=True,
            stored_when_on=sense,
            initially=not stored,
            example=stored == (sense is not False),
        )
        self.extras.append(
            _Extra(
                argument, position, [_written(control.step)], {self._templated(slot): f"{{{name}.stored}}"}
            )
        )

    async def _options(
        self, position: int, label: str, way: list[Step], rivals: list[Rival], closing: list[Step], slot: Slot
    ) -> None:
        kept: list[tuple[Rival, Any]] = []
        for rival in rivals[:MAX_CHOICES]:
            facts = await self._facts(position, [*way, rival.step, *closing])
            stored = facts.get(slot, self._call.world.read(slot.path) if slot.kind == "set" else None)
            if facts and all(stored != other and rival.label != known.label for known, other in kept):
                kept.append((rival, stored))
        if len(kept) > 1:
            name, options = self._named(slot, "option"), [rival.option(stored) for rival, stored in kept]
            usual = self._essence.facts.get(slot)
            example = next(each.label for each in options if each.stored != usual)
            argument = Argument(
                name=name,
                type="option",
                label=label,
                optional=True,
                options=options,
                initially=usual,
                example=example,
            )
            steps = [
                *map(_written, way),
                chooser(name, [rival for rival, _ in kept]),
                *map(_written, closing),
            ]
            self.extras.append(
                _Extra(argument, position, steps, {self._templated(slot): f"{{{name}.stored}}"})
            )


def _chosen(altered: Facts) -> Slot:
    """A number beside a word, such as a total, follows from it."""
    return min(altered, key=lambda slot: isinstance(altered[slot], int | float))


def type_of_field(control: Control) -> ArgumentType:
    assert control.field is not None
    if control.field.type == "time" or CLOCK_TIME.fullmatch(control.value or control.name):
        return "time"
    if control.field.type == "date" or ISO_DAY.fullmatch(control.value or ""):
        return "date"
    return "number" if control.field.type in ("number", "numeric", "decimal") else "text"


def _for_any_record(call: Call, step: OperationStep) -> OperationStep:
    """A row that opens a sheet may show what the record that is edited now has."""
    shown = next((template for template, text in texts_of(call) if text == step.params.get("text")), None)
    return step.but(params={**step.params, "text": shown}) if shown else step


def _written(step: Step) -> OperationStep:
    return OperationStep(id=escape(step.id), params=constant(dict(step.params)))


def _pick(wheel: int | None, part: str) -> OperationStep:
    value = {"value": f"{{{_PROVISIONAL}{part}}}"}
    return OperationStep(id="system.pick", params=value if wheel is None else {"wheel": wheel, **value})


def _dials(wheels: Sequence[Wheel]) -> Iterator[tuple[ArgumentType, list[OperationStep]]]:
    """A wheel of days, one of hours with the minutes beside it, or one of other numbers."""
    counts = [[int(found[0]) for row in wheel.rows if (found := re.match("[0-9]+", row))] for wheel in wheels]
    clocks = [
        at
        for at in range(len(wheels) - 1)
        if max(counts[at], default=0) in (23, 24) and 30 <= max(counts[at + 1], default=0) < 60
    ]
    for at, wheel in enumerate(wheels):
        if any(map(ISO_DAY.fullmatch, wheel.rows)):
            yield "date", [_pick(at, "")]
        elif at in clocks:
            yield "time", [_pick(at, ".hour"), _pick(at + 1, ".minute")]
        elif at - 1 not in clocks and first_value("number") in counts[at]:
            yield "number", [_pick(at, "")]


def _caption(page: Walk, control: Control) -> str:
    """The first words of its row. A row that opens a sheet shows the present choice too."""
    rows = (row for row in page.sight.rows if control.first_words in row)
    return next((row[0] for row in rows), control.first_line)
