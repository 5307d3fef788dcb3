"""An operation walked with its examples: the pages and the words that a task about it is made from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from taskkit.appmodel.bench import AppBench, Unsuitable, page_before, typed_by
from taskkit.appmodel.calls import WHOLE, Call, fill, id_of, names_in
from taskkit.appmodel.crawl.walk import Walk
from taskkit.appmodel.facts import Slot
from taskkit.appmodel.format import Argument, ArgumentType, Effect, Operation, Option
from taskkit.appmodel.world import lacks_record
from taskkit.base.templates import placeholder
from taskkit.state.paths import Segment, parse


@dataclass(frozen=True)
class Example:
    call: Call
    walk: Walk
    """From a start at which there is something to do."""

    @classmethod
    async def of(cls, bench: AppBench, operation: Operation, given: Mapping[str, Any] | None = None) -> Self:
        """`given` takes the place of examples, and None leaves an argument out."""
        call, main = bench.call(operation, given), operation.effects[0]
        if lacks_record(bench.state, fill(main.path, call.values)):
            raise Unsuitable("its record is not in the data that the app starts with")
        alike = (each for each in operation.effects[1:] if each.kind == main.kind != "create")
        if any(Slot(each.kind, each.path).keys == Slot(main.kind, main.path).keys for each in alike):
            raise Unsuitable("it changes several records at once")
        walk = await bench.walk(call.steps(), bench.from_app(call.start | call.undoing()))
        for step, hop in zip(call.taken(), walk.hops, strict=True):
            if typed_by(hop) is not None and not names_in(step.params.get("value")):
                raise Unsuitable("it needs text that the app does not keep, such as a password")
        return cls(call, walk)

    @property
    def operation(self) -> Operation:
        return self.call.operation

    @property
    def effect(self) -> Effect:
        return self.operation.effects[0]

    @property
    def place(self) -> tuple[Segment, ...]:
        return parse(fill(self.effect.path, self.call.values))

    @property
    def value(self) -> Any:
        return fill(self.effect.value, self.call.values)

    @property
    def choice(self) -> Argument | None:
        """The switch or the option that decides the value."""
        return next(
            (a for a in self.operation.arguments if self.effect.value == f"{{{a.name}.stored}}"), None
        )

    @property
    def doer(self) -> Walk:
        """The hop of the control that decides it, which a Save button may follow."""
        deciding = self.operation.steps[-1 if (at := self.operation.deciding_step) is None else at]
        taken = zip(self.call.taken(), self.walk.hops, strict=True)
        return next((hop for step, hop in taken if step is deciding), self.walk)

    @property
    def page(self) -> Walk:
        """Where the deciding control is."""
        return page_before(self.doer)

    def given(self, *types: ArgumentType) -> list[Argument]:
        return [a for a in self.operation.arguments if a.type in types and a.name in self.call.values]

    def hop_of(self, argument: Argument) -> Walk:
        """The last one that it decides."""
        taken = zip(self.call.taken(), self.walk.hops, strict=True)
        hops = [hop for step, hop in taken if argument.name in names_in([step.id, step.params])]
        return hops[-1] if hops else self.doer

    def actions_of(self, argument: Argument, options: Sequence[Option]) -> list[str]:
        """The tags of the controls of these options."""
        choosers = [step for step in self.call.taken() if argument.name in names_in([step.id, step.params])]
        tags = (
            fill(step.id, {argument.name: {**dict(o), WHOLE: o.label}}) for step in choosers for o in options
        )
        return [tag for tag in dict.fromkeys(tags) if not tag.startswith("system.")]

    def fields_holding(self, argument: Argument) -> list[str]:
        """Those of the new record that hold a typed value as it is, or an item's id."""
        if argument.type == "record":
            own = id_of(self.call.values[argument.name])
            named = (k for k, v in self.effect.fields.items() if names_in(v) == {argument.name})
            return [key for key in named if fill(self.effect.fields[key], self.call.values) == own]
        held = placeholder(argument.name + ".key" * (argument.type == "option"))
        return [key for key, value in self.effect.fields.items() if value == held]


def with_one_field(operation: Operation, argument: Argument) -> Operation:
    """Of a form that edits several values, the operation that only types this one."""
    others = {each.name for each in operation.arguments if each.is_typed and each.name != argument.name}
    effects = [each for each in operation.effects if each.value == placeholder(argument.name)]
    if not effects:
        raise Unsuitable("what is typed is stored in no field and no record of its own")
    return operation.but(
        arguments=[
            each.but(optional=True, extra=each.name in others) if each.is_typed else each
            for each in operation.arguments
        ],
        steps=[s.but(when=min(names_in(s.params) & others, default=s.when)) for s in operation.steps],
        effects=effects[:1],
    )
