"""The least set of screens and edges that the data gives. It does not depend on the order of the work."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import networkx as nx

from taskkit.base.errors import TaskkitError
from taskkit.nav.conditions import Evaluator
from taskkit.nav.data.declared_edges import Move, instance_id, path_parameters
from taskkit.nav.data.items import Item, Items, mapping_of, ref_parameters
from taskkit.nav.declaration import Condition
from taskkit.nav.model import ANYWHERE, NavGraph, Node

MAX_SCREENS = 50_000
MAX_EDGES = 200_000

_INHERITED = Item({})


@dataclass(frozen=True, slots=True)
class Instance:
    """A declared screen with values for some or all of its parameters."""

    id: str
    screen: Node
    bound: dict[str, str]
    doubts: list[Condition]


@dataclass(frozen=True, slots=True)
class Link:
    """A move between two instances. `doubts` are its conditions that the data does not decide."""

    move: Move
    source: Instance
    target: Instance
    item: Item
    doubts: list[Condition]


class Expansion:
    """`instances` by id and the `links` between them. `hidden` names the screens that a condition hid."""

    def __init__(self, graph: NavGraph, moves: list[Move], evaluator: Evaluator, items: Items) -> None:
        self.instances: dict[str, Instance] = {}
        self.links: list[Link] = []
        self.hidden: set[str] = set()
        self._graph, self._evaluator, self._items = graph, evaluator, items
        self._pending = [Instance(ANYWHERE, Node(ANYWHERE), {}, [])]
        self._leaving: dict[str, list[Move]] = defaultdict(list)
        self._entering: dict[str, list[Move]] = defaultdict(list)
        for move in moves:
            self._leaving[move.source.id].append(move)
            self._entering[move.target.route_path].append(move)
        self._paired = {move: partners for move in moves if (partners := self._partners(move)) is not None}
        self._strays = self._find_strays(moves)
        self._seed()
        while self._pending:
            self._expand(self._pending.pop())

    def _seed(self) -> None:
        for screen in self._graph.nodes:
            if screen.id == self._graph.entry or not path_parameters(screen.route_path):
                self._instance(screen, {})
        # The items of a paired move are instances of its source too.
        bound_routes = set()
        for move in self._paired:
            for item in self._items.first(move.data_source or {}, {}):
                if item.values and self._instance(move.source, item.values):
                    bound_routes.add(move.source.route_path)
        for route in self._unentered_routes() - bound_routes:
            for screen in self._strays[route]:
                self._instance(screen, {})

    def _expand(self, source: Instance) -> None:
        for stray in self._strays.get(source.screen.route_path, ()):
            self._instance(stray, source.bound)
        for move in self._leaving[source.screen.id]:
            for item in self._offered(move, source.bound):
                values = source.bound | item.values
                doubts = self._doubts(move.conditions, values)
                if doubts is not None and (target := self._instance(move.target, values)):
                    self.links.append(Link(move, source, target, item, doubts))
                    self._check_size(len(self.links), MAX_EDGES, "edges", move.edge.id)

    def _offered(self, move: Move, bound: dict[str, str]) -> list[Item]:
        if move.data_source is None:
            return [_INHERITED]
        if move not in self._paired:
            return self._items.first(move.data_source, bound)
        key = _key(move.source, bound)
        if None in key:
            return [Item({}, undecided=f"the parameters of {move.source.route_path} are unbound")]
        partners = self._paired[move]
        return partners.get(key) or partners.get(_key(move.source, {}), [])

    def _instance(self, screen: Node, values: Mapping[str, str]) -> Instance | None:
        """The instance, which is added if it is new, or None if its condition is false."""
        bound = {name: values[name] for name in path_parameters(screen.route_path) if name in values}
        node_id = instance_id(screen, bound)
        if node_id != screen.id and node_id in self._graph:
            # A router prefers /plant/new to /plant/:id.
            screen, bound = self._graph.node(node_id), {}
        if known := self.instances.get(node_id):
            if known.screen is not screen:
                raise TaskkitError(
                    f"{' and '.join(sorted((known.screen.id, screen.id)))} both give the screen {node_id}",
                    remedy=f"Give the two routes of {self._graph.app} paths that differ.",
                )
            return known
        doubts = self._doubts([screen.condition] if screen.condition else [], bound)
        if doubts is None and node_id != self._graph.entry:
            self.hidden.add(screen.id)
            return None
        self.instances[node_id] = instance = Instance(node_id, screen, bound, doubts or [])
        self._pending.append(instance)
        self._check_size(len(self.instances), MAX_SCREENS, "screens", screen.id)
        return instance

    def _doubts(self, conditions: Iterable[Condition], bound: Mapping[str, str]) -> list[Condition] | None:
        """The conditions that are unknown, or None if one is false."""
        truths = [(condition, self._evaluator.holds(condition, bound)) for condition in conditions]
        if any(truth is False for _, truth in truths):
            return None
        return [condition for condition, truth in truths if truth is None]

    def _check_size(self, count: int, limit: int, what: str, place: str) -> None:
        if count > limit:
            raise TaskkitError(
                f"the data graph of {self._graph.app} passes the limit of {limit:,} {what} at {place}",
                remedy="Bind fewer items of each data source with --data-limit N.",
            )

    def _partners(self, move: Move) -> dict[tuple[str | None, ...], list[Item]] | None:
        """For a move that stays with its screen's entity, the items by entity. None for any other move.

        Its data source, such as the watered plants for /plant/:id?sheet=log, says for which entities it
        exists. A move to its own screen, or to entities of another kind, goes to every item.
        """
        source, names = move.data_source, set(path_parameters(move.source.route_path))
        if source is None or ref_parameters(source) or move.source is move.target:
            return None
        if not names or not names <= mapping_of(source).keys():
            return None
        partners: dict[tuple[str | None, ...], list[Item]] = {}
        for item in self._items.all(source, {}):
            partners.setdefault(_key(move.source, item.values), []).append(item)
        if move.source.route_path == move.target.route_path or _key(move.source, {}) in partners:
            return partners
        own = set(self._entities(move.source))
        return None if own and own.isdisjoint(partners) else partners

    def _entities(self, screen: Node) -> Iterator[tuple[str | None, ...]]:
        """The entities with which a screen's route is opened from lists."""
        for move in self._entering[screen.route_path]:
            if move.data_source and not ref_parameters(move.data_source):
                keys = (_key(screen, item.values) for item in self._items.all(move.data_source, {}))
                yield from (key for key in keys if None not in key)

    def _find_strays(self, moves: list[Move]) -> dict[str, list[Node]]:
        """By route, the screens with parameters that no walk reaches, whatever the data."""
        declared: nx.DiGraph[str] = nx.DiGraph((move.source.id, move.target.id) for move in moves)
        starts = [screen.id for screen in self._graph.nodes if not path_parameters(screen.route_path)]
        declared.add_edges_from((ANYWHERE, start) for start in (self._graph.entry, *starts))
        reached = nx.descendants(declared, ANYWHERE)
        strays: dict[str, list[Node]] = {}
        for screen in self._graph.nodes:
            if screen.id not in reached:
                strays.setdefault(screen.route_path, []).append(screen)
        return strays

    def _unentered_routes(self) -> set[str]:
        """The routes that nothing leads to, except for routes that they lead to themselves."""
        routes: nx.DiGraph[str] = nx.DiGraph()
        routes.add_nodes_from(self._strays)
        routes.add_edges_from(
            (move.source.route_path, route) for route, moves in self._entering.items() for move in moves
        )
        strays = {screen.id for screens in self._strays.values() for screen in screens}
        entered = {screen.route_path for screen in self._graph.nodes if screen.id not in strays}
        routes.remove_nodes_from(set(routes) - (self._strays.keys() - entered))
        groups = nx.condensation(routes)
        return {
            route
            for group in groups
            if not groups.in_degree(group)
            for route in groups.nodes[group]["members"]
        }


def _key(screen: Node, values: Mapping[str, str]) -> tuple[str | None, ...]:
    return tuple(map(values.get, path_parameters(screen.route_path)))
