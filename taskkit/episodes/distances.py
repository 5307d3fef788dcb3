"""How many steps lie between two places of the phone."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from taskkit.episodes.messages import Frame
from taskkit.nav.model import NavGraph
from taskkit.nav.routes import path_values
from taskkit.nav.screen_steps import Moves, replaces

GraphOf = Callable[[str], NavGraph | None]


@dataclass(frozen=True)
class Place:
    app: str
    screen: str
    items: dict[str, str] = field(default_factory=dict, hash=False)
    """The values of the route's parameters."""

    def is_about_another_item(self, other: Place) -> bool:
        return any(other.items.get(name, value) != value for name, value in self.items.items())


def place_of(frame: Frame, graph_of: GraphOf) -> Place:
    app = frame.route.get("app", "")
    graph = graph_of(app) if app else None
    if graph is None or frame.screen not in graph:
        return Place(app, frame.screen)
    path = frame.route["path"].partition("?")[0]
    return Place(app, frame.screen, path_values(graph.node(frame.screen).route_path, path) or {})


class Distances:
    """By the declared edges, the moves of a known walk, Back, and opening an app."""

    def __init__(self, graph_of: GraphOf, walk: Iterable[Place]) -> None:
        self._neighbours: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        self._entries: dict[str, str] = {}
        self._about_items: set[tuple[str, str]] = set()
        self._reached: dict[tuple[str, str], dict[str, int]] = {}
        places = list(walk)
        for place in places:
            if place.app not in self._entries:
                graph = graph_of(place.app) if place.app else None
                self._entries[place.app] = graph.entry if graph else place.screen
                if graph:
                    self._add_graph(place.app, graph)
        visited = set()
        for here, there in pairwise(places):
            visited.add((here.app, here.screen))
            if here.app == there.app:
                # Back does not undo a return, such as from a dialog to the list.
                is_new = (there.app, there.screen) not in visited
                self._link(here.app, here.screen, there.screen, returns=is_new)

    def between(self, here: Place, target: Place) -> int:
        """`target` is in an app of the walk."""
        entry = self._entries[target.app]
        from_entry = self._from(target.app, entry).get(target.screen, 1)
        if here.app != target.app:
            return 1 + from_entry
        reached = self._from(here.app, here.screen)
        if here.is_about_another_item(target):
            lists = (screen for screen in reached if (here.app, screen) not in self._about_items)
            onward = ((reached[screen], self._from(here.app, screen).get(target.screen)) for screen in lists)
            return min((out + back for out, back in onward if back is not None), default=1 + from_entry)
        # Of a screen that nothing is known of, Back is the best guess.
        return reached.get(target.screen, 1 + from_entry)

    def _add_graph(self, app: str, graph: NavGraph) -> None:
        moves = Moves(graph, prior_visits=False)
        depths = {graph.entry: 0}
        screens = [graph.entry]
        for screen in screens:
            for edge in moves[screen]:
                if edge.target not in depths:
                    depths[edge.target] = depths[screen] + 1
                    screens.append(edge.target)
        for node in graph.nodes:
            if ":" in node.route_path:
                self._about_items.add((app, node.id))
            for edge in moves[node.id]:
                # Back leads to where one came from, which is most likely nearer the entry.
                goes_deeper = depths.get(edge.target, 0) > depths.get(node.id, len(depths))
                self._link(app, node.id, edge.target, returns=goes_deeper and not replaces(edge))

    def _link(self, app: str, source: str, target: str, *, returns: bool) -> None:
        self._neighbours[app, source].add(target)
        if returns:
            self._neighbours[app, target].add(source)

    def _from(self, app: str, start: str) -> dict[str, int]:
        if (app, start) not in self._reached:
            reached, screens = {start: 0}, [start]
            for here in screens:
                fresh = self._neighbours[app, here] - reached.keys()
                reached |= dict.fromkeys(fresh, reached[here] + 1)
                screens += fresh
            self._reached[app, start] = reached
        return self._reached[app, start]
