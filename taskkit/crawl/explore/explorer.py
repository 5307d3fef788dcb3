"""Explore an app by trying its controls (see docs/exploring.md)."""

from __future__ import annotations

from collections.abc import Awaitable, Callable

from taskkit.crawl.explore.findings import Findings, changed_places
from taskkit.crawl.explore.frontier import Candidate, Frontier, Spot
from taskkit.crawl.explore.pages import BACK, Page
from taskkit.crawl.explore.screens import Screen, Screens
from taskkit.crawl.explore.trials import Steps, Trials
from taskkit.crawl.journal import Journal
from taskkit.crawl.lab import Lab
from taskkit.crawl.record import Budget, Crawl, ScreenResult, Way
from taskkit.nav.model import NavGraph

__all__ = ["DEFAULT_BUDGET", "explore"]

DEFAULT_BUDGET = 150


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
    entry = (await explorer.add_screen(start.page, [], "home")).id
    explorer.frontier.add(Spot(entry, (), depth=0), start.page)
    spent = 0
    while explorer.frontier and spent < budget:
        candidate = explorer.frontier.take()
        spent += 1
        report(f"exploring {lab.app}: control {spent} of at most {budget}, on {candidate.spot.screen}")
        await explorer.attempt(candidate)
    return Crawl(
        app=lab.app,
        entry=entry,
        screens=explorer.reached,
        edges=explorer.findings.edges,
        actions=explorer.findings.actions,
        budget=Budget(limit=budget, spent=spent, untried=explorer.frontier.untried),
    )


class _Explorer:
    def __init__(self, trials: Trials, screens: Screens) -> None:
        self.frontier = Frontier()
        self.findings = Findings()
        self.reached: list[ScreenResult] = []
        self._trials = trials
        self._screens = screens

    async def add_screen(self, page: Page, way: Steps, opened_by: str) -> Screen:
        screen = self._screens.add(page, opened_by)
        self.reached.append(
            ScreenResult(
                id=screen.id,
                status="reached",
                description=screen.description,
                route=page.route,
                way=Way(steps=list(way)),
                screenshot=await self._trials.screenshot(way),
            )
        )
        return screen

    async def attempt(self, tried: Candidate) -> None:
        spot, offer = tried.spot, tried.offer
        outcome = await self._trials.outcome(spot.way, tried.steps)
        if outcome.crash:
            self.findings.add_crash(tried, outcome.crash)
        if (page := outcome.page) is None:
            self.frontier.learn(tried, None, opened=False)
            return
        places = changed_places(outcome.changes)
        acted = bool(places - spot.changed)
        if acted:
            self.findings.add_action(tried, outcome.changes)

        whole_way = (*spot.way, *tried.steps)
        is_back = offer.steps[-1].id == BACK
        types = offer.fills or (is_back and tried.spot.keyboard)
        known = self._screens.recognise(
            page, changed=bool(places) or spot.filled, typed_on=spot.screen if types else None
        )
        screen = known or await self.add_screen(page, whole_way, offer.word)
        moved = screen.id != spot.screen
        # Back is the system's move, and open to every screen.
        if moved and not is_back:
            self.findings.add_move(tried, screen.id)
        self.frontier.learn(tried, (screen.id, places) if moved or acted else None, opened=not known)

        if offer.fills and not moved:
            after = Spot(screen.id, spot.way, spot.depth, tuple(tried.steps), True, places, page.keyboard)
        elif moved or acted:
            after = Spot(screen.id, whole_way, spot.depth + 1 + acted, keyboard=page.keyboard)
        else:
            depth = spot.depth + (not types)
            after = Spot(screen.id, spot.way, depth, tuple(tried.steps), spot.filled, places, page.keyboard)
        self.frontier.add(after, page)
