"""Where a crawl is kept: under a key made of the content of the app, the simulator and the crawler."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from taskkit.appmodel.crawl.journal import Journal
from taskkit.appmodel.crawl.record import Crawl, EdgeResult
from taskkit.base.errors import TaskkitError
from taskkit.base.resources import PACKAGE
from taskkit.nav.declaration import Action
from taskkit.nav.model import Edge, NavGraph, Node
from taskkit.workspace.apps import App
from taskkit.workspace.fingerprint import fingerprint_of
from taskkit.workspace.layout import Layout

RESULT_KEY = "crawl"


def journal_of(layout: Layout, app: App, url: str | None) -> Journal:
    key = fingerprint_of(layout, app, url, also=[Path(__file__).parent, PACKAGE / "phone"])
    return Journal(layout.cache_dir / "crawl" / f"{_stem(app)}-{key}")


def journals_of(layout: Layout, app: App) -> list[Journal]:
    """Those of every version of the app that the cache holds."""
    return [*map(Journal, (layout.cache_dir / "crawl").glob(f"{_stem(app)}-*"))]


def _stem(app: App) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", app.stem)


def cached_crawl(layout: Layout, app: App, url: str | None) -> Crawl | None:
    """The finished crawl of the app as it is now, if there is one."""
    return journal_of(layout, app, url).get(RESULT_KEY, Crawl)


def crawled_graph(layout: Layout, app: App, graph: NavGraph | None, url: str | None) -> NavGraph:
    crawl = cached_crawl(layout, app, url)
    if crawl is None:
        raise TaskkitError(
            f"{app.id} has not been crawled as it is now", remedy=f"Run `taskkit crawl {app.id}` first."
        )
    return graph_with_crawl(app.id, graph, crawl)


def graph_with_crawl(app_id: str, graph: NavGraph | None, crawl: Crawl) -> NavGraph:
    """The graph with the moves that the app's crawl confirmed; with no graph, the crawl's alone."""
    nodes = {node.id: node for node in graph.nodes} if graph else {}
    for screen in crawl.screens:
        nodes.setdefault(
            screen.id, Node(screen.id, screen.id.partition("?")[0], description=screen.description)
        )
    moves = list(_confirmed_moves(crawl, has_graph=graph is not None))
    for move in moves:
        nodes.setdefault(move.target, Node(move.target, move.target.partition("?")[0]))
    if not (graph and graph.actions()):
        for action in crawl.actions:
            if action.status == "worked" and action.node in nodes:
                found = Action(id=action.id, label=action.label, behavior=action.behavior)
                nodes[action.node].actions.append(found)
    edges = [*(graph.edges if graph else ()), *map(_edge, moves)]
    return NavGraph(app_id, graph.entry if graph else crawl.entry, nodes.values(), edges)


def _confirmed_moves(crawl: Crawl, *, has_graph: bool) -> Iterator[EdgeResult]:
    """An edge is one step, so a move that needs several stays in the record only."""
    for move in crawl.undeclared if has_graph else crawl.edges:
        if move.status == "worked" and len(move.steps) == 1:
            yield move


def _edge(move: EdgeResult) -> Edge:
    """An untagged move carries its step's params, so that a path through it can be replayed."""
    step = move.steps[-1]
    is_untagged = step.id.startswith("system.")
    return Edge(move.source, move.target, step.id, move.label, params=step.params if is_untagged else {})
