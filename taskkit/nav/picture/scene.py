"""What a picture shows: boxes for screens or routes, and arrows that each stand for one or more edges."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import networkx as nx

from taskkit.nav.model import ANYWHERE, Edge, NavGraph, Node
from taskkit.nav.paths import ShortestPaths

# A transition that reaches one screen from this many is drawn once.
FOLD_FROM = 3

BoxKind = Literal["entry", "screen", "unreachable", "missing", "anywhere"]


@dataclass
class Box:
    key: str
    kind: BoxKind
    nodes: list[Node]
    depth: int | None
    marked: bool = False
    """It is on the highlighted path, or is the centre of the neighbourhood."""
    folded: list[Edge] = field(default_factory=list)
    """The edges that leave it, and that an arrow from another box stands for."""
    inner: int = 0
    """How many edges join the states of this route."""
    outside: int = 0
    """How many of its edges have their other end beyond the neighbourhood."""


@dataclass
class Arrow:
    source: str
    target: str
    edges: list[Edge] = field(default_factory=list)
    also_from: list[str] = field(default_factory=list)
    steps: list[int] = field(default_factory=list)
    """Its places on the highlighted path, from 1."""


@dataclass(frozen=True)
class Scene:
    title: str
    by_route: bool
    boxes: dict[str, Box]
    arrows: list[Arrow]

    def has_chinese(self) -> bool:
        texts = [node.id + node.description for box in self.boxes.values() for node in box.nodes]
        texts += [edge.label for arrow in self.arrows for edge in arrow.edges]
        return any("\u3400" <= character <= "\u9fff" for text in texts for character in text)


@dataclass(frozen=True)
class View:
    """`around` holds screens; `path` holds the edges to highlight, from the screen `start`.

    With `nearest`, the neighbourhood is that many boxes, whatever its radius then is.
    """

    by_route: bool = False
    around: Sequence[str] = ()
    radius: int = 1
    start: str | None = None
    path: Sequence[Edge] = ()
    fold: bool = True
    nearest: int | None = None


def compose(graph: NavGraph, view: View, title: str) -> Scene:
    key_of = {screen: _key(graph.node(screen), view.by_route) for screen in graph.graph}
    boxes = _boxes(graph, key_of)
    centres = {key_of[screen] for screen in view.around}
    # A step that leaves every screen is drawn from the one that the path is on.
    stops = [key_of[screen] for screen in (view.start, *(edge.target for edge in view.path)) if screen]
    for key in (*centres, *stops):
        boxes[key].marked = True
    links = [(key_of[edge.source], key_of[edge.target], edge) for edge in graph.edges]
    if centres:
        near = _neighbourhood(links, centres, view) | set(stops)
        boxes = {key: box for key, box in boxes.items() if key in near}

    arrows: dict[tuple[str, str], Arrow] = {}

    def arrow(source: str, target: str) -> Arrow:
        return arrows.setdefault((source, target), Arrow(source, target))

    for number, (source, target, edge) in enumerate(zip(stops, stops[1:], view.path, strict=False), 1):
        arrow(source, target).steps.append(number)
        arrow(source, target).edges.append(edge)
    for (_, target), sources in _bundles(links, boxes, view.by_route).items():
        drawn = _drawn_sources(sources, target, boxes, centres) if view.fold else list(sources)
        for source, edges in sources.items():
            if source in drawn or (source, target) in arrows:
                arrow(source, target).edges.extend(
                    e for e in edges if e not in view.path or e.source == ANYWHERE
                )
            else:
                boxes[source].folded += edges
                arrow(drawn[0], target).also_from.append(source)
    return Scene(title, view.by_route, boxes, list(arrows.values()))


def _key(node: Node, by_route: bool) -> str:
    return node.route_path if by_route and not node.missing else node.id + "\0" * node.missing


def _boxes(graph: NavGraph, key_of: dict[str, str]) -> dict[str, Box]:
    members: dict[str, list[Node]] = {}
    for screen, key in key_of.items():
        members.setdefault(key, []).append(graph.node(screen))
    distance = ShortestPaths(graph).distance
    boxes = {}
    for key, nodes in members.items():
        depth = min((steps for node in nodes if (steps := distance(node.id)) is not None), default=None)
        kind: BoxKind = "unreachable" if depth is None else "screen" if depth else "entry"
        if nodes[0].missing:
            kind = "anywhere" if nodes[0].id == ANYWHERE else "missing"
        boxes[key] = Box(key, kind, nodes, depth)
    return boxes


def _neighbourhood(links: list[tuple[str, str, Edge]], centres: set[str], view: View) -> set[str]:
    """The boxes within the radius, in either direction. `*` is shown, but is no short cut."""
    joined: nx.Graph[str] = nx.Graph()
    joined.add_nodes_from(centres)
    joined.add_edges_from((source, target) for source, target, edge in links if edge.source != ANYWHERE)
    radius = None if view.nearest else view.radius
    by_distance = nx.multi_source_dijkstra_path_length(joined, sorted(centres), cutoff=radius)
    near = set(list(by_distance)[: view.nearest])
    everywhere = [(source, target) for source, target, edge in links if edge.source == ANYWHERE]
    return near.union(*everywhere) if radius != 0 else near


def _bundles(
    links: list[tuple[str, str, Edge]], boxes: dict[str, Box], by_route: bool
) -> dict[tuple[str, str], dict[str, list[Edge]]]:
    """The edges to draw, by transition and target, then by source. The rest are counted on their boxes."""
    bundles: dict[tuple[str, str], dict[str, list[Edge]]] = {}
    cut: Counter[str] = Counter()
    for source, target, edge in links:
        if source not in boxes or target not in boxes:
            cut.update((source, target))
        elif by_route and source == target:
            boxes[source].inner += 1
        else:
            bundles.setdefault((edge.id, target), {}).setdefault(source, []).append(edge)
    for key, box in boxes.items():
        box.outside = cut[key]
    return bundles


def _drawn_sources(
    sources: dict[str, list[Edge]], target: str, boxes: dict[str, Box], centres: set[str]
) -> list[str]:
    """The sources that get an arrow of their own. The first, nearest the entry, stands for the others."""
    is_tab = any(edge.placement == "tabbar" for edges in sources.values() for edge in edges)
    if target in centres or (len(sources) < FOLD_FROM and not is_tab):
        return list(sources)
    first = min(sources, key=lambda key: (key == target, boxes[key].depth is None, boxes[key].depth))
    return [first, *(key for key in sources if key in centres or boxes[key].kind == "missing")]
