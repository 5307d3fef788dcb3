"""What each call of a program is like: the pages that it passes, and the record that it makes."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from itertools import takewhile

from taskkit.appmodel.bench import AppBench, Unsuitable
from taskkit.appmodel.calls import BadArgument, fill, names_in
from taskkit.appmodel.facts import Slot
from taskkit.appmodel.format import OperationStep
from taskkit.appmodel.world import copied_lists
from taskkit.phone.steps import Step
from taskkit.program.findings import Ending, Findings, NewRecord, Stop
from taskkit.program.tree import Call, Program


async def measure(program: Program, benches: Mapping[str, AppBench]) -> Findings:
    findings = Findings(searches=frozenset(each.site for each in program.calls("goal") if each.searches))
    for call in program.calls("goal", "visit"):
        for searches, steps in ((False, call.operation.steps), (True, call.operation.search_steps)):
            findings.stops[call.site, searches] = await _stops(benches[call.app], call, steps)
        with suppress(Unsuitable, BadArgument):
            findings.endings[call.site] = await _ending(benches[call.app], call)
    for call in program.calls("goal", "given"):
        if call.operation.effects[0].kind == "create":
            findings.new_records[call.site] = await _new_record(benches[call.app], program, call)
    return findings


async def _stops(bench: AppBench, call: Call, steps: list[OperationStep]) -> list[Stop]:
    """A dialog and a form are none, since Back does not return to them."""
    fixed = list(takewhile(lambda step: not (step.when or names_in([step.id, step.params])), steps))
    start = {path: value for path, value in call.operation.start.items() if not names_in([path, value])}
    stops: list[Stop] = []
    with suppress(Unsuitable):
        walk = await bench.walk([], bench.from_app(fill(start, {})))
        routes = [walk.sight.route]
        for step in takewhile(lambda each: each.id != "system.skim", fixed):
            walk = await bench.onward(walk, Step(fill(step.id, {}), fill(step.params, {})))
            if (route := walk.sight.route) is None or "?" in route or route in routes or walk.sight.changes:
                return stops
            routes.append(route)
            stops.append(Stop(step, route))
    records = {each.name for each in call.operation.arguments if each.type == "record"}
    rest = steps[len(fixed) :]
    is_a_form = call.role == "goal" and bool(rest) and not names_in([rest[0].id, rest[0].params]) & records
    return stops[:-1] if is_a_form else stops


async def _ending(bench: AppBench, call: Call) -> Ending:
    """With the operation's examples, from a start at which there is something to do."""
    example = bench.call(call.operation)
    steps = [each for each in example.steps() if each.id != "system.skim"]
    sight = (await bench.walk(steps, bench.from_app(example.start | example.undoing()))).sight
    return Ending(
        sight.route or "", frozenset(each.id for each in sight.usable if each.id and not each.params)
    )


async def _new_record(bench: AppBench, program: Program, call: Call) -> NewRecord:
    run = await bench.run(bench.call(call.operation))
    record = run.read(Slot("create", call.operation.effects[0].path))
    if not isinstance(record, dict):
        cause = run.failure or "it makes no record"
        message = f"{call.operation.name} does not work with its examples: {cause}"
        raise program.error(call.line, message, "Mend it in the app's model.")
    return NewRecord(record, copies=copied_lists(record, run.world))
