"""Lists that an app lays out by day, as a calendar does. A record is reached by first picking its day."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any

from taskkit.appmodel.bench import AppBench
from taskkit.appmodel.calls import names_in
from taskkit.appmodel.facts import ISO_DAY
from taskkit.appmodel.format import Operation, OperationStep, Shown, View
from taskkit.base.names import snake

PICK = "system.pick"


async def on_its_day(bench: AppBench, operation: Operation, others: Sequence[Operation]) -> Operation:
    """With a first step that picks its record's day, if it works for another day only so."""
    record = next((each for each in operation.arguments if each.type == "record"), None)
    for path, samples in operation.start.items() if record and operation.tried else ():
        if not (record and (stamps := _stamps_of(path, others))):
            continue
        moved = [each | {key: _later(each[key]) for key in stamps if key in each} for each in samples]
        later = operation.but(start={**operation.start, path: moved})
        steps = [OperationStep(id=PICK, params={"value": f"{{{record.name}.{stamps[0]}}}"}), *operation.steps]
        if not await _works(bench, later) and await _works(bench, later.but(steps=steps)):
            deciding = None if operation.deciding_step is None else operation.deciding_step + 1
            return operation.but(steps=steps, deciding_step=deciding)
    return operation


def day_views(bench: AppBench, operations: Sequence[Operation], screen: str) -> list[View]:
    """The page of a record's day, for each list that is laid out so."""
    views = {}
    for operation in (each for each in operations if each.steps[0].id == PICK and each.start):
        chosen = [each for each in operation.arguments if each.name in names_in(operation.steps[0].params)]
        if [each.type for each in chosen] == ["record"]:
            name, own = chosen[0].name, bench.call(operation).world.collections[str(chosen[0].collection)]
            views[own.name] = View(
                name=snake(f"day of {name}"),
                screen=screen,
                arguments=chosen,
                start=operation.start,
                steps=operation.steps[:1],
                shows=[Shown(path=f"{own.path}[{own.key}={{{name}.{own.key}}}].{own.title}")],
            )
    return list(views.values())


def _stamps_of(path: str, operations: Sequence[Operation]) -> list[str]:
    """The fields that a day picked on the app's first page gives a new record there."""
    for each in operations:
        effect, first = each.effects[0], each.steps[0]
        if (effect.kind, effect.path, first.id) == ("create", path, PICK) and "wheel" not in first.params:
            return [key for key, value in effect.fields.items() if names_in(value) & names_in(first.params)]
    return []


def _later(day: Any) -> Any:
    """Two days after a timestamp in milliseconds, or after a text that begins with a day."""
    if isinstance(day, str) and ISO_DAY.match(day):
        return f"{date.fromisoformat(day[:10]) + timedelta(days=2)}{day[10:]}"
    return day + timedelta(days=2) // timedelta(milliseconds=1) if isinstance(day, int) else day


async def _works(bench: AppBench, operation: Operation) -> bool:
    run = await bench.run(bench.call(operation))
    return not (run.failure or run.unmet)
