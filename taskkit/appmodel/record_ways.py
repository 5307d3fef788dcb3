"""Ways to the records that an operation's first way misses: a longer list, a catalogue or a search."""

from __future__ import annotations

from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from taskkit.appmodel.bench import AppBench, Unsuitable, page_before, path_of
from taskkit.appmodel.calls import WHOLE, choices_of, id_of, names_in
from taskkit.appmodel.crawl.agenda import Agenda
from taskkit.appmodel.crawl.record import ScreenResult
from taskkit.appmodel.crawl.walk import Walk
from taskkit.appmodel.format import Argument, Operation, OperationStep
from taskkit.appmodel.lasting_changes import BACK
from taskkit.appmodel.records import listed
from taskkit.appmodel.verification import verified
from taskkit.appmodel.world import DATA, Record
from taskkit.base.names import words
from taskkit.base.templates import constant, escape, placeholder
from taskkit.phone.steps import Step

_TRIALS = 8
_SEARCH_PAGES_TRIED = 2
# Scrolling further than this takes an agent more actions than a search does.
_LONG_LIST = 30


async def by_wider_list(
    bench: AppBench, operation: Operation, pages: Sequence[tuple[ScreenResult, Walk]]
) -> AsyncIterator[tuple[Walk, list[Step]]]:
    """A way to its form from a list with more records, as contacts are to chats; and the steps then."""
    argument = _first_record(operation)
    call = bench.call(operation)
    steps = call.steps()
    typing = next((at for at, step in enumerate(steps) if step.typed), None)
    if argument is None or typing is None or operation.effects[0].kind != "create" or operation.start:
        return
    form, record = await bench.walk(steps[:typing]), call.values[argument.name]
    own = bench.world.collections[str(argument.collection)]
    for wider in (
        each for each in bench.world.collections.values() if each.count > own.count and "*" not in each.path
    ):
        if all(each.get(wider.key or "") != id_of(record) for each in bench.world.records(wider)):
            continue
        for screen, page in pages:
            lists_them = any(shown.path.startswith(f"{wider.path}[") for shown in screen.shows)
            if not lists_them or ":" in screen.id.partition("?")[0]:
                continue
            way = await _way_to(bench, page, _choosers(page, record), form)
            if way and way.steps != form.steps:
                yield way, steps[typing:]
                return


async def on_a_catalogue(bench: AppBench, operation: Operation) -> Operation:
    """For the records of a data file, if it was learnt on one of the user's own few in a feed of those."""
    argument, at, world = _first_record(operation), choosing_step(operation), bench.world
    if argument is None or at is None or operation.start:
        return operation
    own = world.collections[str(argument.collection)]
    long = (each for each in world.collections.values() if each.count > max(own.count, _LONG_LIST))
    catalogues = [each for each in long if each.path.startswith(f"{DATA}.") and "*" not in each.path]
    if not catalogues or operation.effects[0].path.startswith(own.path):
        return operation
    template, page = _naming(operation.steps[at], argument), await _page_of(bench, operation, at)
    known = listed(page, template, argument.name, choices_of(operation, argument, {}, world))
    for wider in (argument.but(collection=each.name) for each in catalogues):
        records = listed(page, template, wider.name, choices_of(operation, wider, {}, world))
        if len(records) > len(known):
            wider = wider.but(example=id_of(records[0]))
            arguments = [wider if each is argument else each for each in operation.arguments]
            if (found := await verified(bench, operation.but(arguments=arguments))).verified:
                return found
    return operation


async def with_search(
    bench: AppBench, operation: Operation, pages: Sequence[Walk], *, always: bool = False
) -> Operation:
    """With steps that search for its record: `always`, or if its page lists only some, or very many."""
    argument, at = _first_record(operation), choosing_step(operation)
    if argument is None or at is None or operation.start:
        return operation
    template = _naming(operation.steps[at], argument)
    searches_already = template == placeholder(argument.name)
    if searches_already or any(step.when or names_in(step.params) for step in operation.steps[:at]):
        return operation
    records, page = choices_of(operation, argument, {}, bench.world), await _page_of(bench, operation, at)
    offered = listed(page, template, argument.name, records)
    sought = [each for each in records if each not in offered] or offered[_LONG_LIST:]
    titles = [each[WHOLE] for each in records]
    named = (each for each in reversed(offered if always else sought) if titles.count(each[WHOLE]) == 1)
    if (record := next((each for each in named if each[WHOLE]), None)) is None:
        return operation
    searches = [each for each in pages if "search" in words(each.node.id)][:_SEARCH_PAGES_TRIED]
    for start in (each for each in (page, *searches) if any(c.takes_text for c in each.sight.usable)):
        async for lead, choosing in _searches(bench, start, argument, record):
            for own in (operation.steps[at], choosing) if start is page else (choosing,):
                found = operation.but(search_steps=[*lead, own, *operation.steps[at + 1 :]])
                run = await bench.run(
                    replace(bench.call(found, {argument.name: id_of(record)}), searches=True)
                )
                if not (run.failure or run.unmet):
                    return found.but(tried=[*found.tried, run.call.given])
    return operation


def _naming(step: OperationStep, argument: Argument) -> Any:
    """The template by which the step names the record."""
    return next(each for each in step.params.values() if argument.name in names_in(each))


async def _page_of(bench: AppBench, operation: Operation, at: int) -> Walk:
    """On which the step at that position is taken."""
    return page_before(await bench.walk(bench.call(operation).steps()[: at + 1]))


def choosing_step(operation: Operation) -> int | None:
    """The position of the first step that names a record."""
    records = {each.name for each in operation.arguments if each.type == "record"}
    return next((at for at, step in enumerate(operation.steps) if names_in(step.params) & records), None)


async def _searches(
    bench: AppBench, start: Walk, argument: Argument, record: Record
) -> AsyncIterator[tuple[list[OperationStep], OperationStep]]:
    """The steps that bring the record up from this page, and the one that chooses it then."""
    title, key = placeholder(argument.name), bench.world.collections[str(argument.collection)].key
    way = [OperationStep(id=escape(each.id), params=constant(dict(each.params))) for each in start.steps]
    for keys in ([], ["system.enter"]):
        with suppress(Unsuitable):
            results = await bench.walk(
                [*start.steps, Step("system.type", {"value": record[WHOLE]}), *map(Step, keys)]
            )
            typing = [
                OperationStep(id="system.type", params={"value": title}),
                *(OperationStep(id=k) for k in keys),
            ]
            for step in _choosers(results, record)[:1]:
                by_id = dict.fromkeys(step.params, f"{{{argument.name}.{key}}}")
                params = {"text": title} if "text" in step.params else by_id
                yield [*way, *typing], OperationStep(id=escape(step.id), params=params)


def _first_record(operation: Operation) -> Argument | None:
    return next((each for each in operation.arguments if each.type == "record"), None)


def _choosers(page: Walk, record: Record) -> list[Step]:
    tagged = [
        Step(control.id, {key: value})
        for control in page.sight.usable
        for key, value in control.params.items()
        if control.id and str(value) == str(id_of(record))
    ]
    is_shown = any(
        record[WHOLE] in control.text.replace("\n", "") for control in page.sight.usable if record[WHOLE]
    )
    return tagged or [Step("system.tap", {"text": record[WHOLE]})] * is_shown


async def _way_to(bench: AppBench, page: Walk, firsts: Sequence[Step], goal: Walk) -> Walk | None:
    """One of the first steps, and then at most one more."""
    declared = (
        {edge.id for edge in bench.graph.edges if edge.target == goal.node.id} if bench.graph else set()
    )
    agenda = Agenda[tuple[Walk, Step]](lambda attempt: attempt[1].id not in declared)
    for step in firsts[:1]:
        agenda.add((page, step))
    for start, step in agenda.at_most(_TRIALS):
        with suppress(Unsuitable):
            walk = await bench.onward(start, step)
            if path_of(walk) == path_of(goal):
                return walk
            for control in reversed(walk.sight.usable) if start is page else ():
                if (
                    control.step
                    and control.step != BACK
                    and control.checked is None
                    and not control.takes_text
                ):
                    agenda.add((walk, control.step))
    return None
