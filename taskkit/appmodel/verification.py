"""Replaying an operation with other records and values. Only what always holds stays among its effects."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from taskkit.appmodel.allow_list import allow_list
from taskkit.appmodel.bench import AppBench, Run, Unsuitable, page_before
from taskkit.appmodel.calls import Call, choices_of, fill, id_of, names_in
from taskkit.appmodel.effect_templates import id_templates
from taskkit.appmodel.facts import Slot, befores_of, effects_of, slots_of
from taskkit.appmodel.format import Argument, Operation
from taskkit.appmodel.records import listed
from taskkit.appmodel.samples import other_value
from taskkit.appmodel.world import Record

Given = dict[str, Any]

MAX_RECORDS_TRIED = 4
_RECORDS_WANTED = 2


async def verified(bench: AppBench, operation: Operation, *, prunes: bool = True) -> Operation:
    """It is verified if it replays on other values than its examples, or on those if it takes no others."""
    needed = _needed(operation) if prunes else set(slots_of(operation.effects))
    runs: list[Run] = []
    problems = []

    async def replay(given: Given) -> bool:
        run = await bench.run(Call.of(operation, given, bench.world))
        if problem := problem_of(run, needed):
            problems.append(f"{_shown(run.call.given)}{problem}")
            return False
        runs.append(run)
        return True

    records = await other_records(bench, operation)
    for turn, chosen in enumerate(records[:MAX_RECORDS_TRIED] or [{}]):
        if len(runs) < _RECORDS_WANTED:
            await replay(_varied(operation, turn % 2, with_extras=False) | chosen)
    if any(each.extra for each in operation.arguments):
        base = runs[0].call.given if runs else _varied(operation, 0, with_extras=False)
        values = {
            name: value for name, value in _varied(operation, 1, with_extras=True).items() if name not in base
        }
        # A switch may put a field out of use, as All day does a time.
        for is_a_switch in (False, True):
            group = {
                name: value
                for name, value in values.items()
                if (operation.argument(name).type == "switch") == is_a_switch
            }
            if group and not await replay(base | group) and len(group) > 1:
                for name, value in group.items():
                    await replay(base | {name: value})
    is_general = bool(runs)
    if not runs:
        await replay(operation.example)
    unmet = {slot for run in runs for slot in run.unmet}
    unmet |= {slot for slot in slots_of(operation.effects) if slot._replace(field="") in unmet}
    slots = {slot: value for slot, value in slots_of(operation.effects).items() if slot not in unmet}
    effects = effects_of(slots, befores_of(operation.effects))
    return operation.but(
        effects=effects,
        also_changes=_also_changed(operation.but(effects=effects), runs),
        verified=is_general,
        tried=[run.call.given for run in runs],
        problems=list(dict.fromkeys(problems)),
    )


def problem_of(run: Run, needed: Container[Slot] | None = None) -> str | None:
    """By default, every effect is needed."""
    return run.failure or next((_unmet(slot) for slot in run.unmet if needed is None or slot in needed), None)


async def other_records(bench: AppBench, operation: Operation) -> list[Given]:
    """Choices of records that it was not learnt on, those first that are most unlike its examples."""
    arguments = [each for each in operation.arguments if each.type == "record"]
    call = bench.call(operation)
    choices: list[Given] = [{}]
    for argument in arguments:
        spread = []
        for given in choices[:MAX_RECORDS_TRIED]:
            values = {name: _record_of(bench, operation, name, given) for name in given}
            records = await _on_its_page(
                bench, call, argument, choices_of(operation, argument, values, bench.world)
            )
            ids = [id_of(each) for each in _spread(records) if id_of(each) != argument.example]
            spread.append(
                [given | {argument.name: each} for each in ids or [id_of(each) for each in records]]
            )
        choices = [
            each[turn]
            for turn in range(max(map(len, spread), default=0))
            for each in spread
            if turn < len(each)
        ]
    choices = [
        each
        for each in choices
        if each and any(value != operation.argument(name).example for name, value in each.items())
    ]
    return sorted(choices[: 4 * MAX_RECORDS_TRIED], key=lambda given: _order(bench.call(operation, given)))


def _order(call: Call) -> tuple[bool, bool]:
    """One for which there is something to do; and first one that has no list yet to create in."""
    effect = call.operation.effects[0]
    return call.is_done(), not (
        effect.kind == "create" and call.world.read(fill(effect.path, call.values)) is None
    )


def _record_of(bench: AppBench, operation: Operation, name: str, given: Given) -> Record:
    known = operation.but(arguments=[each for each in operation.arguments if each.name in given])
    record: Record = Call.of(known, given, bench.world).values[name]
    return record


async def _on_its_page(
    bench: AppBench, call: Call, argument: Argument, records: list[Record]
) -> list[Record]:
    """Those that the page offers, if that can be told. A list may show only a part of its collection."""
    ids = Counter(str(id_of(each)) for each in records)
    records = [each for each in records if id_of(each) is not None and ids[str(id_of(each))] == 1]
    steps = call.taken()
    with suppress(Unsuitable, StopIteration):
        at, template = next(
            (at, value)
            for at, step in enumerate(steps)
            for key, value in step.params.items()
            if names_in(value) == {argument.name} and key != "value"
        )
        if not argument.inside and not any(argument.name in names_in(step.params) for step in steps[:at]):
            page = page_before(await bench.walk(call.steps()[: at + 1], bench.from_app(call.start)))
            offered = listed(page, template, argument.name, records)
            return offered if len(offered) > 1 else records
    return records


def _spread(records: Sequence[Record]) -> Iterator[Record]:
    """From the far end, which needs scrolling, and from the middle."""
    middle = len(records) // 2
    for far, near in zip(records[middle:][::-1], [*records[:middle][::-1], None], strict=False):
        yield from (each for each in (far, near) if each is not None)


def _varied(operation: Operation, turn: int, *, with_extras: bool) -> Given:
    given = {}
    for at, each in enumerate(operation.arguments):
        position = sum(other.type == each.type for other in operation.arguments[:at])
        if each.extra and not with_extras:
            continue
        is_kept = each.type == "record" or (each.type == "switch" and (each.extra or turn))
        given[each.name] = each.example if is_kept else other_value(each, position, turn)
    return given


def _needed(operation: Operation) -> set[Slot]:
    """The main effect, and for each argument the first place that holds it."""
    slots = slots_of(operation.effects)
    needed = {next(iter(slots))}
    for argument in operation.arguments:
        holders = [slot for slot, value in slots.items() if argument.name in names_in([slot.path, value])]
        needed |= {*holders[: 2 if argument.type == "time" else 1]}
    return needed


def _unmet(slot: Slot) -> str:
    if slot.field:
        return f"the new record in {slot.path} does not hold what `{slot.field}` should"
    return f"the steps replay, but do not {slot.kind} {slot.path}"


def _shown(given: Mapping[str, Any]) -> str:
    return f"with {', '.join(f'{name}={value}' for name, value in given.items())}: " if given else ""


def _also_changed(operation: Operation, runs: Sequence[Run]) -> list[str]:
    seen = [
        ([{"field": each.path, "before": each.before} for each in run.changes], id_templates(run.call))
        for run in runs
    ]
    endings = {"create": "[+1]", "ensure": "[+1]", "add": "[+=", "remove": "[-="}
    own = tuple(each.path + endings[each.kind] for each in operation.effects if each.kind in endings)
    exact = {each.path for each in operation.effects}
    return [path for path in allow_list(seen, "") if path not in exact and not path.startswith(own)]
