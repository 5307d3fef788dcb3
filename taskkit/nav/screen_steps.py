"""The steps that a walk can take on each screen, and their JSON."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from taskkit.nav.declaration import Action
from taskkit.nav.model import Binding, Edge, NavGraph, Node

BACK = "system.back"


class Moves(dict[str, list[Edge]]):
    """By screen, the edges that lead from it to a screen, those that leave every screen included."""

    def __init__(self, graph: NavGraph, *, prior_visits: bool) -> None:
        super().__init__()
        self._graph = graph
        self._prior_visits = prior_visits

    def __missing__(self, screen: str) -> list[Edge]:
        self[screen] = [
            edge
            for edge in self._graph.edges_from(screen)
            if not edge.dangling and (self._prior_visits or not edge.needs_prior_visit)
        ]
        return self[screen]

    def distances_to(self, goals: Collection[str], start: str) -> dict[str, int]:
        """The steps to the nearest goal, for each screen on a way from `start` to one."""
        sources: dict[str, list[str]] = {start: []}
        screens = [start]
        for here in screens:
            for edge in self[here]:
                if edge.target not in sources:
                    screens.append(edge.target)
                sources.setdefault(edge.target, []).append(here)
        screens = [goal for goal in goals if goal in sources]
        distances = dict.fromkeys(screens, 0)
        for here in screens:
            for source in sources[here]:
                if source not in distances:
                    distances[source] = distances[here] + 1
                    screens.append(source)
        return distances


def replaces(edge: Edge) -> bool:
    """Whether the edge takes its screen off the Back stack. Any other mode pushes, as in a running app."""
    return edge.mode == "replace"


def back_step(source: str, target: str) -> Edge:
    return Edge(source, target, BACK, label="Back", gesture="back", mode="back")


def action_step(node: Node, action: Action) -> Edge:
    binding = {
        name: Binding("inherited", value)
        for name, value in node.bound_params.items()
        if name in action.params_schema
    }
    return Edge(
        node.id, node.id, action.id, action.label, mode="action", params=action.params_schema, binding=binding
    )


def step_to_json(edge: Edge) -> dict[str, Any]:
    keys = ("id", "source", "target", "label", "gesture", "params", "mode")
    step = {key: getattr(edge, key) for key in keys}
    if bound := {name: how.value for name, how in edge.binding.items() if how.value is not None}:
        step["boundParams"] = bound
    if edge.undecided:
        step["undecided"] = edge.undecided
    return step
