"""Solving one instance of a task: do the deed, then pass the pages that show what had to be known."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from taskkit.phone.steps import Step
from taskkit.proof.answering import is_answer_check, true_answer
from taskkit.proof.answers import as_entries
from taskkit.proof.instance import BrokenTask
from taskkit.proof.phrases import shown
from taskkit.proof.solution import Unsolved
from taskkit.solve.bench import Bench
from taskkit.solve.clues import parts_of
from taskkit.solve.crawled import ways_to
from taskkit.solve.deeds import Deed
from taskkit.solve.guide import Guide
from taskkit.solve.moves import BACK
from taskkit.solve.reading import Fact, Reading, facts_of
from taskkit.solve.search import Search
from taskkit.solve.shortening import shortened, walked
from taskkit.solve.sources import Reckon, sources_of
from taskkit.solve.trail import Trail
from taskkit.solve.views import View
from taskkit.workspace.adapters import Snapshot

Leads = Sequence[Sequence[Step]]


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
        if not steps:
            raise Unsolved("the goal is met before any step is taken")
        return steps

    async def is_solved_by(self, steps: Sequence[Step]) -> bool:
        if not await self._deed.passes(view := await self._bench.see(steps)):
            return False
        try:
            readings = [await self._lookup(steps), await self._question(view)]
        except Unsolved:
            return False
        if not any(readings):
            return True
        trail = await walked(self._bench, steps)
        return trail is not None and all([await each.is_read(trail) for each in readings if each])

    async def _do(self, leads: Leads) -> list[Step]:
        start = Trail(await self._bench.see([]))
        standing = await self._deed.rate(start)
        if standing is None:
            raise Unsolved("the judge breaks, or accepts no answer that the task states")
        if standing.is_done:
            return []
        ways = ways_to(self._instance.session, standing.clues)
        guide = Guide(self._instance.session, [step for lead in leads for step in lead], [way.action for way in ways])
        search = Search(self._bench, guide, self._deed, self._patience)
        if found := await search.run(start, [*leads, *(way.steps for way in ways[:2])]):
            return await shortened(self._bench, found, self._deed.passes)
        unmet = ", ".join((search.best or standing).clues.fields[:3])
        raise Unsolved(f"no steps met {unmet}" if unmet else "no steps met the goal and changed nothing else")

    async def _with_lookups(self, deed: list[Step], leads: Leads) -> list[Step]:
        """What is typed and is not in the instruction must have been seen first."""
        if (reading := await self._lookup(deed)) is None:
            return deed
        found = await self._search(reading, Trail(await self._bench.see([])), leads)
        if found is None:
            raise Unsolved(f"the judge can be met, but no page was found that shows {reading} to type")
        for backs in range(len(found.steps) + 1):
            steps = [*found.steps, *[BACK] * backs, *deed]
            if await self._deed.passes(await self._bench.see(steps)):
                return steps
        raise Unsolved(f"no way was found from the page that shows {reading} to the goal")

    async def _with_reading(self, deed: list[Step], leads: Leads) -> list[Step]:
        start = await walked(self._bench, deed) if self._instance.asks else None
        if start is None or (reading := await self._question(start.view)) is None:
            return deed
        onward = [lead[len(deed) :] for lead in leads if list(lead[: len(deed)]) == deed]
        found = await self._search(reading, replace(start, gained=bool(deed)), onward)
        if found is None:
            raise Unsolved(f"no page was found that shows {reading}, or what it is worked out from")
        return found.steps or [Step("system.open", {"app": found.app})]

    async def _search(self, reading: Reading, start: Trail, leads: Leads) -> Trail | None:
        guide = Guide(self._instance.session, [step for lead in leads for step in lead])
        return await Search(self._bench, guide, reading, self._patience).run(start, leads)

    async def _question(self, view: View) -> Reading | None:
        instance = self._instance
        end = view.snapshot(instance.baseline)
        entries = (await true_answer(instance, end)).entries

        async def reckon(start: Snapshot, end: Snapshot) -> list[str] | None:
            with suppress(BrokenTask):
                stated = instance.stated_answers(end, start) or []
                return [_lines(entry) for entry in stated] if as_entries(stated, instance.fields) else None
            return None

        if not entries:
            return None
        stated = instance.stated_answers(end) or entries
        answers = [_lines(s if isinstance(s, list) else e) for s, e in zip(stated, entries, strict=False)]
        labels = [str(field.get("label", "")) for field in instance.fields]
        return await self._reading(await self._facts(answers, reckon, end), labels, self._deed.passes)

    async def _lookup(self, steps: Sequence[Step]) -> Reading | None:
        instance = self._instance
        typed = {str(step.params["value"]) for step in steps if "value" in step.params}
        if not typed or (idle := await self._deed.judge(await self._bench.see([]))) is None:
            return None
        unmet = [check for check in idle.failed_checks if not is_answer_check(check)]
        values = [value for value in self._deed.reader.read(unmet).values if value.text in typed]
        wanted = {fact for value in values for fact in value.facts}
        if not wanted or not any(step.id == "system.type" or self._has_words(step) for step in steps):
            return None
        parts = [part for check in unmet for part in parts_of(check)]
        places = [parts.index(fact) for fact in sorted(wanted)]

        async def reckon(start: Snapshot, end: Snapshot) -> list[str] | None:
            with suppress(Exception):  # the state is of our own making
                judgement = await instance.session.adapter.judge(instance.fresh_task(), start, end, None)
                found = [p for c in judgement.failed_checks if not is_answer_check(c) for p in parts_of(c)]
                return [found[place] for place in places] if len(found) == len(parts) else None
            return None

        async def is_untouched(view: View) -> bool:
            judgement = await self._deed.judge(view)
            return judgement is not None and judgement.clean

        facts = await self._facts(sorted(wanted), reckon, instance.baseline)
        return await self._reading(facts, [str(check.get("field")) for check in unmet], is_untouched)

    def _has_words(self, step: Step) -> bool:
        return "value" in step.params and not str(step.params["value"]).isdigit()

    async def _facts(self, answers: list[str], reckon: Reckon, end: Snapshot) -> list[Fact]:
        instance = self._instance
        sources = await sources_of(reckon, instance.baseline, end, instance.task.apps, instance.instruction)
        facts = facts_of(answers, sources, instance.instruction)
        if vague := next((fact for fact in facts if not fact.can_be_traced), None):
            raise Unsolved(f"{shown(' '.join(vague.items))} comes from no place in the state, and any page might show it")
        return facts

    async def _reading(self, facts: list[Fact], labels: list[str], allows) -> Reading:
        addresses = [source.address for fact in facts for source in fact.sources]
        paths = [".".join(part for part in address[2:] if isinstance(part, str)) for address in addresses]
        clues = self._deed.reader.read([], [*labels, *paths])
        holders = tuple(app for app in clues.apps if any(address[1] == app for address in addresses))
        return Reading(self._bench, facts, replace(clues, apps=holders or clues.apps[::-1]), allows)


def _lines(entry: object) -> str:
    return "\n".join(map(str, entry)) if isinstance(entry, list | tuple) else str(entry)
