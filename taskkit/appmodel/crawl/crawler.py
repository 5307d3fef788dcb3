"""The whole crawl of one app."""

from __future__ import annotations

from taskkit.appmodel.crawl.cache import RESULT_KEY
from taskkit.appmodel.crawl.declared import DeclaredCrawl
from taskkit.appmodel.crawl.explore.explorer import explore
from taskkit.appmodel.crawl.journal import Journal
from taskkit.appmodel.crawl.lab import Lab
from taskkit.appmodel.crawl.observer import Observer, patch_of
from taskkit.appmodel.crawl.record import Crawl
from taskkit.appmodel.crawl.shown import shown_values
from taskkit.appmodel.crawl.walker import Walker
from taskkit.nav.model import NavGraph
from taskkit.state.merge import as_patch, merge
from taskkit.workspace.apps import App, Language, settings_for
from taskkit.workspace.session import Session


async def observer_for(
    session: Session, app: str, journal: Journal, locale: Language | None = None
) -> Observer:
    lab = Lab(await session.phone(), lambda: session.report(None), as_patch(settings_for(locale)))

    async def recover() -> None:
        await session.discard_phone()
        lab.take_over(await session.phone())

    return Observer(lab, app, journal, recover)


async def run_crawl(session: Session, app: App, journal: Journal, budget: int) -> Crawl:
    """Check what is declared, and explore where nothing is."""
    observer = await observer_for(session, app.id, journal)
    graph = app.graph() if app.declaration_path else None
    if graph is None:
        crawl = await _explore(session, observer, None, budget)
    else:
        declared = DeclaredCrawl(Walker(observer, graph, links=True), session.report)
        crawl = Crawl(
            app=app.id, entry=graph.entry, screens=await declared.screens(), edges=await declared.edges()
        )
        if graph.actions():
            crawl.actions = await declared.actions()
            crawl.undeclared, crawl.budget = await declared.undeclared()
        else:
            _add_explored(crawl, await _explore(session, observer, graph, budget))
    await _describe_screens(session, observer, crawl)
    journal.put(RESULT_KEY, crawl)
    return crawl


async def _explore(session: Session, observer: Observer, graph: NavGraph | None, budget: int) -> Crawl:
    crawl = await explore(observer, graph, budget=budget, report=session.report)
    for number, action in enumerate(crawl.actions, start=1):
        session.report(f"persistence {number}/{len(crawl.actions)} {action.id}")
        if action.way and action.changes:
            steps = [step.to_step() for step in action.steps]
            action.persists = (await observer.see(action.way, steps, then_close=True)).persists
    return crawl


def _add_explored(crawl: Crawl, explored: Crawl) -> None:
    reached = {screen.id: screen for screen in explored.screens}
    crawl.screens = [screen if screen.way else reached.get(screen.id, screen) for screen in crawl.screens]
    known = {screen.id for screen in crawl.screens}
    crawl.screens += [screen for screen in explored.screens if screen.id not in known]
    declared = {(edge.source, edge.target) for edge in crawl.edges if edge.status == "worked"}
    crawl.undeclared = [edge for edge in explored.edges if (edge.source, edge.target) not in declared]
    crawl.actions, crawl.budget = explored.actions, explored.budget


async def _describe_screens(session: Session, observer: Observer, crawl: Crawl) -> None:
    """Photograph each screen and find the values that it shows. A failure is pictured by its screen."""
    state = await observer.app_state()
    for number, screen in enumerate(crawl.screens, start=1):
        session.report(f"values {number}/{len(crawl.screens)} {screen.id}")
        if screen.way and screen.status == "reached":
            sight = await observer.see(screen.way)
            screen.shows = await shown_values(observer, screen.way, sight, merge(state, patch_of(screen.way)))
            photo = await observer.photograph(screen.way)
            screen.screenshot = session.layout.relative(photo) if photo else None
    photos = {screen.id: screen.screenshot for screen in crawl.screens}
    for edge in crawl.edges:
        edge.screenshot = photos.get(edge.source) if edge.status != "worked" else None
    for action in crawl.actions:
        action.screenshot = photos.get(action.node) if action.status != "worked" else None
