"""Tied shortest paths: counted exactly, and listed only as far as they are asked for."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator

from taskkit.base.errors import unknown_name
from taskkit.nav.model import Edge, NavGraph

Steps = tuple[Edge, ...]


class ShortestPaths:
    """The shortest paths from `start` (by default the entry) to every screen, found in linear time.

    Dangling edges are never taken, and those that need an earlier visit only with `prior_visits`.
    Parallel edges make different paths.
    """

    def __init__(self, graph: NavGraph, start: str | None = None, *, prior_visits: bool = False) -> None:
        self.start = graph.entry if start is None else start
        if self.start not in graph:
            raise unknown_name("screen", self.start, (node.id for node in graph.nodes))
        self._distances = {self.start: 0}
        self._counts = {self.start: 1}
        self._arrivals: dict[str, list[tuple[str, Edge]]] = {}
        queue = deque([self.start])
        while queue:
            here = queue.popleft()
            onward = self._distances[here] + 1
            # An edge that leaves every screen is on a shortest path only as its first step.
            for edge in graph.edges_from(here, anywhere=here == self.start):
                if edge.dangling or (edge.needs_prior_visit and not prior_visits):
                    continue
                if edge.target not in self._distances:
                    self._distances[edge.target] = onward
                    queue.append(edge.target)
                if self._distances[edge.target] == onward:
                    self._counts[edge.target] = self.count(edge.target) + self._counts[here]
                    self._arrivals.setdefault(edge.target, []).append((here, edge))

    def distance(self, node: str) -> int | None:
        """The number of edges to `node`, or None if it cannot be reached."""
        return self._distances.get(node)

    def count(self, node: str) -> int:
        return self._counts.get(node, 0)

    def paths(self, node: str) -> Iterator[Steps]:
        """Each shortest path to `node`, always in the same order. That to `start` is empty."""
        return (self.path_at(node, index) for index in range(self.count(node)))

    def path_at(self, node: str, index: int) -> Steps:
        """The path that `paths` gives at `index`, found without listing those before it."""
        tail: list[Edge] = []
        while node != self.start:
            for previous, edge in self._arrivals[node]:
                if index < self._counts[previous]:
                    tail.append(edge)
                    break
                index -= self._counts[previous]
            node = previous
        return tuple(reversed(tail))
