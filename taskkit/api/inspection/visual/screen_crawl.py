"""One screen's share of a crawl, for an app that has had none. What it sees is kept for the whole one."""

from __future__ import annotations

from pydantic import BaseModel

from taskkit.appmodel.crawl.crawler import observer_for
from taskkit.appmodel.crawl.declared_actions import perform
from taskkit.appmodel.crawl.journal import Journal
from taskkit.appmodel.crawl.record import ActionResult, Way
from taskkit.appmodel.crawl.walker import Walker
from taskkit.nav.model import NavGraph
from taskkit.phone.window import as_data_url
from taskkit.workspace.session import Session


class Visit(BaseModel):
    screenshot: str | None = None
    way: Way | None = None
    cause: str | None = None
    """Why the screen was not reached."""
    actions: list[ActionResult] = []


async def _walker(session: Session, graph: NavGraph, journal: Journal) -> Walker:
    return Walker(await observer_for(session, graph.app, journal), graph, links=True)


async def photograph(session: Session, graph: NavGraph, journal: Journal, screen: str) -> Visit:
    walker = await _walker(session, graph, journal)
    walk = await walker.reach(screen)
    if walk is None:
        return Visit(cause=walker.why_unreached(screen))
    file = await walker.observer.photograph(walk.way)
    return Visit(screenshot=as_data_url(file.read_bytes()) if file else None, way=walk.way)


async def try_action(
    session: Session, graph: NavGraph, journal: Journal, screen: str, position: int
) -> ActionResult:
    node = graph.node(screen)
    return await perform(await _walker(session, graph, journal), node, node.actions[position])
