"""Finding the pages that show what a task's outcome turns on."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import chain

from taskkit.phone.steps import Step
from taskkit.proof.answers import unrelated
from taskkit.proof.bench import Bench
from taskkit.proof.effects import names_an_id
from taskkit.proof.evidence import is_spelt_out, outcome_of, owner_of
from taskkit.proof.solver.counts import counted
from taskkit.proof.solver.evidence_aim import changes_a_page, is_mirrored
from taskkit.proof.solver.goal_aim import Deed
from taskkit.proof.solver.guide import Guide
from taskkit.proof.solver.models import first_page, models_for
from taskkit.proof.solver.needless_steps import walked
from taskkit.proof.solver.next_steps import BACK
from taskkit.proof.solver.search import Aim, Search
from taskkit.proof.solver.sighting import Sighting, witnesses
from taskkit.proof.solver.trail import Trail
from taskkit.proof.solver.visits import visits_to, ways_into
from taskkit.proof.sources import Source, plausible, sources_of
from taskkit.proof.spellings import is_distinctive, shows
from taskkit.state.edits import Address

Leads = Sequence[Sequence[Step]]

_MOST_WITNESSES = 8
_MOST_SEEDED = 30


class Lookout:
    def __init__(self, bench: Bench, deed: Deed, patience: int) -> None:
        self._bench = bench
        self._instance = bench.instance
        self._deed = deed
        self._patience = patience

    async def by_the_models(self, deed: Sequence[Step]) -> tuple[list[Source], list[list[Step]]]:
        """What the outcome turns on, and the harmless ways to those pages of the models that show it."""
        instance, state = self._instance, self._instance.baseline.state
        end = (await self._bench.see(deed)).snapshot(instance.baseline)
        others = plausible(state, instance.instruction)
        weighing = (await outcome_of(instance), instance.baseline, end, instance.task.apps)
        sources = await sources_of(*weighing, others)
        if any(field.get("type") == "choice" for field in instance.fields):
            sources = [*{each.address: each for each in (*await counted(*weighing), *sources)}.values()]
        return sources, await self._known_visits(sources)

    async def to_what_was_seeded(self, app: str) -> list[list[Step]]:
        """Where a judge holds the outcome as a constant, the evidence is what set-up put there."""
        state, stills = self._instance.baseline.state, self._instance.session.stills
        stock = [
            (await still).state.get("apps", {}).get(app) for still in (stills.pristine(), stills.opened(app))
        ]
        lists = {name: own for name, own in (state["apps"].get(app) or {}).items() if isinstance(own, list)}
        seeded = [
            Source(("apps", app, name, at, field), value, unrelated(value), frozenset())
            for name, records in lists.items()
            for at, record in enumerate(records)
            if isinstance(record, dict) and not any(record in (own or {}).get(name, ()) for own in stock)
            for field, value in record.items()
            if isinstance(value, str) and is_distinctive(value) and not names_an_id((field,))
        ]
        texts = [*filter(_is_prose, seeded)]
        visits = await self._known_visits(seeded) if 0 < len(texts) <= _MOST_SEEDED else []
        # Nothing tells which of them matter, so all must come into view.
        for text in texts if visits else ():
            for further in ([], *([each] for each in ways_into(text, models_for(self._instance), state))):
                if await self._spell_out([*visits, *further], text):
                    visits += further
                    break
            else:
                return []
        return visits

    async def _spell_out(self, visits: Sequence[Sequence[Step]], source: Source) -> bool:
        trail = await walked(self._bench, [*chain(*visits)])
        if trail is None or not await self._deed.is_harmless(trail.view):
            return False
        return is_spelt_out(self._instance.baseline.state, source, [hop.view.rows for hop in trail.hops])

    async def _known_visits(self, sources: Sequence[Source]) -> list[list[Step]]:
        known = visits_to(sources, models_for(self._instance), self._instance.baseline.state)
        return [each for each in known if await self._deed.is_harmless(await self._bench.see(each))]

    async def with_sightings(
        self, sources: Sequence[Source], visits: list[list[Step]], others: Sequence[Step]
    ) -> list[list[Step]]:
        """With visits for the values that neither these visits nor the `others` steps bring into view."""
        state, settled, visited = self._instance.baseline.state, set[Address](), set[Address]()
        for _ in range(_MOST_WITNESSES if sources else 0):
            trail = await walked(self._bench, [*chain(*visits), *others])
            left = witnesses(state, sources, trail.hops) if trail else {}
            if trail is None or (home := next((each for each in left if each not in settled), None)) is None:
                break
            source = left[home]
            is_seen = source.address in visited or await self._is_seen(trail, source)
            if not is_seen and (visit := await self._visit_for(source, visits)):
                visits, visited = [*visits, visit], {*visited, source.address}
            else:
                settled.add(home)
        return visits

    async def visit_to(self, source: Source) -> list[Step]:
        """By a model's view if that changes with the value, or else by taps."""
        state = self._instance.baseline.state
        for visit in visits_to([source], models_for(self._instance), state):
            trail = await walked(self._bench, visit)
            if trail and await self._deed.is_harmless(trail.view) and await self._is_seen(trail, source):
                return visit
        return await self._visit_for(source, [])

    async def _is_seen(self, trail: Trail, source: Source) -> bool:
        owner = owner_of(self._instance.baseline.state, source)
        if owner and not any(shows(hop.view.rows, owner) for hop in trail.hops):
            return False
        return await changes_a_page(self._bench, trail, source) or (
            trail.origin is not None and await is_mirrored(self._bench, trail, source)
        )

    async def _visit_for(self, source: Source, earlier: Sequence[Sequence[Step]]) -> list[Step]:
        app = str(source.address[1]) if source.address[0] == "apps" else self.first_app
        sighting = Sighting(self._bench, self._deed, app, source)
        if (found := await self.search(sighting, Trail(await self._bench.see([])), [])) is None:
            return []
        entry = Step("system.back", {"page": next(hop.route for hop in found.hops if hop.app == app)})
        back = next((first_page(each) for each in models_for(self._instance) if each.app == app), entry)
        own = [each for each in await sighting.steps_of(found) if each.id != "system.open"]
        # Without a model no tab is known to lead to the first page, but a part of the way may be behind.
        for way in ([back, *own], own, [BACK, *own], own[1:], [BACK, *own[1:]]):
            visit = [Step("system.open", {"app": app}), *way, Step("system.skim")]
            view = await self._bench.see([*chain(*earlier), *visit])
            if view.route == found.view.route and await self._deed.is_harmless(view):
                return [] if visit in earlier else visit
        return []

    @property
    def first_app(self) -> str:
        return str(self._instance.baseline.route.get("app") or self._instance.task.apps[0])

    async def search(self, aim: Aim, start: Trail, leads: Leads) -> Trail | None:
        guide = Guide(self._instance.session, [step for lead in leads for step in lead])
        return await Search(self._bench, guide, aim, self._patience).run(start, leads)


def _is_prose(source: Source) -> bool:
    """A key such as "event" is the app's own, and shows on no page."""
    return not re.fullmatch(r"[!-~]*", source.value)
