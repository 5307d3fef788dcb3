"""Other ways through an app's graph to the page on which a solution acts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from taskkit.base.names import words
from taskkit.nav.model import Edge, NavGraph, Node
from taskkit.nav.routes import path_values, screens_at
from taskkit.phone.steps import Step
from taskkit.proof.namesakes import Naming
from taskkit.proof.runs import Run
from taskkit.proof.step_roles import Move, moves_of, walking_ids

MAX_FURTHER_EDGES = 2
MAX_EXPANSIONS = 5000


@dataclass(frozen=True)
class Detour:
    """`way` in place of the solution's steps from `start` up to `stop`."""

    start: int
    stop: int
    way: Sequence[Step]
    is_natural: bool
    """A search, or no longer than the solution's own way."""

    def steps(self, run: Run) -> list[Step]:
        return [*run.steps[: self.start], *self.way, *run.steps[self.stop :]]


def detours(run: Run) -> list[Detour]:
    """The natural ones first, then the shorter."""
    found = [detour for start, stop in _legs(moves_of(run)) for detour in _around(run, start, stop)]
    return sorted(
        found, key=lambda detour: (not detour.is_natural, len(detour.way) - detour.stop + detour.start)
    )


def _legs(moves: Sequence[Move]) -> Iterator[tuple[int, int]]:
    """The stretches of a solution that only walk within one app."""
    start = 0
    for move in moves:
        if not move.only_walks or move.step.id in ("system.open", "system.home"):
            if move.index > start:
                yield start, move.index
            start = move.index + 1
    if start < len(moves):
        yield start, len(moves)


def _around(run: Run, start: int, stop: int) -> Iterator[Detour]:
    here, there = run.moments[start].route, run.moments[stop].route
    graph = run.episode.session.graph(there.get("app", "")) if here.get("app") == there.get("app") else None
    sources, targets = (screens_at(graph, at["path"]) if graph else [] for at in (here, there))
    if not (graph and sources and targets):
        return
    own = [step.id for step in run.steps[start:stop]]
    known = _known_params(run, start, stop, targets[0])
    chosen = [record.text for record in run.replay.steps[start:stop] if record.params and record.text]
    query = chosen[0].partition("\n")[0] if chosen else None
    walkable = walking_ids(run.episode)
    forks: set[str] = set()
    for path in _paths(graph, sources[0].id, targets[0].id, len(own) + MAX_FURTHER_EDGES, walkable):
        # One way for each screen that the solution does not pass is enough to see what visiting it leaves.
        fork = next((edge.id for edge in reversed(path) if edge.id not in own), None)
        searches = any(_is_search(graph.node(edge.source)) for edge in path[1:])
        if fork is None or fork in forks or (searches and not query):
            continue
        forks.add(fork)
        way = [
            step for edge in path for step in _steps_for(graph, edge, known, query, is_first=edge is path[0])
        ]
        yield Detour(start, stop, way, searches or len(path) <= len(own))


def _paths(
    graph: NavGraph, source: str, target: str, longest: int, walkable: set[str]
) -> Iterator[list[Edge]]:
    """Loopless paths, the shortest first."""

    @cache
    def usable_from(node: str) -> list[Edge]:
        edges = graph.edges_from(node)
        return [
            edge for edge in edges if edge.id in walkable and not (edge.dangling or edge.needs_prior_visit)
        ]

    frontier: list[list[Edge]] = [[]]
    for path in frontier:
        visited = {source, *(edge.target for edge in path)}
        for edge in usable_from(path[-1].target if path else source):
            if edge.target in visited:
                continue
            if edge.target == target:
                yield [*path, edge]
            elif len(path) + 1 < longest and len(frontier) < MAX_EXPANSIONS:
                frontier.append([*path, edge])


def _known_params(run: Run, start: int, stop: int, target: Node) -> dict[str, Any]:
    """The values that name the item: the solution's own, and the fields of the record that it opens."""
    known: dict[str, Any] = {}
    for record in run.replay.steps[start:stop]:
        known |= record.params
    known |= path_values(target.route_path, run.moments[stop].route["path"].partition("?")[0]) or {}
    naming = Naming(run.episode)
    fields = [
        item
        for value in known.values()
        for _, record in naming.records_with_id(value)
        for item in record.items()
    ]
    return {**{key: value for key, value in reversed(fields) if type(value) in (str, int)}, **known}


def _steps_for(
    graph: NavGraph, edge: Edge, known: dict[str, Any], query: str | None, *, is_first: bool
) -> list[Step]:
    names = [*edge.params, *edge.search_params]
    params = {
        name: known.get(name, known.get("id")) for name in names if name in known or name in edge.params
    }
    step = Step(edge.id, {name: value for name, value in params.items() if value is not None})
    source = graph.node(edge.source)
    if is_first or not _is_search(source) or (source.search or source.query_params):
        return [step]
    field = next((action.id for action in source.actions if action.behavior == "input"), "system.type")
    submit = next((action.id for action in source.actions if action.behavior == "submit"), "system.enter")
    typing = Step(field, {"value": query})
    return [typing, step] if _is_search(graph.node(edge.target)) else [typing, Step(submit), step]


def _is_search(node: Node) -> bool:
    return "search" in words(node.route_path)
