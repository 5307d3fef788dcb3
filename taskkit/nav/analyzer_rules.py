"""Where transitions start and end by the rules of MobileGym's analyzer (see docs/graphs.md)."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from taskkit.nav.declaration import Origin, Route, UiState
from taskkit.nav.model import ANYWHERE, Edge
from taskkit.nav.screens import ANY_VALUE, Screens, Source, values_of

_PATH_PARAMETER = re.compile(r":\w", re.ASCII)


def sources(origin: str | Origin, screens: Screens) -> list[Source]:
    if isinstance(origin, str):
        return [Source(ANYWHERE if origin == ANYWHERE else screens.lookup(origin, {}), {})]
    wanted = values_of(origin.search)
    if ANY_VALUE not in wanted.values():
        return [Source(screens.lookup(origin.path, wanted), wanted, origin.to_json())]
    route = screens.routes.get(origin.path)
    found = []
    for state in route.ui_states if route else ():
        search = values_of(state.search)
        if all(_satisfies(search.get(key), wanted.get(key)) for key in origin.search):
            shown = {key: v for key, v in state.search.items() if key in search or key not in origin.search}
            constraint = {"path": origin.path, "search": shown}
            found.append(Source(screens.lookup(origin.path, search), search, constraint))
    pattern = "&".join(f"{key}={wanted[key]}" if key in wanted else f"!{key}" for key in origin.search)
    return found or [Source(f"{origin.path}?{pattern}", wanted, origin.to_json())]


def _satisfies(value: str | None, wanted: str | None) -> bool:
    return value is not None if wanted == ANY_VALUE else value == wanted


def edges(edge: Edge, source: Source, to: str, screens: Screens, *, is_case: bool) -> Iterator[Edge]:
    """`edge`, which leaves `source`, once for each state of the route `to` that it opens."""
    # An edge back to its own screen may still change something, such as which item is shown.
    keeps_loop = (edge.mode == "push" and _PATH_PARAMETER.search(to)) or (
        is_case and (edge.search or edge.search_params)
    )
    for found in _targets(edge, source, to, screens, is_case):
        if keeps_loop or found.source != found.target:
            yield found


def _targets(edge: Edge, source: Source, to: str, screens: Screens, is_case: bool) -> Iterator[Edge]:
    states = _fan_out(edge, screens.routes[to]) if to in screens.routes else []
    search = values_of(edge.search)
    if not (is_case and states):
        search |= {key: source.search[key] for key in edge.preserve_params if key in source.search}
    if not states:
        yield replace(edge, target=screens.lookup(to, search))
    for state in states:
        yield replace(
            edge,
            target=screens.lookup(to, values_of({**search, **state.search})),
            label=f"{edge.label} → {state.description}" if state.description else edge.label,
            search=state.search,
            search_params={},
            expanded_from=None if is_case else "searchParams",
        )


def _fan_out(edge: Edge, route: Route) -> list[UiState]:
    """The states that an edge may open when its control, not its declaration, picks a value."""
    fixed = values_of(edge.search).keys()
    free = edge.search_params.keys() - route.query_params.keys() - fixed
    if not free:
        return []
    keys = free | fixed
    return [state for state in route.ui_states if state.search.keys() - route.query_params.keys() == keys]
