"""Which way the declared graph points, for the screens and actions that fit a task's words."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, lru_cache

from taskkit.nav.model import Edge, NavGraph, Node
from taskkit.nav.routes import screens_at
from taskkit.proof.solver.clues import Clues
from taskkit.proof.solver.terms import Terms, Weights, fit, joint, terms_of

MAX_TARGETS = 8
_SURE = 2.0
# What an edge keeps of a target's pull, by the steps that it wastes.
_PULL_BY_DETOUR = {0: 1.0, 1: 0.35, 2: 0.12}


@dataclass(frozen=True)
class Target:
    node: str
    fit: float


class Map:
    """What does not depend on a task."""

    def __init__(self, graph: NavGraph) -> None:
        import networkx as nx  # slow to load, and most proofs need no search

        self.graph = graph
        self.labels = {action.id: action.label for _, action in graph.actions()}
        self._backwards: nx.DiGraph[str] = nx.DiGraph()
        self._backwards.add_nodes_from(node.id for node in graph.nodes)
        for node in graph.nodes:
            self._backwards.add_edges_from((edge.target, node.id) for edge in graph.edges_from(node.id))
        texts = {f"{node.description} {node.id}" for node in graph.nodes}
        texts |= {f"{label} {action}" for action, label in self.labels.items()}
        self._counts = Counter(term for text in texts for term in terms_of(text))
        self.distances_to = cache(
            lambda node: dict(nx.single_source_shortest_path_length(self._backwards, node))
        )
        self.screens_at = lru_cache(maxsize=512)(lambda route: screens_at(graph, route))

    def rarity(self, term: str) -> float:
        """A word that half the app uses tells little."""
        return 1 / (1 + 0.25 * math.log(max(self._counts[term], 1)))

    def edge_terms(self, edge: Edge) -> Terms:
        return terms_of(f"{edge.label} {edge.icon} {edge.id} {self.graph.node(edge.target).description}")


@lru_cache(maxsize=64)
def map_of(graph: NavGraph) -> Map:
    return Map(graph)


class Signposts:
    def __init__(self, app_map: Map, clues: Clues, known: Collection[str] = ()) -> None:
        """`known` are the actions that a crawl saw change what the checks look at."""
        self.map = app_map
        weights = {term: weight * app_map.rarity(term) for term, weight in clues.weights.items()}
        ends = {node.id for route in clues.routes for node in app_map.screens_at(route)}
        targets = [
            Target(node.id, _SURE if node.id in ends else _fit_of(node, weights, known, clues.idle))
            for node in app_map.graph.nodes
        ]
        self._targets = sorted((each for each in targets if each.fit), key=lambda each: -each.fit)

    def edges(self, route: str, passed: Collection[str]) -> dict[Edge, float]:
        """The edges that leave a route, each with its pull from 0 to 1. `passed` are routes left behind."""
        here = self.map.screens_at(route)
        pulls = {edge: 0.0 for node in here for edge in self.map.graph.edges_from(node.id)}
        for target, share in self._shares(route, passed):
            distances = self.map.distances_to(target.node)
            if away := self._distance(route, target):
                for edge in pulls:
                    detour = distances.get(edge.target, 99) + 1 - away
                    pulls[edge] += share * _PULL_BY_DETOUR.get(detour, 0.0)
        return pulls

    def pull_back(self, route: str, earlier: Collection[str], passed: Collection[str]) -> float:
        """The pull of the targets that lie nearer to an earlier route."""
        return sum(
            share
            for target, share in self._shares(route, passed)
            if any(self._distance(other, target) < self._distance(route, target) for other in earlier)
        )

    def _distance(self, route: str, target: Target) -> int:
        distances = self.map.distances_to(target.node)
        return min((distances.get(node.id, 50) for node in self.map.screens_at(route)), default=50)

    def _shares(self, route: str, passed: Collection[str]) -> list[tuple[Target, float]]:
        behind = {node.id for other in passed if other != route for node in self.map.screens_at(other)}
        targets = [target for target in self._targets if target.node not in behind][:MAX_TARGETS]
        odds = [math.exp(7 * target.fit) for target in targets]
        return [
            (each, min(each.fit + 0.2, 1) * odd / sum(odds)) for each, odd in zip(targets, odds, strict=True)
        ]


def _fit_of(node: Node, weights: Weights, known: Collection[str], idle: Collection[str]) -> float:
    if any(action.id in known for action in node.actions):
        return _SURE
    if node.actions and all(action.id in idle for action in node.actions):
        return 0.0
    labels = [(node.description, node.id), *((a.label, a.id) for a in node.actions if a.id not in idle)]
    return max(joint(*(fit(terms_of(text), weights) for text in pair)) for pair in labels)
