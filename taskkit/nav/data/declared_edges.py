"""The declared edges, prepared for binding: which data source each uses, and under what conditions."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from urllib.parse import quote

from taskkit.nav.data.items import DataSource, data_sources, depends_on_screen, source_for
from taskkit.nav.declaration import Condition, Transition
from taskkit.nav.model import ANYWHERE, Edge, NavGraph, Node

_PARAMETER = re.compile(r":([A-Za-z_]\w*)\??", re.ASCII)
_RESERVED = re.compile(r"[%/?#&:*\s]")


@cache
def path_parameters(route_path: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_PARAMETER.findall(route_path)))


def instance_id(screen: Node, bound: Mapping[str, str]) -> str:
    """The screen's id with values for the parameters of its path. No value can pass for syntax."""

    def value(parameter: re.Match[str]) -> str:
        if parameter[1] not in bound:
            return parameter[0]
        return _RESERVED.sub(lambda reserved: quote(reserved[0], safe=""), bound[parameter[1]])

    if not bound:
        return screen.id
    return _PARAMETER.sub(value, screen.route_path) + screen.id.removeprefix(screen.route_path)


@dataclass(frozen=True, eq=False)
class Move:
    """A declared edge from one screen. `position` is the edge's place in the declared graph."""

    position: int
    edge: Edge
    source: Node
    target: Node
    data_source: DataSource | None
    conditions: tuple[Condition, ...]


def moves_of(graph: NavGraph, transitions: Iterable[Transition]) -> Iterator[Move]:
    """A move for each edge between two screens. An edge from `*` stays one, if all screens agree on it."""
    by_id: dict[str, list[Transition]] = {}
    for declared in transitions:
        by_id.setdefault(declared.id, []).append(declared)
    for position, edge in enumerate(graph.edges):
        if edge.dangling:
            continue
        start, target = graph.node(edge.source), graph.node(edge.target)
        transition = _transition(by_id.get(edge.id, []), start, target)
        sources = data_sources(transition) if path_parameters(target.route_path) else []
        conditions = _conditions(edge, transition)
        differs = edge.source == ANYWHERE and any(map(depends_on_screen, sources))
        for screen in graph.nodes if differs else [start]:
            yield Move(position, edge, screen, target, source_for(sources, screen), conditions)


def _transition(namesakes: list[Transition], start: Node, target: Node) -> Transition | None:
    """Of the transitions that share an id, the one that joins these routes."""

    def fit(transition: Transition) -> tuple[bool, bool]:
        paths = [origin if isinstance(origin, str) else origin.path for origin in transition.origins]
        ends = [transition.to, *(case.to for case in transition.cases)]
        return target.route_path in ends, (start.route_path or ANYWHERE) in paths

    return max(namesakes, key=fit, default=None)


def _conditions(edge: Edge, transition: Transition | None) -> tuple[Condition, ...]:
    """What must hold: the control shows, its case applies, and no earlier case does."""
    cases = [case.when for case in transition.cases] if transition else []
    earlier = cases[: cases.index(edge.when)] if edge.when in cases else []
    needed = [edge.condition, edge.when, *({"op": "not", "item": when} for when in earlier if when)]
    return tuple(condition for condition in needed if condition)
