"""The navigation graph, whatever it was learnt from."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from taskkit.base.errors import unknown_name
from taskkit.nav.declaration import Action, Condition, Parameters, ScrollContainer, Search

ANYWHERE = "*"


@dataclass(frozen=True)
class Node:
    """A screen: one state of a route. A `missing` one is only named by an edge.

    In data mode, a screen whose route has parameters is an instance of the declared screen `template`.
    `undecided` says why the data cannot tell whether it exists.
    """

    id: str
    route_path: str = ""
    search: dict[str, str] = field(default_factory=dict, hash=False)
    description: str = ""
    params: Parameters = field(default_factory=dict, hash=False)
    query_params: Parameters = field(default_factory=dict, hash=False)
    actions: list[Action] = field(default_factory=list, hash=False)
    state_id: str = ""
    component: str = ""
    entry_kind: str = "none"
    scroll_containers: list[ScrollContainer] = field(default_factory=list, hash=False)
    condition: Condition | None = field(default=None, hash=False)
    missing: bool = False
    template: str | None = None
    bound_params: dict[str, str] = field(default_factory=dict, hash=False)
    unbound_params: tuple[str, ...] = ()
    expanded_from: str | None = None
    label: str | None = None
    data: dict[str, Any] | None = field(default=None, hash=False)
    undecided: str | None = None


@dataclass(frozen=True)
class Binding:
    """Where an edge takes the value of a path parameter from."""

    source: Literal["dataSource", "inherited", "unbound"]
    value: str | None = None


@dataclass(frozen=True)
class Edge:
    """One way to take the transition `id`. `missing` names the ends that are no screen."""

    source: str
    target: str
    id: str
    label: str = ""
    gesture: str = "tap"
    mode: str = "push"
    params: Parameters = field(default_factory=dict, hash=False)
    search: Search = field(default_factory=dict, hash=False)
    search_params: Parameters = field(default_factory=dict, hash=False)
    preserve_params: tuple[str, ...] = ()
    placement: str = "content"
    icon: str = ""
    condition: Condition | None = field(default=None, hash=False)
    when: Condition | None = field(default=None, hash=False)
    availability: str | None = None
    availability_note: str | None = None
    from_constraint: dict[str, Any] | None = field(default=None, hash=False)
    expanded_from: str | None = None
    missing: tuple[str, ...] = ()
    binding: dict[str, Binding] = field(default_factory=dict, hash=False)
    data_source: dict[str, Any] | None = field(default=None, hash=False)
    undecided: str | None = None

    @property
    def dangling(self) -> bool:
        return bool(self.missing)

    @property
    def needs_prior_visit(self) -> bool:
        return self.availability == "requires_prior_visit"


@dataclass(frozen=True)
class DataReport:
    """How a graph was bound to data.

    `cut` has the full length of each ref that `limit` shortened, and `omitted` the reason for each declared
    screen that is gone. `warnings` are for the user.
    """

    source: str
    limit: int | None = None
    cut: dict[str, int] = field(default_factory=dict, hash=False)
    omitted: dict[str, str] = field(default_factory=dict, hash=False)
    warnings: tuple[str, ...] = ()


class NavGraph:
    """An app's screens and the edges between them, in the order given.

    `graph` holds the same for networkx, with the attributes `node` and `missing` on nodes, and `edge`, `id`
    and `dangling` on edges. There every end of an edge is a node, so `*` and missing screens are too.
    """

    def __init__(
        self,
        app: str,
        entry: str,
        nodes: Iterable[Node],
        edges: Iterable[Edge],
        *,
        transition_count: int | None = None,
        data: DataReport | None = None,
    ) -> None:
        import networkx as nx  # slow to load, and many processes build no graph

        self.app = app
        self.entry = entry
        self.data = data
        self._screens = {node.id: node for node in nodes}
        self.nodes = tuple(self._screens.values())
        self.edges = tuple(map(self._marked, edges))
        # A source may know of transitions that give no edge.
        self.transition_count = transition_count or len({edge.id for edge in self.edges})
        self.graph: nx.MultiDiGraph[str] = nx.MultiDiGraph(app=app, entry=entry)
        for node in self.nodes:
            self.graph.add_node(node.id, node=node, missing=False)
        for position, edge in enumerate(self.edges):
            for end in (edge.source, edge.target):
                if end not in self.graph:
                    self.graph.add_node(end, node=Node(end, missing=True), missing=True)
            self.graph.add_edge(
                edge.source, edge.target, key=position, edge=edge, id=edge.id, dangling=edge.dangling
            )

    def __contains__(self, node_id: object) -> bool:
        return node_id in self._screens

    def node(self, node_id: str) -> Node:
        if node_id not in self.graph:
            raise unknown_name("screen", node_id, self._screens)
        node: Node = self.graph.nodes[node_id]["node"]
        return node

    def edges_from(self, node_id: str, *, anywhere: bool = True) -> list[Edge]:
        """The edges that leave a screen; with `anywhere`, also those that leave every screen."""
        sources = {node_id, ANYWHERE} if anywhere else {node_id}
        positions = (
            position
            for source in sources
            if source in self.graph
            for parallel in self.graph[source].values()
            for position in parallel
        )
        return [self.edges[position] for position in sorted(map(int, positions))]

    def actions(self) -> list[tuple[Node, Action]]:
        """Every action with its screen. An action offered on several screens is listed for each."""
        return [(node, action) for node in self.nodes for action in node.actions]

    def _marked(self, edge: Edge) -> Edge:
        missing = []
        if edge.source != ANYWHERE and edge.source not in self:
            missing.append("source")
        if edge.target not in self:
            missing.append("target")
        return edge if edge.missing == tuple(missing) else replace(edge, missing=tuple(missing))
