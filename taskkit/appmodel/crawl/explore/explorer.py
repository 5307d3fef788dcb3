"""Explore an app by trying its controls (see docs/apps.md)."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal

from taskkit.appmodel.crawl.explore.data import AppData
from taskkit.appmodel.crawl.explore.findings import Findings, changed_places
from taskkit.appmodel.crawl.explore.frontier import Candidate, Frontier, Spot
from taskkit.appmodel.crawl.explore.pages import Page, read_page
from taskkit.appmodel.crawl.explore.screens import Screen, Screens
from taskkit.appmodel.crawl.observer import Observer, Sight
from taskkit.appmodel.crawl.record import Budget, Crawl, RecordedStep, ScreenResult, Way
from taskkit.nav.model import NavGraph

__all__ = ["DEFAULT_BUDGET", "explore"]

DEFAULT_BUDGET = 250


# Beyond a declaration, exploring ends when so many of the less likely controls in a row show nothing new.
_PATIENCE = 40
_IDLE_DEPTH = 4


async def explore(
    observer: Observer,
    graph: NavGraph | None,
    *,
    budget: int,
    report: Callable[[str | None], None],
    beyond: Crawl | None = None,
) -> Crawl:
    """Try up to `budget` controls. Screens that `graph` declares keep their ids.

    `beyond` is a crawl of the declaration. Then it starts from each of its screens, and tries what is left.
    """
    app, start = observer.app, await observer.see(Way())
    if start.app != app:
        entry = graph.entry if graph else "/"
        cause = start.message or "the app did not come to the front"
        status: Literal["crashed", "not-reached"] = "crashed" if start.failure else "not-reached"
        return Crawl(
            app=app,
            entry=entry,
            screens=[ScreenResult(id=entry, status=status, cause=cause)],
            budget=Budget(limit=budget, spent=0, untried=0),
        )
    explorer = _Explorer(observer, AppData(await observer.state(), app), Screens(graph))
    entry = await explorer.begin_beyond(beyond, graph) if beyond and graph else explorer.begin(start)
    agenda, idle, found = explorer.frontier.agenda, 0, 0
    for candidate in agenda.at_most(budget):
        report(f"exploring {app}: control {agenda.tried} of at most {budget}, on {candidate.spot.screen}")
        await explorer.attempt(candidate)
        known, found = found, len(explorer.reached) + len(explorer.findings.actions)
        idle = idle + (candidate.spot.depth > 0) if found == known else 0
        if beyond and idle == _PATIENCE:
            break
    return Crawl(
        app=app,
        entry=entry,
        screens=list(explorer.reached.values()),
        edges=explorer.findings.edges,
        actions=explorer.findings.actions,
        budget=Budget(limit=budget, spent=agenda.tried, untried=explorer.frontier.untried),
    )


class _Explorer:
    def __init__(self, observer: Observer, data: AppData, screens: Screens) -> None:
        self.frontier = Frontier()
        self.findings = Findings()
        self.reached: dict[str, ScreenResult] = {}
        self._observer = observer
        self._data = data
        self._screens = screens
        self._sights: dict[str, Sight] = {}
        """What each way shows. After a control that leaves that as it is, the phone need not be reset."""
        self._taken: set[str] = set()
        """The tags that need no trying."""

    def begin(self, start: Sight) -> str:
        """Start from the app's first page, and give its screen's id."""
        page, self._sights[str(())] = read_page(start, self._data), start
        screen = self._screens.add(page, "home")
        self._arrive(screen, page, [])
        self.frontier.add(Spot(screen.id, (), depth=0, keyboard=page.keyboard), page)
        return screen.id

    async def begin_beyond(self, crawl: Crawl, graph: NavGraph) -> str:
        reached = {each.id: each.way for each in crawl.screens if each.way}
        self._taken = {edge.id for edge in graph.edges if edge.target in reached}
        self._taken |= {action.id for action in crawl.actions if action.changes}
        for way in (each for each in reached.values() if not each.prepare):
            sight = self._sights[str((*way.steps,))] = await self._observer.see(way)
            page = read_page(sight, self._data)
            screen = self._screens.recognise(page, changed=False) or self._screens.add(page, "look")
            self._arrive(screen, page, way.steps)
            # What is left on these pages is mostly idle, so the likely controls of all of them come first.
            for depth, is_promising in ((0, True), (_IDLE_DEPTH, False)):
                offers = [
                    each for each in page.offers if each.is_promising == is_promising and not each.fills
                ]
                self._offer(Spot(screen.id, (*way.steps,), depth), page.model_copy(update={"offers": offers}))
        return crawl.entry

    def _offer(self, spot: Spot, page: Page) -> None:
        """A filled form may be saved by any control."""
        offers = [each for each in page.offers if spot.filled or each.tag not in self._taken]
        self.frontier.add(spot, page.model_copy(update={"offers": offers}))

    def _arrive(self, screen: Screen, page: Page, way: Sequence[RecordedStep]) -> None:
        """Keep the shortest way to a screen."""
        known = self.reached.get(screen.id)
        if known and known.way and len(known.way.steps) <= len(way):
            return
        self.reached[screen.id] = ScreenResult(
            id=screen.id,
            status="reached",
            description=screen.description,
            route=page.route,
            way=Way(steps=list(way)),
        )

    async def attempt(self, tried: Candidate) -> None:
        spot, offer = tried.spot, tried.offer
        way, steps = Way(steps=[*spot.way]), [step.to_step() for step in tried.steps]
        outcome = await self._observer.see(way, steps, before=self._sights.get(str(spot.way)))
        self._sights[str((*spot.way, *tried.steps))] = outcome
        if has_crashed := outcome.failure == "crashed":
            self.findings.add_crash(tried, outcome.message.partition("\n")[0])
        if outcome.app != self._observer.app:
            self.frontier.learn(tried, None, opened=False)
            if offer.fills and not has_crashed:
                self.frontier.add_reversed(tried)
            return
        page, places = read_page(outcome, self._data), changed_places(outcome.changes)
        acted = bool(places - spot.changed)
        if acted:
            self.findings.add_action(tried, outcome.changes)

        known = self._screens.recognise(
            page, changed=bool(places or spot.filled), typed_on=spot.screen if tried.is_typing else None
        )
        screen = known or self._screens.add(page, offer.word)
        self._arrive(screen, page, [*spot.way, *tried.steps])
        moved = screen.id != spot.screen
        # Back is the system's move, and open to every screen.
        if moved and not tried.goes_back:
            self.findings.add_move(tried, screen.id)
        self.frontier.learn(tried, (screen.id, places) if moved or acted else None, opened=not known)

        self._offer(_spot_after(tried, screen.id, page, places), page)


def _spot_after(tried: Candidate, screen: str, page: Page, places: frozenset[str]) -> Spot:
    """Steps that only prepare something on a screen lead up to the next one; others join the way."""
    spot, offer = tried.spot, tried.offer
    acted = bool(places - spot.changed)
    if screen != spot.screen or (acted and not offer.fills):
        filled = offer.kind if offer.fills else ""
        way = (*spot.way, *tried.steps)
        return Spot(screen, way, spot.depth + 1 + acted, filled=filled, keyboard=page.keyboard)
    filled = offer.kind if offer.fills else spot.filled if page.has_text else ""
    depth = spot.depth + (not tried.is_typing)
    return Spot(screen, spot.way, depth, tuple(tried.steps), filled, places, page.keyboard)
