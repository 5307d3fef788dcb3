"""Solving one instance of a task: do the deed, then pass the pages that show what had to be known."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from taskkit.phone.steps import Step
from taskkit.proof.bench import Bench
from taskkit.proof.solution import Unsolved
from taskkit.proof.solver.branches import is_for_another_branch
from taskkit.proof.solver.by_chores import do_chores
from taskkit.proof.solver.by_operations import Planned, plan_deeds
from taskkit.proof.solver.chores import chores_for
from taskkit.proof.solver.crawled import ways_to
from taskkit.proof.solver.goal_aim import Deed
from taskkit.proof.solver.guide import Guide
from taskkit.proof.solver.lookout import Leads, Lookout
from taskkit.proof.solver.models import first_page, models_for, way_to_first_page
from taskkit.proof.solver.needless_steps import shortened, walked
from taskkit.proof.solver.next_steps import BACK
from taskkit.proof.solver.parameters import generalised
from taskkit.proof.solver.questions import lookup_of, question_of, reading_in
from taskkit.proof.solver.script import Script
from taskkit.proof.solver.search import Search, Standing
from taskkit.proof.solver.sighting import witnesses
from taskkit.proof.solver.sliders import slid
from taskkit.proof.solver.trail import Trail
from taskkit.proof.solver.visits import visits_to, ways_to_lists
from taskkit.proof.sources import Source
from taskkit.runtime.values import distinct

# An answer that depends on no more than these may well stand on a page.
_FEW_SOURCES = 6
_MOST_VANTAGES = 3


class NothingToDo(Unsolved):
    """This seed says nothing about the others."""


class _NotFound(Unsolved):
    """What a search came to, before it is said how long that was."""


class InstanceSolver:
    def __init__(self, bench: Bench, patience: int) -> None:
        self._bench = bench
        self._instance = bench.instance
        self._patience = patience
        self._deed = Deed(bench.instance)
        self._lookout = Lookout(bench, self._deed, patience)
        self._chores: list[Step] = []
        self.planned = Planned()
        self.script: Script | None = None
        """If operations did the deed."""
        self.deed: list[Step] = []
        """The steps that meet the judge, once some are known."""

    async def solve(self, leads: Leads) -> list[Step]:
        """`leads` are paths that may be the solution, or a part of it. Raises `Unsolved`."""
        try:
            return await self._solve(leads)
        except _NotFound as outcome:
            raise Unsolved(
                f"in {self._bench.trials} trials on {len(self._bench.routes)} screens, {outcome}"
            ) from None

    async def _solve(self, leads: Leads) -> list[Step]:
        self.deed = await self._do(leads)
        planned, params = self.planned, self._instance.params
        if planned.steps and self.deed[: len(planned.steps)] == planned.steps:
            visits = await self._visits(leads)
            before = [step for visit in visits for step in visit]
            steps = await self._with_reading([*before, *self.deed], leads)
            if steps[: len(before) + len(planned.steps)] == [*before, *planned.steps]:
                ending = generalised(steps[len(before) + len(planned.steps) :], params)
                first = [generalised(each, params) for each in (*visits, self._chores) if each]
                self.script = Script(first, planned.meetings, ending)
        else:
            steps = await self._with_lookups(self.deed, leads)
            steps = await self._with_reading(steps, leads)
            steps = await self._with_visits(steps, leads) if self._unopened(steps) else steps
        self._check_apps(steps)
        if self.script and steps[0].params.get("app") == self._instance.baseline.route.get("app"):
            steps = steps[2:] if steps[1].id == "system.back" else steps[1:]  # it is there already
        if not steps:
            raise NothingToDo("the goal is met before any step is taken")
        return steps

    async def is_solved_by(self, steps: Sequence[Step]) -> bool:
        if not await self._deed.passes(view := await self._bench.see(steps)):
            return False
        try:
            readings = [
                await lookup_of(self._bench, self._deed, steps),
                await question_of(self._bench, self._deed, view),
            ]
        except Unsolved:
            return False
        if not any(readings):
            return True
        trail = await walked(self._bench, steps)
        return trail is not None and all([await each.is_read(trail) for each in readings if each])

    async def visit_before(self, steps: Sequence[Step], source: Source) -> list[Step]:
        """To a page that shows the value, and back to where the steps begin. Empty if none is found."""
        if not (visit := await self._lookout.visit_to(source)):
            return []
        app = self._lookout.first_app
        opening = Step("system.open", {"app": app})
        homes = [[first_page(each)] for each in models_for(self._instance) if each.app == app]
        # Without a model the way to the first page is not known, but a tab's page has the tabs too.
        for back in ([], *([opening, *way] for way in homes or ([], [BACK], [BACK, BACK]))):
            if await self._deed.passes(await self._bench.see([*visit, *back, *steps])):
                return [*visit, *back]
        return []

    async def _do(self, leads: Leads) -> list[Step]:
        start = Trail(await self._bench.see([]))
        if start.view.failed:
            raise Unsolved("the phone broke before the first step")
        standing = await self._deed.rate(start)
        if standing is None:
            raise Unsolved("the judge breaks, or accepts no answer that the task states")
        if standing.is_done:
            return []
        if leads and leads[0] and await self._deed.passes(await self._bench.see(leads[0])):
            return list(leads[0])
        chores = chores_for(self._deed.planner, self._instance.baseline.state, self._instance.task.apps)
        self._chores = await do_chores(self._bench, chores)
        self.planned = await plan_deeds(self._bench, self._deed, self._chores)
        self.planned.steps = self.planned.steps or self._chores
        if steps := self.planned.steps:
            if await self._deed.passes(await self._bench.see(steps)):
                return steps
            # Taps may do what is left, such as to open a page.
            if (trail := await walked(self._bench, steps)) and (further := await self._deed.rate(trail)):
                start, standing, leads = replace(trail, gained=True), further, [*map(_last_errand, leads)]
        ways = ways_to(self._instance.session, standing.clues)
        served = distinct([each.operation.partition(".")[0] for each in self.planned.meetings])
        guide = Guide(self._instance.session, [*chain(*leads)], [way.action for way in ways], served)
        search = Search(self._bench, guide, self._deed, self._patience, self._shortcut)
        leads = [*leads, *(way.steps for way in ways[:2])]
        if found := await search.run(start, leads, self._vantages(start)):
            return found.steps if start.origin else await shortened(self._bench, found, self._deed.passes)
        unmet = ", ".join((search.best or standing).clues.fields[:3])
        done = ", ".join(each.operation for each in self.planned.meetings)
        progress = f"; {done} met the other checks" if done else ""
        raise _NotFound(f"no steps met {unmet or 'the goal and changed nothing else'}{progress}")

    def _vantages(self, start: Trail) -> Leads:
        """The ways to pages from which to search: a record that an operation did not find may be on one."""
        planner, state = self._deed.planner, start.view.snapshot(self._instance.baseline).state
        ways = ways_to_lists(planner.lists_named(state), planner.models, state)[:_MOST_VANTAGES]
        ways += map(way_to_first_page, planner.models)
        # An app that is in front needs no opening, and lies on its first page at the start.
        skipped = 1 if start.origin else 2
        return [way[skipped:] if way[0].params["app"] == start.app else way for way in ways]

    async def _shortcut(self, trail: Trail, before: Standing, after: Standing) -> list[Step]:
        """A slider is set, and operations may go on from where taps met a check."""
        if touch := await slid(self._bench, self._deed.checks, trail):
            return [touch, *await self._planned_after([*trail.steps[:-1], touch])]
        has_met = len(after.clues.fields) < len(before.clues.fields)
        further = await self._planned_after(trail.steps) if has_met else []
        return [*trail.move.steps, *further] if further else []

    async def _planned_after(self, steps: Sequence[Step]) -> list[Step]:
        return (await plan_deeds(self._bench, self._deed, steps)).steps[len(steps) :]

    async def _with_visits(self, deed: list[Step], leads: Leads) -> list[Step]:
        """The judge may let out which branch to take, where an agent has to look."""
        before = [step for visit in await self._visits(leads) for step in visit]
        opening = (
            [] if deed[0].id == "system.open" else [Step("system.open", {"app": self._lookout.first_app})]
        )
        steps = [*before, *opening, *deed]
        return steps if before and await self._deed.passes(await self._bench.see(steps)) else deed

    async def _visits(self, leads: Leads) -> list[list[Step]]:
        """To the pages that show what the deed turns on: those of the models, and others found by taps."""
        instance = self._instance
        sources, visits = await self._lookout.by_the_models(self.deed)
        visits = await self._lookout.with_sightings(sources, visits, self.deed[:-1])
        typed = [
            str(step.params["value"])
            for step in self.deed
            if step.id != "system.pick" and "value" in step.params
        ]
        words = [word for text in typed for word in text.split() if word not in instance.instruction]
        for app in self._unopened([*chain(*visits), *self.deed]):
            if seeded := await self._lookout.to_what_was_seeded(app):
                visits += seeded
                continue
            reading = reading_in(self._bench, self._deed, app, words)
            if reading and (
                found := await self._lookout.search(reading, Trail(await self._bench.see([])), leads)
            ):
                visits.append([Step("system.open", {"app": app}), *found.steps, Step("system.skim")])
        steps = [*chain(*visits), *self.deed]
        return (
            visits if not self.planned.steps or await self._deed.passes(await self._bench.see(steps)) else []
        )

    async def _with_lookups(self, deed: list[Step], leads: Leads) -> list[Step]:
        """What is typed and is not in the instruction must have been seen first."""
        if (reading := await lookup_of(self._bench, self._deed, deed)) is None:
            return deed
        found = await self._lookout.search(reading, Trail(await self._bench.see([])), leads)
        if found is None:
            raise _NotFound(f"the judge can be met, but no page showed {reading}, which is to be typed")
        if deed[0] == Step("system.open", {"app": found.app}):
            deed = deed[1:]
        for backs in range(len(found.steps) + 1):
            steps = [*found.steps, *[BACK] * backs, *deed]
            if await self._deed.passes(await self._bench.see(steps)):
                return steps
        raise _NotFound(f"no way led from the page that shows {reading} to the goal")

    async def _with_reading(self, deed: list[Step], leads: Leads) -> list[Step]:
        """A count or a sum is on no page, so the pages of the records behind it are visited instead."""
        if not self._instance.asks:
            return deed
        sources, visits = await self._lookout.by_the_models(deed)
        is_spread = (
            len(sources) > _FEW_SOURCES or len(witnesses(self._instance.baseline.state, sources, [])) > 1
        )
        if is_spread and (visits := await self._lookout.with_sightings(sources, visits, [])):
            return await self._with_evidence(deed, visits)
        try:
            steps = await self._with_answer_shown(deed, leads)
        except Unsolved:
            if is_spread or not (visits := await self._lookout.with_sightings(sources, visits, [])):
                raise
            return await self._with_evidence(deed, visits)
        # The page that shows the answer need not show why it is the one.
        further = [] if is_spread else await self._lookout.with_sightings(sources, [steps], [])
        longer = [*chain(*further)]
        return longer if further and await self._deed.passes(await self._bench.see(longer)) else steps

    async def _with_evidence(self, deed: list[Step], visits: list[list[Step]]) -> list[Step]:
        """Whether that is enough is for the probe `answer-visible` to say."""
        looks, app = [*chain(*visits)], self._lookout.first_app
        home = next((way_to_first_page(each) for each in models_for(self._instance) if each.app == app), [])
        # The way to a page may do the deed, as adding a city does, or be closed once it is done.
        for steps in ([*deed, *looks], looks, [*looks, *home, *deed]):
            if await self._deed.passes(await self._bench.see(steps)):
                return steps
        raise _NotFound("the judge refuses the steps to the pages that show what the answer depends on")

    async def _with_answer_shown(self, deed: list[Step], leads: Leads) -> list[Step]:
        start = await walked(self._bench, deed)
        if start is None or (reading := await question_of(self._bench, self._deed, start.view)) is None:
            return deed or [Step("system.open", {"app": self._lookout.first_app})]
        onward = [lead[len(deed) :] for lead in leads if list(lead[: len(deed)]) == deed]
        views = visits_to(reading.sources, models_for(self._instance), self._instance.baseline.state)
        onward += [[step for visit in views for step in visit if step.id != "system.skim"]] if views else []
        found = await self._lookout.search(reading, replace(start, gained=bool(deed)), onward)
        if found is None:
            raise _NotFound(f"no page showed {reading}, or what it is worked out from")
        return found.steps or [Step("system.open", {"app": found.app})]

    def _unopened(self, steps: Sequence[Step]) -> list[str]:
        opened = {self._instance.baseline.route.get("app"), *(step.params.get("app") for step in steps)}
        unopened = (app for app in self._instance.task.apps if steps and app not in opened)
        return [app for app in unopened if not is_for_another_branch(self._instance, app)]

    def _check_apps(self, steps: Sequence[Step]) -> None:
        if unopened := self._unopened(steps):
            raise _NotFound(f"the judge can be met, but no steps found out what {unopened[0]} has to tell")


def _last_errand(steps: Sequence[Step]) -> Sequence[Step]:
    """From where they last go to an app's first page. On another seed, operations did what came before."""
    starts = [at for at, each in enumerate(steps) if each.id == "system.back" and "page" in each.params]
    return steps[starts[-1] :] if starts else []
