"""What is wrong with a graph, and why."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache
from typing import Any, Literal

import networkx as nx

from taskkit.base.errors import nearest
from taskkit.nav.model import ANYWHERE, Edge, NavGraph, Node
from taskkit.nav.paths import ShortestPaths

Reason = Literal[
    "runtime-rules",
    "data",
    "earlier-visit",
    "deep-link",
    "dangling-edge",
    "unreachable-source",
    "nothing-leads-there",
]
_NAMES_SHOWN = 3


@dataclass(frozen=True)
class Unreachable:
    """`related` holds the transitions, or else the screens, that `message` speaks of."""

    id: str
    reason: Reason
    message: str
    related: tuple[str, ...] = ()


@dataclass(frozen=True)
class Dangling:
    """`nearest` gives, for each end in `missing` that has one, the declared screen most like it."""

    id: str
    source: str
    target: str
    missing: tuple[str, ...]
    nearest: dict[str, str]
    message: str


@dataclass(frozen=True)
class Health:
    unreachable: tuple[Unreachable, ...]
    dangling: tuple[Dangling, ...]
    dead_ends: tuple[str, ...]
    """The reachable screens that only Back leaves."""
    depths: dict[str, int | None]
    """The fewest steps from the entry to each screen."""

    def to_json(self) -> dict[str, Any]:
        return {
            "unreachable": [vars(screen) for screen in self.unreachable],
            "dangling": [vars(edge) for edge in self.dangling],
            "dead_ends": list(self.dead_ends),
            "depths": self.depths,
        }


def examine(graph: NavGraph, runtime: NavGraph | None = None, declared: NavGraph | None = None) -> Health:
    """To explain with, `runtime` and `declared` are `graph` under the runtime's rules, and without data."""
    shortest = ShortestPaths(graph)
    depths = {node.id: shortest.distance(node.id) for node in graph.nodes}
    dangling = _dangling(graph)
    cut_off = [node for node in graph.nodes if depths[node.id] is None]
    explain = _Explainer(graph, {node.id for node in cut_off}, dangling, runtime, declared).explain
    ways_on = [edge for edge in graph.edges if not edge.dangling and edge.source != edge.target]
    left = {edge.source for edge in ways_on}
    everywhere = {edge.target for edge in ways_on if edge.source == ANYWHERE}
    dead_ends = [
        screen
        for screen, depth in depths.items()
        if depth is not None and screen not in left and everywhere <= {screen}
    ]
    return Health(tuple(map(explain, cut_off)), dangling, tuple(dead_ends), depths)


def _dangling(graph: NavGraph) -> tuple[Dangling, ...]:
    routes: dict[str, list[Node]] = {}
    for node in graph.nodes:
        routes.setdefault(node.route_path, []).append(node)

    @cache
    def near_miss(node_id: str) -> str | None:
        path, _, query = node_id.removesuffix("#missing-route").partition("?")
        if path not in routes:
            return next(
                (routes[name][0].id for name in nearest(path, routes, 1) if _is_typo(path, name)), None
            )
        return max(routes[path], key=lambda node: _likeness(query, node.id.partition("?")[2])).id

    def describe(edge: Edge) -> Dangling:
        near = {end: screen for end in edge.missing if (screen := near_miss(getattr(edge, end)))}
        faults = []
        for end in edge.missing:
            kind = "route" if getattr(edge, end).endswith("#missing-route") else "state"
            faults.append(
                f"the {end} is no declared {kind}" + (f" (nearest: {near[end]})" if end in near else "")
            )
        return Dangling(edge.id, edge.source, edge.target, edge.missing, near, "; ".join(faults))

    return tuple(describe(edge) for edge in graph.edges if edge.dangling)


def _is_typo(path: str, route: str) -> bool:
    return SequenceMatcher(None, path.casefold(), route.casefold()).ratio() >= 0.8


def _likeness(query: str, other: str) -> tuple[int, int, float]:
    """Most pairs in common, then fewest keys apart, then the closest spelling."""
    pairs, other_pairs = (set(filter(None, text.split("&"))) for text in (query, other))
    keys, other_keys = ({pair.partition("=")[0] for pair in side} for side in (pairs, other_pairs))
    return len(pairs & other_pairs), -len(keys ^ other_keys), SequenceMatcher(None, query, other).ratio()


class _Explainer:
    def __init__(
        self,
        graph: NavGraph,
        cut_off: set[str],
        dangling: Iterable[Dangling],
        runtime: NavGraph | None,
        declared: NavGraph | None,
    ) -> None:
        self._at_runtime = ShortestPaths(runtime) if runtime else None
        self._without_data = ShortestPaths(declared) if declared else None
        self._reached = {node.template or node.id for node in graph.nodes if node.id not in cut_off}
        self._after_visits = ShortestPaths(graph, prior_visits=True)
        self._edges = {(edge.source, edge.target, edge.id) for edge in graph.edges}
        self._near_misses: dict[str, list[Dangling]] = {}
        for loose in dangling:
            if meant := loose.nearest.get("target") if "target" in loose.missing else loose.target:
                self._near_misses.setdefault(meant, []).append(loose)
        self._island: nx.DiGraph[str] = nx.DiGraph()
        self._island.add_nodes_from(node.id for node in graph.nodes if node.id in cut_off)
        self._island.add_edges_from(
            (edge.source, edge.target)
            for edge in graph.edges
            if edge.source != edge.target and {edge.source, edge.target} <= cut_off
        )
        self._links = {
            node.id for node in graph.nodes if node.id in cut_off and node.entry_kind in ("deepLink", "both")
        }
        self._linked_from = self._origins(self._links)
        groups = nx.condensation(self._island)
        firsts = {groups.graph["mapping"][screen]: screen for screen in reversed(list(self._island))}
        self._root_of = self._origins(first for group, first in firsts.items() if not groups.in_degree(group))

    def _origins(self, starts: Iterable[str]) -> dict[str, str]:
        """For each unreachable screen that one of `starts` leads to, the nearest of those."""
        origins = {start: start for start in sorted(starts)}
        queue = list(origins)
        for screen in queue:
            for onward in self._island[screen]:
                if onward not in origins:
                    origins[onward] = origins[screen]
                    queue.append(onward)
        return origins

    def explain(self, node: Node) -> Unreachable:
        screen = node.id
        if path := self._at_runtime and next(self._at_runtime.paths(screen), None):
            edge = next((e for e in path if (e.source, e.target, e.id) not in self._edges), path[-1])
            message = (
                f"Reachable under the runtime's rules, by {edge.id} from {edge.source}. "
                "Name that state in the transition's `from`, or give --rules runtime."
            )
            return Unreachable(screen, "runtime-rules", message, (edge.id,))
        if path := self._without_data and next(self._without_data.paths(node.template or screen), None):
            edge = next((edge for edge in path if edge.target not in self._reached), path[-1])
            message = (
                f"Not with this data: {edge.id} has a false condition or no such item. Prepare other data."
            )
            return Unreachable(screen, "data", message, (edge.id,))
        if path := next(self._after_visits.paths(screen), None):
            edge = next(edge for edge in path if edge.needs_prior_visit)
            message = (
                f"Only after an earlier visit, which {edge.id} requires. Declare a way for the first visit."
            )
            return Unreachable(screen, "earlier-visit", message, (edge.id,))
        # Every state of a route inherits its entry point, so a near miss is the more telling cause.
        if loose := self._near_misses.get(screen):
            return _by_dangling_edge(screen, loose)
        if link := self._linked_from.get(screen):
            way = "a deep link" if link == screen else f"a deep link to {link}"
            message = f"Only by {way}. If the app has a control that leads there, declare its transition."
            return Unreachable(screen, "deep-link", message, (link,))
        if sources := list(self._island.predecessors(screen)):
            root = self._root_of[screen]
            cause = (
                "They only lead to each other: declare a way in."
                if root == screen
                else f"The root cause is {root}: make that reachable."
            )
            message = f"Only from unreachable screens ({_listed(sources)}). {cause}"
            return Unreachable(screen, "unreachable-source", message, (root,))
        message = "Nothing leads there. Declare a transition to it, or remove the state."
        return Unreachable(screen, "nothing-leads-there", message)


def _by_dangling_edge(screen: str, edges: list[Dangling]) -> Unreachable:
    edge = edges[0]
    if "target" in edge.missing:
        fault = f"leads to the undeclared {edge.target}, a near miss. Correct its `to` or `search`"
    else:
        near = f" (nearest: {edge.nearest['source']})" if "source" in edge.nearest else ""
        fault = f"starts on the undeclared {edge.source}{near}. Correct its `from`"
    related = tuple(dict.fromkeys(edge.id for edge in edges))
    return Unreachable(screen, "dangling-edge", f"Only by a dangling edge: {edge.id} {fault}.", related)


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(names[:_NAMES_SHOWN]) + more
