"""Ways to a named screen or action, and to every action of an app."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from taskkit.base.errors import TaskkitError, unknown_name
from taskkit.nav.declaration import Action
from taskkit.nav.model import Edge, NavGraph, Node
from taskkit.nav.paths import ShortestPaths

_Goal = tuple[Node, Action | None]


@dataclass(frozen=True)
class Trajectories:
    """The shortest ways from `start` to `node`. There are `count`, of which `paths` holds the first.

    `action`, if any, is what to do on arrival. It is no step of a path, and `length` leaves it out.
    """

    app: str
    start: str
    node: Node
    action: Action | None
    length: int
    count: int
    paths: tuple[tuple[Edge, ...], ...]

    @property
    def truncated(self) -> bool:
        return len(self.paths) < self.count

    @property
    def steps(self) -> tuple[Edge, ...]:
        """The first of the paths."""
        return self.paths[0]

    def to_json(self) -> dict[str, Any]:
        return {
            "app": self.app,
            "start": self.start,
            "node": self.node.id,
            "action": self.action.id if self.action else None,
            "length": self.length,
            "count": self.count,
            "truncated": self.truncated,
            "paths": [[_step(edge) for edge in path] for path in self.paths],
        }


def _step(edge: Edge) -> dict[str, Any]:
    keys = ("id", "source", "target", "label", "gesture", "params")
    return {key: getattr(edge, key) for key in keys}


def to_every_action(graph: NavGraph, limit: int | None) -> Iterator[Trajectories]:
    """For each action on each reachable screen, nearest first, up to `limit` paths from the entry."""
    shortest = ShortestPaths(graph)
    listed: dict[str, tuple[tuple[Edge, ...], ...]] = {}
    for length, node, action in _nearest_first(shortest, graph.actions()):
        if node.id not in listed:
            listed[node.id] = tuple(islice(shortest.paths(node.id), limit and min(limit, sys.maxsize)))
        paths = listed[node.id]
        yield Trajectories(graph.app, graph.entry, node, action, length, shortest.count(node.id), paths)


def to_target(graph: NavGraph, target: str, start: str | None = None) -> Trajectories:
    """One shortest way to a screen, to the nearest screen of a route, or to the nearest with an action."""
    shortest = ShortestPaths(graph, None if start is None else _start(graph, start))
    goals: list[_Goal] = [(node, None) for node in _screens_named(graph, target)]
    goals = goals or [(node, action) for node, action in graph.actions() if action.id == target]
    goals = goals or [(node, None) for node in graph.nodes if node.state_id == target]
    if not goals:
        names = [*_screen_names(graph), *(action.id for _, action in graph.actions())]
        raise unknown_name("screen, route or action", target, names)
    reachable = _nearest_first(shortest, goals)
    if not reachable:
        raise TaskkitError(
            f"{target} cannot be reached from {shortest.start} in {graph.app}",
            remedy=_why_unreachable(graph, {node.id for node, _ in goals}),
        )
    length, node, action = reachable[0]
    paths = (next(shortest.paths(node.id)),)
    return Trajectories(graph.app, shortest.start, node, action, length, shortest.count(node.id), paths)


def _nearest_first(shortest: ShortestPaths, goals: Iterable[_Goal]) -> list[tuple[int, Node, Action | None]]:
    reachable = [
        (length, node, action) for node, action in goals if (length := shortest.distance(node.id)) is not None
    ]
    return sorted(reachable, key=lambda goal: (goal[0], goal[2].id if goal[2] else ""))


def _screens_named(graph: NavGraph, name: str) -> list[Node]:
    """The screen with this id, else those of this route that have the query's keys, in any order."""
    if name in graph:
        return [graph.node(name)]
    path, _, query = name.partition("?")
    wanted = set(filter(None, query.split("&")))
    return [
        node
        for node in graph.nodes
        if node.route_path == path and wanted <= set(node.id.partition("?")[2].split("&"))
    ]


def _screen_names(graph: NavGraph) -> list[str]:
    return [name for node in graph.nodes for name in (node.id, node.route_path)]


def _start(graph: NavGraph, name: str) -> str:
    screens = _screens_named(graph, name) or [node for node in graph.nodes if node.state_id == name]
    if not screens:
        raise unknown_name("screen", name, _screen_names(graph))
    return screens[0].id


def _why_unreachable(graph: NavGraph, screens: set[str]) -> str:
    arrivals = [edge for edge in graph.edges if edge.target in screens and edge.source not in screens]
    if not arrivals:
        return "No transition leads there from another screen. Declare one, or start there with --from."
    if all(edge.needs_prior_visit for edge in arrivals):
        return "Every transition that leads there needs an earlier visit."
    sources = list(dict.fromkeys(edge.source for edge in arrivals if not edge.needs_prior_visit))
    others = f" and {len(sources) - 1} more" if len(sources) > 1 else ""
    return f"It is entered from {sources[0]}{others}, to which no path leads either. Back is not a step."
