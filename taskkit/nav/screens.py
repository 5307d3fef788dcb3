"""The screens of a declaration, and the one that a path and a query string stand for."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from typing import Any

from taskkit.nav.declaration import Route, Search, UiState
from taskkit.nav.model import Node

ANY_VALUE = "*"


@dataclass(frozen=True)
class Source:
    """Where a transition starts, and the item of its `from` that says so."""

    id: str
    search: dict[str, str]
    constraint: dict[str, Any] | None = None


def values_of(search: Search) -> dict[str, str]:
    """The keys that are present, with their values as a query string has them."""
    return {
        key: value if isinstance(value, str) else json.dumps(value)
        for key, value in search.items()
        if value is not None
    }


class Screens:
    """States that share an id are one screen; with `any_order`, so are those that differ in key order."""

    def __init__(self, routes: list[Route], *, any_order: bool = False) -> None:
        self.routes = {route.path: route for route in routes}
        self._by_shape = {_shape(route.path): route.path for route in reversed(routes)}
        self.nodes: dict[str, Node] = {}
        self.of_route: dict[str, list[Node]] = {}
        self.of_state_id: dict[str, list[Node]] = {}
        self._ids: dict[tuple[str, frozenset[tuple[str, str]]], str] = {}
        offered: set[tuple[str, str]] = set()
        for route in routes:
            for state in _states(route):
                node = _node(route, state)
                key = (route.path, frozenset(node.search.items()))
                node_id = self._ids.get(key, node.id) if any_order else node.id
                if node_id not in self.nodes:
                    self.nodes[node_id] = node
                    self.of_route.setdefault(route.path, []).append(node)
                node = self.nodes[node_id]
                self.of_state_id.setdefault(state.id, []).append(node)
                self._ids[key] = node_id
                for action in state.actions:
                    if (node_id, action.id) not in offered:
                        offered.add((node_id, action.id))
                        node.actions.append(action)
        # Where no home route is declared, `/` or else the first route stands in.
        home = min(routes, key=lambda route: (route.entry_point not in ("home", "both"), route.path != "/"))
        first = _node(home, _states(home)[0])
        self.entry = first.id if first.id in self.nodes else self.lookup(home.path, first.search)

    def route_like(self, path: str) -> str:
        """The declared route that has the same addresses, though it may name its parameters otherwise."""
        return path if path in self.routes else self._by_shape.get(_shape(path), path)

    def lookup(self, path: str, search: dict[str, str]) -> str:
        """The id of the screen with exactly this search. It may name no screen."""
        if path not in self.routes:
            return f"{path}#missing-route"
        return self._ids.get((path, frozenset(search.items()))) or _node_id(self.routes[path], search)


def _shape(path: str) -> str:
    return re.sub(r":\w+", ":", path)


def _states(route: Route) -> list[UiState]:
    return route.ui_states or [UiState()]


def _node_id(route: Route, search: dict[str, str]) -> str:
    parts = [f"{key}={value}" for key, value in search.items()]
    parts += [f"{key}=:{key}" for key in sorted(route.query_params)]
    return f"{route.path}?{'&'.join(parts)}" if parts else route.path


def _node(route: Route, state: UiState) -> Node:
    search = values_of(state.search)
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
