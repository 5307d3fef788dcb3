"""Explore an app by trying its controls (see docs/exploring.md)."""

from __future__ import annotations

from collections.abc import Awaitable, Callable

from taskkit.crawl.explore.findings import Findings, changed_places
from taskkit.crawl.explore.frontier import Candidate, Frontier, Spot
from taskkit.crawl.explore.pages import Page
from taskkit.crawl.explore.screens import Screen, Screens
from taskkit.crawl.explore.trials import Steps, Trials
from taskkit.crawl.journal import Journal
from taskkit.crawl.lab import Lab
from taskkit.crawl.record import Budget, Crawl, ScreenResult, Way
from taskkit.nav.model import NavGraph

__all__ = ["DEFAULT_BUDGET", "explore"]

DEFAULT_BUDGET = 250


async def explore(
    lab: Lab,
    graph: NavGraph | None,
    journal: Journal,
    *,
    budget: int,
    report: Callable[[str | None], None],
    recover: Callable[[], Awaitable[None]],
) -> Crawl:
    """Try up to `budget` controls. Screens that `graph` declares keep their ids."""
    trials = Trials(lab, journal, recover)
    start = await trials.outcome([], [])
    if start.page is None:
        entry = graph.entry if graph else "/"
        cause = start.crash or "the app did not come to the front"
        return Crawl(
            app=lab.app,
            entry=entry,
            screens=[ScreenResult(id=entry, status="crashed" if start.crash else "not-reached", cause=cause)],
            budget=Budget(limit=budget, spent=0, untried=0),
        )
    explorer = _Explorer(trials, Screens(graph))
    entry = await explorer.begin(start.page)
    spent = 0
    while explorer.frontier and spent < budget:
        candidate = explorer.frontier.take()
        spent += 1
        report(f"exploring {lab.app}: control {spent} of at most {budget}, on {candidate.spot.screen}")
        await explorer.attempt(candidate)
    return Crawl(
        app=lab.app,
        entry=entry,
        screens=list(explorer.reached.values()),
        edges=explorer.findings.edges,
        actions=explorer.findings.actions,
        budget=Budget(limit=budget, spent=spent, untried=explorer.frontier.untried),
    )


class _Explorer:
    def __init__(self, trials: Trials, screens: Screens) -> None:
        self.frontier = Frontier()
        self.findings = Findings()
        self.reached: dict[str, ScreenResult] = {}
        self._trials = trials
        self._screens = screens

    async def begin(self, page: Page) -> str:
        """Start from the app's first page, and give its screen's id."""
        screen = self._screens.add(page, "home")
        await self._arrive(screen, page, [])
        self.frontier.add(Spot(screen.id, (), depth=0, keyboard=page.keyboard), page)
        return screen.id

    async def _arrive(self, screen: Screen, page: Page, way: Steps) -> None:
        """Keep the shortest way to a screen, and its look at the end of that way."""
        known = self.reached.get(screen.id)
        if known and known.way and len(known.way.steps) <= len(way):
            return
        self.reached[screen.id] = ScreenResult(
            id=screen.id,
            status="reached",
            description=screen.description,
            route=page.route,
            way=Way(steps=list(way)),
            screenshot=await self._trials.screenshot(way),
        )

    async def attempt(self, tried: Candidate) -> None:
        spot, offer = tried.spot, tried.offer
        outcome = await self._trials.outcome(spot.way, tried.steps)
        if outcome.crash:
            self.findings.add_crash(tried, outcome.crash)
        if (page := outcome.page) is None:
            self.frontier.learn(tried, None, opened=False)
            if offer.fills and not outcome.crash:
                self.frontier.add_reversed(tried)
            return
        places = changed_places(outcome.changes)
        acted = bool(places - spot.changed)
        if acted:
            self.findings.add_action(tried, outcome.changes)

        known = self._screens.recognise(
            page, changed=bool(places or spot.filled), typed_on=spot.screen if tried.is_typing else None
        )
        screen = known or self._screens.add(page, offer.word)
        await self._arrive(screen, page, [*spot.way, *tried.steps])
        moved = screen.id != spot.screen
        # Back is the system's move, and open to every screen.
        if moved and not tried.goes_back:
            self.findings.add_move(tried, screen.id)
        self.frontier.learn(tried, (screen.id, places) if moved or acted else None, opened=not known)

        self.frontier.add(_spot_after(tried, screen.id, page, places), page)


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
