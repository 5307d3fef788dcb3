"""Where transitions start and end as a running app resolves them (see docs/graphs.md)."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from taskkit.nav import analyzer_rules
from taskkit.nav.declaration import Origin
from taskkit.nav.model import ANYWHERE, Edge, Node
from taskkit.nav.screens import ANY_VALUE, Screens, Source, values_of


def sources(origin: str | Origin, screens: Screens) -> list[Source]:
    """Every state that satisfies an item of `from`. With none, the missing screen that the item names."""
    if isinstance(origin, str):
        nodes = screens.of_route.get(screens.route_like(origin)) or screens.of_state_id.get(origin, [])
        found = [Source(node.id, node.search) for node in nodes if origin != ANYWHERE]
    else:
        wanted, constraint = values_of(origin.search), origin.to_json()
        found = [
            Source(node.id, node.search, constraint)
            for node in screens.of_route.get(screens.route_like(origin.path), [])
            if all(_may_have(node, key, wanted.get(key)) for key in origin.search)
        ]
    return found or analyzer_rules.sources(origin, screens)


def _may_have(node: Node, key: str, wanted: str | None) -> bool:
    value = node.search.get(key)
    if value is None:
        return wanted is None or key in node.query_params
    return wanted is not None and (value == wanted or ANY_VALUE in (value, wanted))


def edges(edge: Edge, source: Source, to: str, screens: Screens, *, is_case: bool) -> Iterator[Edge]:
    """`edge`, which leaves `source`, once for each state of the route `to` that it opens."""
    to = screens.route_like(to)
    preserved = {key: source.search[key] for key in edge.preserve_params if key in source.search}
    search = values_of({**preserved, **edge.search})
    exact = screens.lookup(to, search)
    route = screens.routes.get(to)
    free = edge.search_params.keys() - (route.query_params.keys() if route else set())
    states = screens.of_route.get(to, [])
    chosen = [node for node in states if _fits(node, search, free)] if free else []
    for node in chosen:
        yield replace(
            edge,
            target=node.id,
            label=f"{edge.label} → {node.description}" if node.description else edge.label,
            search=dict(node.search),
            search_params={},
            expanded_from=None if is_case else "searchParams",
        )
    if not chosen:
        fitting = (node.id for node in states if _fits(node, search, set()))
        yield replace(edge, target=exact if exact in screens.nodes else next(fitting, exact))


def _fits(node: Node, search: dict[str, str], free: set[str]) -> bool:
    """Whether `search`, with any values for the keys `free`, is this state."""
    return free <= node.search.keys() and all(
        key in search and node.search[key] in (search[key], ANY_VALUE)
        if key in node.search
        else key in node.query_params
        for key in (search.keys() | node.search.keys()) - free
    )
