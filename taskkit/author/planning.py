"""From an operation of the app model to the plan of one task: a switch, an option, a text or a deed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from taskkit.appmodel.bench import Unsuitable, touched
from taskkit.appmodel.calls import id_of, names_in
from taskkit.appmodel.example import Example, varying, with_one_field
from taskkit.appmodel.format import Argument
from taskkit.appmodel.sense import UNREADABLE
from taskkit.author.experiment import Experiments
from taskkit.author.items import Pick, pick_behind, picks_of
from taskkit.author.plan import Choice, Effect, Plan
from taskkit.base.templates import constant, placeholder
from taskkit.codegen.names import snake
from taskkit.codegen.spec import Membership
from taskkit.nav.declaration import Action
from taskkit.nav.model import Node
from taskkit.state.paths import Filter, Key, Segment, lookup

CREATES = "it creates a record"
_POWER_KEYS = {"on", "enabled", "enable", "active", "is_on", "is_enabled", "is_active"}


async def plan_action(experiments: Experiments, node: Node, actions: Sequence[Action]) -> Plan:
    """Several actions are the options of one group."""
    bench, operation = experiments.bench, await experiments.operation_of(node, actions)
    if not operation.effects[0].path.startswith(f"{bench.root}."):
        raise Unsuitable("what it changes lies outside the app's own state")
    typed = [each for each in operation.arguments if each.is_typed and not each.extra]
    if typed and operation.effects[0].kind == "create":
        raise Unsuitable(CREATES)
    own = (
        a for a in typed for s in operation.steps if s.id == actions[0].id and a.name in names_in(s.params)
    )
    text = next(own, typed[0] if typed else None)
    example = await Example.of(bench, with_one_field(operation, text) if text else operation)
    planner = _Planner(example.call, example.walk, experiments, actions)
    if text:
        return planner.text(text, is_alone=len(typed) == 1)
    if choice := planner.choice:
        return planner.switch(choice) if choice.type == "switch" else planner.option(choice)
    return planner.deed()


@dataclass(frozen=True)
class _Planner(Example):
    experiments: Experiments
    actions: Sequence[Action]

    @property
    def _declared(self) -> str:
        return self.experiments.wording.cleaned(self.actions[0].label)

    @property
    def _key(self) -> str:
        return last.name if isinstance(last := self.place[-1], Key) else ""

    def switch(self, argument: Argument) -> Plan:
        wording, sense = self.experiments.wording, argument.stored_when_on
        # A button that shows no state says what pressing it does.
        stored_on = self.value if sense is None else sense
        on, off = Choice(wording.vocabulary.on, stored_on), Choice(wording.vocabulary.off, not stored_on)
        if wording.is_one_way(self._declared) and stored_on:
            deed = self._plan("deed", self._declared, choices=(on,))
            if deed.items:
                return deed
        control = touched(self.doer)
        if sense is None or control is None:
            raise Unsuitable(UNREADABLE)
        subject = wording.control_name(self.actions[0].label, control, self.page)
        plan = self._plan("switch", subject, parameter="toggle", choices=(on, off))
        if plan.items and self.doer.move[0].params:  # the words beside such a switch are its item's
            is_power = plan.items.source and snake(self._key) in _POWER_KEYS
            return replace(plan, subject="" if is_power else self._declared)
        return plan

    def option(self, argument: Argument) -> Plan:
        options = [each for each in argument.options if isinstance(each.stored, str | bool | int | float)]
        if len(options) < 2:
            raise Unsuitable("its options do not each have their own name and their own value")
        is_own_key = all(str(each.taken) == str(each.stored) for each in options)
        choices = (
            Choice(each.label, each.stored, None if is_own_key else str(each.taken)) for each in options
        )
        subject = self.experiments.wording.group_name(self.actions, argument.options[0].label, self.page)
        plan = self._plan("option", subject, choices=tuple(choices))
        name = snake(self._key, "choice")
        taken = {"option", "task_name", *((plan.items.noun, plan.items.id_parameter) if plan.items else ())}
        name = "choice" if name in taken else name
        key = placeholder(name if is_own_key else "option")
        return replace(
            plan,
            parameter=name,
            steps=tuple(varying(self.call, plan.steps, {argument.name: key, f"{argument.name}.key": key})),
            actions=tuple(dict.fromkeys([*self.actions_of(argument, options), *plan.actions])),
        )

    def text(self, argument: Argument, *, is_alone: bool) -> Plan:
        if argument.type not in ("text", "number"):
            raise Unsuitable("it needs a day or a time, which no family words")
        wording, action = self.experiments.wording, self.actions[0]
        label = argument.label if action.behavior == "input" or not is_alone else ""
        names = (self._declared, label) if action.behavior == "input" else (label, self._declared)
        subject = next(filter(None, names), "") or wording.page_title(self.page)
        values = wording.texts_for(subject, action.id.split(".", 1)[-1])
        stores_number = type(lookup(self.call.world.state, self.place)) in (int, float)
        if (stores_number or argument.type == "number") and not all(map(str.isdecimal, values)):
            values = wording.texts_for("amount")
        choices = tuple(Choice(value, int(value) if stores_number else value) for value in values)
        plan = self._plan("text", subject, parameter="text", choices=choices)
        return replace(plan, steps=tuple(varying(self.call, plan.steps, {argument.name: "{text}"})))

    def deed(self) -> Plan:
        """The item gone, its place in a list, or a flag or a word on it."""
        subject = self._declared or self.experiments.wording.page_title(self.page)
        if not subject:
            raise Unsuitable("it has no label to word an instruction with")
        kind, path, value = self.effect.kind, self.place[2:], self.value
        pick, chosen = pick_behind(path, picks_of(self.walk)), self._pick_of(value)
        if kind in ("add", "remove") and chosen:
            is_present = kind == "add" or self.actions[0].behavior == "toggle"
            return _membership(self._plan("deed", subject, path, chosen), None, is_present)
        if kind == "delete" and pick and isinstance(last := path[-1], Filter) and last.value == pick.value:
            return _removal(self._plan("deed", subject), last.field)
        if kind == "delete" and pick and len(lookup(self.call.world.state, self.place[:-1])) == 1:
            return self._plan("deed", subject, path[:-1], choices=(Choice("", []),))
        for record in self.given("record") if kind == "create" else ():
            link, item = self.fields_holding(record), self._pick_of(id_of(self.call.values[record.name]))
            if link and item:
                return _membership(self._plan("deed", subject, path, item), link[0], True)
        if kind == "set" and chosen and not pick:
            plan = self._plan("deed", subject, path, chosen)
            assert plan.items is not None
            return replace(plan, choices=(Choice("", placeholder(plan.items.id_parameter)),))
        # A count that goes from 2 to 3 is no goal, since the instruction would not say how far to go.
        before = self.effect.before
        is_a_count = type(value) in (int, float) and bool(before) and bool(value)
        if kind == "set" and (
            isinstance(value, bool) or (pick and type(value) in (str, int) and not is_a_count)
        ):
            plan = self._plan("deed", subject, choices=(Choice("", constant(value)),))
            is_undone = not isinstance(value, bool) and before is not None
            return replace(plan, start={**plan.start, plan.path: constant(before)}) if is_undone else plan
        raise Unsuitable(f"no family judges a change such as this one: {self.effect.path}")

    def _pick_of(self, value: object) -> Pick | None:
        return next((pick for pick in picks_of(self.walk) if str(value) == pick.value), None)

    def _plan(
        self,
        effect: Effect,
        subject: str,
        path: Sequence[Segment] = (),
        pick: Pick | None = None,
        **details: Any,
    ) -> Plan:
        return self.experiments.plan(
            effect, self.walk, self.page, path or self.place[2:], subject, pick, **details
        )


def _removal(plan: Plan, key: str) -> Plan:
    assert plan.items is not None
    ids = [str(record[plan.items.key]) for record in plan.items.records]
    # MobileGym's filters fall back on substrings, so `p1` would still be found in `p10` after it is gone.
    if ids and not any(one != other and one in other for one in ids for other in ids):
        return replace(plan, choices=(Choice("", None),))
    return _membership(replace(plan, path=plan.path.rpartition("[")[0]), key, False)


def _membership(plan: Plan, key: str | None, present: bool) -> Plan:
    assert plan.items is not None
    value = placeholder(plan.items.id_parameter)
    return replace(plan, membership=Membership(path=plan.path, value=value, key=key, present=present))
