"""Steps that really do the harm which an edit of the state suggests, by an operation or by a search."""

from __future__ import annotations

from collections.abc import AsyncIterator, Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice, product

from taskkit.appmodel.calls import Call, choices_of, id_of
from taskkit.appmodel.crawl.agenda import Agenda
from taskkit.appmodel.crawl.fallback_steps import PLAIN_TEXT
from taskkit.appmodel.fields import starred
from taskkit.appmodel.format import Operation
from taskkit.appmodel.store import ModelFile
from taskkit.appmodel.world import World
from taskkit.base.errors import TaskkitError
from taskkit.base.names import words
from taskkit.phone.records import Control
from taskkit.phone.steps import Step
from taskkit.proof.bench import Bench
from taskkit.proof.case import Case
from taskkit.proof.cues import CONFIRM, DELETE, MENU, SETTINGS
from taskkit.proof.damage import Damage
from taskkit.proof.instance import Instance
from taskkit.proof.runs import Run
from taskkit.proof.solver.by_chores import do_chores
from taskkit.proof.solver.chores import deletions_beside
from taskkit.proof.step_roles import steps_before_a_deed
from taskkit.proof.variations.rejoin import MAX_STEPS_BACK, rejoined, step_towards
from taskkit.proof.views import View
from taskkit.state.diff import Change
from taskkit.state.edits import locate, scalars, value_at
from taskkit.state.paths import Segment, parse, render

MAX_TRIALS = 40
_MAX_VICTIMS = 2
_MAX_OPERATIONS = 4
_MAX_WAYS = 3

IsHarm = Callable[[Sequence[Change]], bool]


@dataclass(frozen=True)
class _Way:
    steps: tuple[Step, ...]
    cost: float = 0
    stage: int = 0
    """1 once a victim is chosen, and more for each page after that."""


_Onward = Callable[[_Way, View], Iterator[tuple[Step, float, int]]]
"""The steps to try on a page, each with its cost and the stage that it leads to."""


async def before_the_job(case: Case, run: Run, steps: Sequence[Step]) -> list[Step] | None:
    """`steps`, then the way back to the start, then the solution."""
    views = await case.views()
    async with case.bench() as bench:
        back = await _back_at_the_start(bench, list(steps), run, views)
    return back and [*back, *run.steps]


async def harmful_ways(case: Case, run: Run, damage: Damage, is_harm: IsHarm) -> AsyncIterator[list[Step]]:
    """The operations of an app that has a model come first."""
    own = {change.path for change in case.instance.changes(run.end)}

    def is_other_harm(changes: Sequence[Change]) -> bool:
        return own.isdisjoint(change.path for change in changes) and is_harm(changes)

    for steps in islice(_operations_on(case.instance, damage.place, own), _MAX_OPERATIONS):
        async with case.bench() as bench:
            changes = _deeds(case.instance, await bench.see(steps))
        if changes and is_other_harm(changes):
            yield steps
    place, start = parse(damage.place), case.instance.baseline.state
    for chore in deletions_beside(start, run.end.state, locate(start, place) or ())[:_MAX_VICTIMS]:
        async with case.bench() as bench:
            steps = await do_chores(bench, [chore])
            changes = _deeds(case.instance, await bench.see(steps))
        if changes and is_other_harm(changes):
            yield steps
    names = _names_at(case.instance, place) - {
        line for each in run.replay.steps for line in each.text.split("\n")
    }
    searches: list[_Onward] = [partial(_towards_a_deletion, names=names)] * damage.deletes
    is_in_a_list = damage.deletes or damage.kind == "field"
    for onward in [*searches, partial(_towards_a_record, names=names) if is_in_a_list else _towards_a_switch]:
        for steps in await _searched(case, run, place, onward, is_other_harm):
            yield steps


async def deleting_steps(case: Case, run: Run, record: Sequence[Segment]) -> list[Step] | None:
    onward = partial(_towards_a_deletion, names=_names_at(case.instance, record))

    def is_gone(changes: Sequence[Change]) -> bool:
        return any(each.path == render(record) and each.after is None for each in changes)

    return next(iter(await _searched(case, run, record, onward, is_gone)), None)


def _operations_on(instance: Instance, place: str, own: Collection[str]) -> Iterator[list[Step]]:
    """Each that changes something at the place, on a record that the job leaves alone."""
    layout, state = instance.session.layout, instance.baseline.state
    for app in (app for name, app in instance.session.apps.items() if _is_about(instance, place, name)):
        model = ModelFile.of(layout, app).model
        operations = [each for each in model.operations if each.verified and not each.start] if model else []
        world = World.of(layout, app, state) if operations else None
        for operation in sorted(operations, key=lambda each: each.effects[0].kind != "delete"):
            if not (world and f"{operation.effects[0].path}.".startswith((f"{place}.", f"{place}["))):
                continue
            for call in islice(_calls_with_an_effect(operation, world, own), 1):
                yield [Step("system.open", {"app": app.id}), *call.steps()]


def _calls_with_an_effect(operation: Operation, world: World, own: Collection[str]) -> Iterator[Call]:
    first = next((each for each in operation.arguments if each.type == "record" and not each.inside), None)
    with suppress(TaskkitError):  # set-up may have taken its records away
        records = (
            [{first.name: id_of(each)} for each in choices_of(operation, first, {}, world)] if first else [{}]
        )
        flips = [{each.name: not each.example} for each in operation.arguments if each.type == "switch"][:1]
        for record, flip in product(records, [{}, *flips]):
            call = Call.of(operation, operation.example | record | flip, world)
            is_the_jobs = any(f"={each}]" in path for each in record.values() for path in own)
            if not (is_the_jobs or call.is_done()):
                yield call


def _is_about(instance: Instance, place: str, app: str) -> bool:
    return f"{place}.".startswith(f"apps.{app}.") or (place.startswith("os.") and app in instance.task.apps)


def _names_at(instance: Instance, place: Sequence[Segment]) -> set[str | int | float]:
    address = locate(instance.baseline.state, place) or ()
    return {value for _, value in scalars(value_at(instance.baseline.state, address)) if address}


def _deeds(instance: Instance, view: View) -> list[Change]:
    changes = [] if view.failed else instance.changes(view.snapshot(instance.baseline))
    return [each for each in changes if not instance.is_trace(each.path)]


async def _searched(
    case: Case, run: Run, place: Sequence[Segment], onward: _Onward, is_harm: IsHarm
) -> list[list[Step]]:
    """A best-first search from the pages that the solution passes. Each way changes another field."""
    instance, path = case.instance, render(place)
    agenda, seen, found = Agenda[_Way](lambda way: way.cost), set[str](), dict[str, list[Step]]()
    lengths = range(steps_before_a_deed(run) + 1)
    # Where the job is in that list too, its neighbours are on the page where it chooses its own.
    is_its_list = any(each.path.startswith(f"{path}[") for each in instance.changes(run.end))
    choosing = [at for at in lengths if is_its_list and any(each.params for each in run.steps[at : at + 1])]
    for length in lengths:
        agenda.add(_Way(tuple(run.steps[:length]), cost=bool(choosing) and length not in choosing))
    for app in (app for app in instance.session.apps if _is_about(instance, path, app)):
        agenda.add(_Way((Step("system.open", {"app": app}),), cost=bool(choosing)))
    async with case.bench() as bench:
        for way in agenda.best_first(lambda: agenda.tried < (MAX_TRIALS // 2 if found else MAX_TRIALS)):
            view = await bench.see(way.steps)
            if view.failed or view.key in seen:
                continue
            seen.add(view.key)
            if (changes := _deeds(instance, view)) and is_harm(changes):
                found.setdefault(starred(changes[0].path), list(way.steps))
                if len(found) == _MAX_WAYS or changes[0].after is None:
                    break
            for step, cost, stage in () if changes else onward(way, view):
                is_telling = {*words(step.id)} & {*words(path)[2:]} and not step.params
                agenda.add(
                    _Way((*way.steps, step), way.cost + (min(cost, 0.5) if is_telling else cost), stage)
                )
    return [*found.values()]


def _towards_a_record(
    way: _Way, view: View, names: set[str | int | float]
) -> Iterator[tuple[Step, float, int]]:
    """Any deed on another record: a control in its row, or on the page that it opens."""
    rows = [each for each in view.page.usable if names & {*each.lines, *each.row}]
    victim = next((names & {*each.lines, *each.row} for each in rows), set())
    for control in (each for each in view.page.usable if each.step != Step("system.back")):
        assert control.step is not None
        acts = control.kind == "action" or control.checked is not None
        if control.takes_text:
            yield from [(control.typing(PLAIN_TEXT), 0.5, 3)] * (way.stage in (1, 2))
        elif way.stage and CONFIRM.search(_wording(control)):
            yield control.step, 0.1, 3
        elif not way.stage and victim & {*control.lines, *control.row}:
            yield control.step, 0.2 if acts else 0.6, 1
        elif way.stage == 1 or (way.stage == 2 and acts):
            yield control.step, 0.3 if acts else 0.6, way.stage + 1
        elif not (way.stage or acts or control.params):
            yield control.step, 3, 0


def _towards_a_deletion(
    way: _Way, view: View, names: set[str | int | float]
) -> Iterator[tuple[Step, float, int]]:
    victims = 0
    for control in view.page.usable:
        assert control.step is not None
        wording = _wording(control)
        if control.takes_text:
            continue
        if DELETE.search(wording) or (way.stage == 2 and CONFIRM.search(wording)):
            yield control.step, 0.1, 2
        elif (
            not way.stage
            and names & {*control.lines, *control.row}
            and (victims := victims + 1) <= _MAX_VICTIMS
        ):
            yield control.step, 1, 1
            yield from ((step, 1, 1) for step in [control.long_press()] if step)
        elif MENU.search(wording):
            yield control.step, 0.5 if way.stage else 2, way.stage
        elif control.kind != "action" and not control.params and way.stage < 2:
            yield control.step, 3, way.stage


def _towards_a_switch(way: _Way, view: View) -> Iterator[tuple[Step, float, int]]:
    for control in (each for each in view.page.usable if not each.takes_text):
        assert control.step is not None
        if (control.checked is not None and not control.text) or words(control.id or "")[-1:] == ["toggle"]:
            yield control.step, 0.1, 0
        elif control.kind != "action" and not control.params:
            yield control.step, 0.5 if SETTINGS.search(_wording(control)) else 2, 0


def _wording(control: Control) -> str:
    return " ".join(filter(None, [*words(control.id or ""), control.icon, control.first_line[:20]]))


async def _back_at_the_start(
    bench: Bench, steps: list[Step], run: Run, views: Sequence[View]
) -> list[Step] | None:
    """An app opens on the page that it was left on, so each is first taken back to its own start."""
    for opening in {str(step): step for step in steps if step.id == "system.open"}.values():
        first = await bench.see([opening])
        steps.append(opening)
        for _ in range(MAX_STEPS_BACK):
            if (here := await bench.see(steps)).failed or here.route == first.route:
                break
            steps.append(await step_towards(bench, steps, here, [first]))
    return await rejoined(bench, steps, run, views, 0)
