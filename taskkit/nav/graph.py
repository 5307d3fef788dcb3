"""The graph of a declaration, by the rules of MobileGym's analyzer (see docs/navigation.md)."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from taskkit.base.errors import TaskkitError
from taskkit.nav.declaration import Case, Declaration, Origin, Route, Search, Transition, UiState
from taskkit.nav.model import ANYWHERE, Edge, NavGraph, Node

__all__ = ["Edge", "NavGraph", "Node", "build_graph"]

MAX_EDGES = 200_000

_ANY_VALUE = "*"
_PATH_PARAMETER = re.compile(r":\w", re.ASCII)


def build_graph(declaration: Declaration) -> NavGraph:
    screens = _Screens(declaration.routes)
    edges: dict[str, Edge] = {}
    candidates = (edge for transition in declaration.transitions for edge in _edges(transition, screens))
    for count, edge in enumerate(candidates, 1):
        if count > MAX_EDGES:
            raise TaskkitError(
                f"the graph of {declaration.app} passes the limit of {MAX_EDGES:,} edges at {edge.id!r}",
                remedy="Narrow the `from` or the `searchParams` of that transition.",
            )
        edges.setdefault(repr(edge), edge)
    return NavGraph(
        declaration.app,
        _entry(declaration.routes),
        screens.nodes.values(),
        edges.values(),
        transition_count=len(declaration.transitions),
    )


def _entry(routes: list[Route]) -> str:
    """The first state of the home route. Where none is declared, `/` or else the first route stands in."""
    home = min(routes, key=lambda route: (route.entry_point not in ("home", "both"), route.path != "/"))
    return _node(home, _states(home)[0]).id


def _states(route: Route) -> list[UiState]:
    return route.ui_states or [UiState()]


def _values(search: Search) -> dict[str, str]:
    """The keys that are present, with their values as a query string has them."""
    return {
        key: value if isinstance(value, str) else json.dumps(value)
        for key, value in search.items()
        if value is not None
    }


def _node_id(route: Route, search: dict[str, str]) -> str:
    parts = [f"{key}={value}" for key, value in search.items()]
    parts += [f"{key}=:{key}" for key in sorted(route.query_params)]
    return f"{route.path}?{'&'.join(parts)}" if parts else route.path


def _node(route: Route, state: UiState) -> Node:
    search = _values(state.search)
    return Node(
        id=_node_id(route, search),
        route_path=route.path,
        search=search,
        description=route.description if state.description is None else state.description,
        params=route.params,
        query_params=route.query_params,
        state_id=state.id,
        component=route.component,
        entry_kind=route.entry_point if route.entry_point in ("home", "deepLink", "both") else "none",
        scroll_containers=route.scroll_containers,
        condition=state.state_condition,
    )


class _Screens:
    """The nodes of some routes, and the id that a path and a query string stand for."""

    def __init__(self, routes: list[Route]) -> None:
        self.routes = {route.path: route for route in routes}
        self.nodes: dict[str, Node] = {}
        self._ids: dict[tuple[str, frozenset[tuple[str, str]]], str] = {}
        offered: set[tuple[str, str]] = set()
        for route in routes:
            for state in _states(route):
                node = _node(route, state)
                # States that share an id are one screen, with the actions of them all.
                node = self.nodes.setdefault(node.id, node)
                for action in state.actions:
                    if (node.id, action.id) not in offered:
                        offered.add((node.id, action.id))
                        node.actions.append(action)
                self._ids[route.path, frozenset(node.search.items())] = node.id

    def lookup(self, path: str, search: dict[str, str]) -> str:
        if path not in self.routes:
            return f"{path}#missing-route"
        return self._ids.get((path, frozenset(search.items()))) or _node_id(self.routes[path], search)


@dataclass(frozen=True)
class _Source:
    id: str
    search: dict[str, str]
    constraint: dict[str, Any] | None = None


def _sources(origin: str | Origin, screens: _Screens) -> list[_Source]:
    if isinstance(origin, str):
        return [_Source(ANYWHERE if origin == ANYWHERE else screens.lookup(origin, {}), {})]
    wanted = _values(origin.search)
    if _ANY_VALUE not in wanted.values():
        return [_Source(screens.lookup(origin.path, wanted), wanted, origin.to_json())]
    route = screens.routes.get(origin.path)
    sources = []
    for state in route.ui_states if route else ():
        search = _values(state.search)
        if all(_satisfies(search.get(key), wanted.get(key)) for key in origin.search):
            shown = {key: v for key, v in state.search.items() if key in search or key not in origin.search}
            constraint = {"path": origin.path, "search": shown}
            sources.append(_Source(screens.lookup(origin.path, search), search, constraint))
    pattern = "&".join(f"{key}={wanted[key]}" if key in wanted else f"!{key}" for key in origin.search)
    return sources or [_Source(f"{origin.path}?{pattern}", wanted, origin.to_json())]


def _satisfies(value: str | None, wanted: str | None) -> bool:
    return value is not None if wanted == _ANY_VALUE else value == wanted


@dataclass(frozen=True)
class _Branch:
    """A transition or one of its cases: an edge without ends yet, and the states that it fans out to."""

    to: str | None
    edge: Edge
    fan_out: list[UiState]
    is_case: bool


def _branch(transition: Transition, case: Case | None, screens: _Screens) -> _Branch:
    own = case or Case()
    edge = Edge(
        source="",
        target="",
        id=transition.id,
        label=transition.label,
        gesture=transition.ui.gesture,
        mode=transition.mode,
        params=transition.params,
        search=transition.search if own.search is None else own.search,
        search_params=transition.search_params if own.search_params is None else own.search_params,
        preserve_params=tuple(transition.preserve_params),
        placement=transition.ui.placement,
        icon=transition.ui.icon,
        condition=transition.ui.condition,
        when=own.when,
        availability=own.availability or transition.availability,
        availability_note=own.availability_note or transition.availability_note,
    )
    to = own.to or transition.to
    route = screens.routes.get(to or "")
    return _Branch(to, edge, _fan_out(edge, route) if route else [], case is not None)


def _fan_out(edge: Edge, route: Route) -> list[UiState]:
    """The states that an edge may open when its control, not its declaration, picks a value."""
    fixed = _values(edge.search).keys()
    free = edge.search_params.keys() - route.query_params.keys() - fixed
    if not free:
        return []
    keys = free | fixed
    return [state for state in route.ui_states if state.search.keys() - route.query_params.keys() == keys]


def _edges(transition: Transition, screens: _Screens) -> Iterator[Edge]:
    branches = [_branch(transition, case, screens) for case in transition.cases]
    branches = branches or [_branch(transition, None, screens)]
    for origin in transition.origins:
        for source in _sources(origin, screens):
            for branch in branches:
                for edge in _branch_edges(source, branch, screens):
                    if edge.source != edge.target or _keeps_loop(branch):
                        yield edge


def _branch_edges(source: _Source, branch: _Branch, screens: _Screens) -> Iterator[Edge]:
    edge = replace(branch.edge, source=source.id, target=source.id, from_constraint=source.constraint)
    if not branch.to:
        yield edge
        return
    search = _values(edge.search)
    if not (branch.is_case and branch.fan_out):
        search |= {key: source.search[key] for key in edge.preserve_params if key in source.search}
    if not branch.fan_out:
        yield replace(edge, target=screens.lookup(branch.to, search))
    for state in branch.fan_out:
        yield replace(
            edge,
            target=screens.lookup(branch.to, _values({**search, **state.search})),
            label=f"{edge.label} → {state.description}" if state.description else edge.label,
            search=state.search,
            search_params={},
            expanded_from=None if branch.is_case else "searchParams",
        )


def _keeps_loop(branch: _Branch) -> bool:
    """Whether an edge back to its own screen may still change something, such as which item is shown."""
    edge = branch.edge
    if not branch.to or (edge.mode == "push" and _PATH_PARAMETER.search(branch.to)):
        return True
    return branch.is_case and bool(edge.search or edge.search_params)
