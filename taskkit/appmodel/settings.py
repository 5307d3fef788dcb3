"""A step that sets one value, as an argument: an option among its like, a switch, or a slider's number."""

from __future__ import annotations

from typing import Any

from taskkit.appmodel.bench import AppBench, label_of, page_before, touched
from taskkit.appmodel.calls import names_in
from taskkit.appmodel.facts import facts_of, moment_of
from taskkit.appmodel.format import Argument, Operation, OperationStep
from taskkit.appmodel.minimal_steps import Essence
from taskkit.appmodel.names import argument_name
from taskkit.appmodel.options import MAX_OPTIONS, Rival, chooser, rivals_of
from taskkit.appmodel.polarity import stored_when_on

# The step that decides, what closes its sheet, and a Save button.
_LAST_STEPS = 3
# Rows that set nothing are a menu and no options.
_MOST_IDLE = 3


async def with_its_value(bench: AppBench, operation: Operation, essence: Essence) -> Operation:
    """The operation with an argument for the value that it sets, if its steps can set others."""
    effect, stored = operation.effects[0], essence.facts[essence.main]
    if effect.kind != "set" or names_in(effect.value) or moment_of(stored) or isinstance(stored, dict):
        return operation
    last = range(essence.cause, max(essence.cause - _LAST_STEPS, -1), -1)
    free = [at for at in last if not _only_names_an_item(operation.steps[at])]
    tagged = [at for at in free if not operation.steps[at].id.startswith("system.")]
    for at in tagged:
        if found := await _slider(bench, operation, essence, at) or await _option(
            bench, operation, essence, at
        ):
            return found
    if isinstance(stored, bool):
        return await _switch(bench, operation, essence, [*last]) or operation
    for at in (each for each in free[:2] if each not in tagged):
        if found := await _option(bench, operation, essence, at):
            return found
    return operation


def _only_names_an_item(step: OperationStep) -> bool:
    return bool(step.params) and all(map(names_in, step.params.values())) and ".select." not in step.id


def _with(
    operation: Operation, argument: Argument, value: str, at: int, step: OperationStep | None
) -> Operation:
    steps = [step if step and position == at else own for position, own in enumerate(operation.steps)]
    effects = [operation.effects[0].but(value=value), *operation.effects[1:]]
    return operation.but(
        arguments=[*operation.arguments, argument], steps=steps, effects=effects, deciding_step=at
    )


async def _switch(
    bench: AppBench, operation: Operation, essence: Essence, last: list[int]
) -> Operation | None:
    hops, stored = essence.walk.hops, essence.facts[essence.main]
    senses = {
        at: stored_when_on(hops[at].move[0], page_before(hops[at]).sight, hops[at].sight, stored)
        for at in last
    }
    at = next(
        (
            at
            for at in last
            if senses[at] is not None and hops[at].sight.route == page_before(hops[at]).sight.route
        ),
        last[0],
    )
    is_on = stored == (senses[at] is not False)
    argument = Argument(
        name="on", type="switch", label=label_of(hops[at]), stored_when_on=senses[at], example=is_on
    )
    switch = _with(operation, argument, "{on.stored}", at, None)
    back = await bench.run(bench.call(switch, {"on": not is_on}))
    return None if back.failure or back.unmet else switch.but(label=argument.label)


async def _slider(bench: AppBench, operation: Operation, essence: Essence, at: int) -> Operation | None:
    hop, stored = essence.walk.hops[at], essence.facts[essence.main]
    control = touched(hop)
    is_alone = len(page_before(hop).tagged(hop.move[0].id)) == 1
    if not (control and is_alone and type(stored) is int and type(control.params.get("value")) is int):
        return None
    name = argument_name(essence.main, operation)
    step = operation.steps[at].but(params={**operation.steps[at].params, "value": f"{{{name}}}"})
    slider = _with(operation, Argument(name=name, type="number", example=stored), f"{{{name}}}", at, step)
    run = await bench.run(bench.call(slider))
    return None if run.failure or run.unmet else slider


async def _option(bench: AppBench, operation: Operation, essence: Essence, at: int) -> Operation | None:
    page, steps, main = page_before(essence.walk.hops[at]), essence.walk.steps, essence.main
    item = [key for key, value in operation.steps[at].params.items() if names_in(value)]
    rivals = rivals_of(steps[at], page.sight, item)
    found: dict[int, Any] = {}
    idle = []
    for number, rival in enumerate(rivals[:MAX_OPTIONS]):
        facts = facts_of((await bench.observer.see(page.way, [rival.step, *steps[at + 1 :]])).changes)
        if main in facts and facts[main] not in found.values():
            found[number] = facts[main]
        elif main not in facts:
            idle.append(number)
        if len(idle) >= _MOST_IDLE and len(found) < 2 and rival.key is None:
            return None
    # One that changes nothing may be the present one.
    start = bench.from_root(page.prepare) | {main.path: essence.facts[main]}
    for number in idle[:_MOST_IDLE]:
        facts = facts_of(
            (
                await bench.observer.outcome(start, [*steps[:at], rivals[number].step, *steps[at + 1 :]])
            ).changes
        )
        if main in facts and facts[main] not in found.values():
            found[number] = facts[main]
    kept: list[Rival] = [rivals[number] for number in sorted(found)]
    if len(kept) < 2 or len({each.label for each in kept}) < len(kept):
        return None
    options = [rivals[number].option(found[number]) for number in sorted(found)]
    example = next((each for each in options if each.stored == essence.facts[main]), options[-1]).label
    argument = Argument(name=argument_name(main, operation), type="option", options=options, example=example)
    actions = [*operation.actions, *(each.step.id for each in kept if not each.step.id.startswith("system."))]
    chosen = _with(
        operation,
        argument,
        f"{{{argument.name}.stored}}",
        at,
        chooser(argument.name, kept, operation.steps[at]),
    )
    return chosen.but(actions=list(dict.fromkeys(actions)), label="")
