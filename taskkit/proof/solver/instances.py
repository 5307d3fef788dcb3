"""Solving one instance of a task: do the deed, then pass the pages that show what had to be known."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from taskkit.phone.steps import Step
from taskkit.proof.bench import Bench
from taskkit.proof.solution import Unsolved
from taskkit.proof.solver.crawled import ways_to
from taskkit.proof.solver.evidence_aim import Reading
from taskkit.proof.solver.goal_aim import Deed
from taskkit.proof.solver.guide import Guide
from taskkit.proof.solver.needless_steps import shortened, walked
from taskkit.proof.solver.next_steps import BACK
from taskkit.proof.solver.questions import lookup_of, question_of
from taskkit.proof.solver.search import Search
from taskkit.proof.solver.trail import Trail

Leads = Sequence[Sequence[Step]]


class NothingToDo(Unsolved):
    """This seed says nothing about the others."""


class InstanceSolver:
    def __init__(self, bench: Bench, patience: int) -> None:
        self._bench = bench
        self._instance = bench.instance
        self._patience = patience
        self._deed = Deed(bench.instance)

    async def solve(self, leads: Leads) -> list[Step]:
        """`leads` are paths that may be the solution, or a part of it. Raises `Unsolved`."""
        steps = await self._do(leads)
        steps = await self._with_lookups(steps, leads)
        steps = await self._with_reading(steps, leads)
        self._check_apps(steps)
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

    async def _do(self, leads: Leads) -> list[Step]:
        start = Trail(await self._bench.see([]))
        if start.view.failed:
            raise Unsolved("the phone broke before the first step")
        standing = await self._deed.rate(start)
        if standing is None:
            raise Unsolved("the judge breaks, or accepts no answer that the task states")
        if standing.is_done:
            return []
        ways = ways_to(self._instance.session, standing.clues)
        guide = Guide(
            self._instance.session, [step for lead in leads for step in lead], [way.action for way in ways]
        )
        search = Search(self._bench, guide, self._deed, self._patience)
        if found := await search.run(start, [*leads, *(way.steps for way in ways[:2])]):
            return await shortened(self._bench, found, self._deed.passes)
        unmet = ", ".join((search.best or standing).clues.fields[:3])
        raise self._setback(f"no steps met {unmet or 'the goal and changed nothing else'}")

    async def _with_lookups(self, deed: list[Step], leads: Leads) -> list[Step]:
        """What is typed and is not in the instruction must have been seen first."""
        if (reading := await lookup_of(self._bench, self._deed, deed)) is None:
            return deed
        found = await self._search(reading, Trail(await self._bench.see([])), leads)
        if found is None:
            raise self._setback(f"the judge can be met, but no page showed {reading}, which is to be typed")
        if deed[0] == Step("system.open", {"app": found.app}):
            deed = deed[1:]
        for backs in range(len(found.steps) + 1):
            steps = [*found.steps, *[BACK] * backs, *deed]
            if await self._deed.passes(await self._bench.see(steps)):
                return steps
        raise self._setback(f"no way led from the page that shows {reading} to the goal")

    async def _with_reading(self, deed: list[Step], leads: Leads) -> list[Step]:
        start = await walked(self._bench, deed) if self._instance.asks else None
        if start is None or (reading := await question_of(self._bench, self._deed, start.view)) is None:
            return deed
        onward = [lead[len(deed) :] for lead in leads if list(lead[: len(deed)]) == deed]
        found = await self._search(reading, replace(start, gained=bool(deed)), onward)
        if found is None:
            raise self._setback(f"no page showed {reading}, or what it is worked out from")
        return found.steps or [Step("system.open", {"app": found.app})]

    def _check_apps(self, steps: Sequence[Step]) -> None:
        """The judge may let out which branch to take, where an agent has to look."""
        opened = {self._instance.baseline.route.get("app"), *(step.params.get("app") for step in steps)}
        if steps and (unopened := [app for app in self._instance.task.apps if app not in opened]):
            raise self._setback(
                f"the judge can be met, but no steps found out what {unopened[0]} has to tell"
            )

    def _setback(self, outcome: str) -> Unsolved:
        return Unsolved(f"in {self._bench.trials} trials on {len(self._bench.routes)} screens, {outcome}")

    async def _search(self, reading: Reading, start: Trail, leads: Leads) -> Trail | None:
        guide = Guide(self._instance.session, [step for lead in leads for step in lead])
        return await Search(self._bench, guide, reading, self._patience).run(start, leads)
