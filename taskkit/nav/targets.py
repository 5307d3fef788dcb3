"""Which screens a name on the command line stands for."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from urllib.parse import parse_qsl

from taskkit.base.errors import unknown_name
from taskkit.nav.declaration import Action
from taskkit.nav.model import NavGraph, Node
from taskkit.nav.routes import path_values, screens_at


@dataclass(frozen=True)
class Target:
    """Somewhere to go. Any of `screens` will do; each comes with the action to perform there, if any."""

    name: str
    screens: dict[str, Action | None]


def target_named(graph: NavGraph, name: str) -> Target:
    """A screen's id, a route, an action's id, a state's id or a link, tried in that order."""
    screens: dict[str, Action | None] = dict.fromkeys(node.id for node in _of_id_or_route(graph, name))
    screens = screens or {node.id: action for node, action in graph.actions() if action.id == name}
    screens = screens or dict.fromkeys(node.id for node in _of_state_or_link(graph, name))
    if not screens:
        names = [*_screen_names(graph), *(action.id for _, action in graph.actions())]
        raise unknown_name("screen, route or action", name, names)
    return Target(name, screens)


def start_screens(graph: NavGraph, name: str | None, deep_links: bool) -> list[str]:
    """The screen `name`, or else the entry; with `deep_links`, then each screen that a link can open."""
    first = graph.entry
    if name is not None:
        screens = _of_id_or_route(graph, name) or _of_state_or_link(graph, name)
        if not screens:
            raise unknown_name("screen", name, _screen_names(graph))
        first = screens[0].id
    linked = [node.id for node in graph.nodes if deep_links and node.entry_kind in ("deepLink", "both")]
    return list(dict.fromkeys([first, *linked]))


def remembered_screens(graph: NavGraph) -> set[str]:
    """The screens that some edge leads to only after an earlier visit."""
    return {edge.target for edge in graph.edges if edge.needs_prior_visit}


def _of_id_or_route(graph: NavGraph, name: str) -> list[Node]:
    """The screen with this id, else those of this route that have the query's keys, in any order."""
    if name in graph:
        return [graph.node(name)]
    path, _, query = name.partition("?")
    wanted = set(filter(None, query.split("&")))
    return [
        node
        for node in graph.nodes
        if path in (node.route_path, node.id.partition("?")[0])
        and wanted <= set(node.id.partition("?")[2].split("&"))
    ]


def _of_state_or_link(graph: NavGraph, name: str) -> list[Node]:
    return [node for node in graph.nodes if node.state_id == name] or _of_link(graph, name.partition("#")[0])


def _of_link(graph: NavGraph, link: str) -> list[Node]:
    """The screens that a link such as /chat/42?tab=files opens. A key that no state has is ignored."""
    path, _, query = link.partition("?")
    if not path.startswith("/") or "/:" in path:
        return []
    # A screen that is bound to an entity has that entity in its id.
    screens = [n for n in screens_at(graph, link) if path_values(n.id.partition("?")[0], path) is not None]
    routes = {node.route_path for node in screens}
    state_keys = {key for node in graph.nodes if node.route_path in routes for key in node.search}
    given = state_keys & dict(parse_qsl(query)).keys()
    screens = [node for node in screens if given <= node.search.keys() | node.query_params.keys()]
    return [node for node in screens if "/:" not in node.id] or screens


def _screen_names(graph: NavGraph) -> list[str]:
    return [name for node in graph.nodes for name in (node.id, node.route_path)]


def why_unreachable(graph: NavGraph, screens: Collection[str]) -> str:
    arrivals = [edge for edge in graph.edges if edge.target in screens and edge.source not in screens]
    if not arrivals:
        return "No transition leads there from another screen. Declare one, or start there with --from."
    if all(edge.needs_prior_visit for edge in arrivals):
        return "Every transition that leads there needs an earlier visit."
    sources = list(dict.fromkeys(edge.source for edge in arrivals if not edge.needs_prior_visit))
    others = f" and {len(sources) - 1} more" if len(sources) > 1 else ""
    return (
        f"It is entered from {sources[0]}{others}, to which no path leads either. Back opens no new screen."
    )
