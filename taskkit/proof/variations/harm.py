"""Steps that really do the harm which an edit of the state suggests, before the job itself."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from taskkit.appmodel.crawl.agenda import Agenda
from taskkit.base.names import words
from taskkit.phone.records import Control
from taskkit.phone.steps import Step
from taskkit.proof.bench import Bench
from taskkit.proof.case import Case
from taskkit.proof.cues import CONFIRM, DELETE, MENU, SETTINGS
from taskkit.proof.damage import Damage
from taskkit.proof.runs import Run
from taskkit.proof.step_roles import steps_before_a_deed
from taskkit.proof.variations.rejoin import MAX_STEPS_BACK, rejoined, step_towards
from taskkit.proof.views import View
from taskkit.state.diff import Change
from taskkit.state.edits import locate, scalars, value_at
from taskkit.state.paths import parse

MAX_TRIALS = 40
_MAX_VICTIMS = 2

IsHarm = Callable[[Sequence[Change]], bool]


@dataclass(frozen=True)
class _Way:
    steps: tuple[Step, ...]
    cost: float = 0
    stage: int = 0
    """1 once a victim is chosen, 2 once its deletion is asked for."""


async def before_the_job(case: Case, run: Run, steps: Sequence[Step]) -> list[Step] | None:
    """`steps`, then the way back to the start, then the solution."""
    views = await case.views()
    async with case.bench() as bench:
        back = await _back_at_the_start(bench, list(steps), run, views)
    return back and [*back, *run.steps]


async def harmful_steps(case: Case, run: Run, damage: Damage, is_harm: IsHarm) -> list[Step] | None:
    """A best-first search from the pages that the solution passes."""
    instance, place = case.instance, parse(damage.place)
    first_deed = steps_before_a_deed(run)
    agenda, seen = Agenda[_Way](lambda way: way.cost), set[str]()
    for length in range(first_deed + 1):
        agenda.add(_Way(tuple(run.steps[:length])))
    for app in [getattr(place[1], "name", "")] if damage.place.startswith("apps.") else instance.task.apps:
        agenda.add(_Way((Step("system.open", {"app": app}),)))
    address = locate(instance.baseline.state, place) or ()
    names = {value for _, value in scalars(value_at(instance.baseline.state, address)) if address}
    names -= {line for record in run.replay.steps for line in record.text.split("\n")}
    own = {change.path for change in instance.changes(run.end)}
    async with case.bench() as bench:
        for way in agenda.at_most(MAX_TRIALS):
            view = await bench.see(way.steps)
            if view.failed or view.key in seen:
                continue
            seen.add(view.key)
            changes = [
                c for c in instance.changes(view.snapshot(instance.baseline)) if not instance.is_trace(c.path)
            ]
            if changes and own.isdisjoint(change.path for change in changes) and is_harm(changes):
                return list(way.steps)
            onward = _towards_a_deletion(way, view, names) if damage.deletes else _towards_a_switch(way, view)
            for step, cost, stage in () if changes else onward:
                is_telling = {*words(step.id)} & {*words(damage.place)[2:]} and not step.params
                agenda.add(
                    _Way((*way.steps, step), way.cost + (min(cost, 0.5) if is_telling else cost), stage)
                )
    return None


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
