"""Graphs and action tasks under the names, and in the shapes, that MobileGym's viewer and scripts read."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from taskkit.nav.model import NavGraph
from taskkit.nav.paths import Steps
from taskkit.nav.trajectories import Trajectories

Json = dict[str, Any]

_NODE_KEYS = (
    "routePath",
    "uiStateId",
    "component",
    "description",
    "entryPoint",
    "search",
    "queryParams",
    "params",
    "scrollContainers",
    "stateCondition",
)
_EDGE_KEYS = (
    "label",
    "type",
    "mode",
    "source",
    "target",
    "uiMeta",
    "uiCondition",
    "fromConstraint",
    "search",
    "searchParams",
    "params",
    "preserveParams",
    "binding",
    "expandedFrom",
    "dataSourceRef",
)
_ACTION_KEYS = ("id", "label", "description", "behavior", "scope", "paramsSchema")


def mobilegym_files(
    graph: NavGraph,
    graph_json: Json,
    rows: Iterable[Trajectories],
    prefix: Path,
    name_of: Callable[[Path], str],
) -> dict[Path, object]:
    """The content of each file. Their paths begin with `prefix`; `name_of` is how one refers to another."""
    bound = graph_json["mode"] == "data"
    graph_file = Path(f"{prefix}_data_graph.json" if bound else f"{prefix}_nav_graph.json")
    tasks_file = Path(f"{prefix}_action_tasks_data.json" if bound else f"{prefix}_action_tasks.json")
    writer = _TaskWriter(graph, graph_json, name_of(graph_file))
    ordered = sorted(rows, key=lambda row: (row.length, row.targets[0].name.casefold()))
    files: dict[Path, object] = {graph_file: graph_json, tasks_file: list(map(writer.task, ordered))}
    if not bound:
        files[Path(f"{prefix}_nav_graph_simplified.json")] = _by_route(graph_json)
    return files


class _TaskWriter:
    def __init__(self, graph: NavGraph, graph_json: Json, graph_file: str) -> None:
        self._graph_file = graph_file
        self._nodes = {node["id"]: node for node in graph_json["nodes"]}
        self._edges = dict(zip(map(id, graph.edges), graph_json["edges"], strict=True))

    def task(self, row: Trajectories) -> Json:
        """`count` and `truncated` are added, so that a cut shows."""
        declared = row.action.to_json() if row.action else {}
        action = {key: declared.get(key) for key in _ACTION_KEYS}
        outlines: list[Json] = [
            {
                "nodes": [row.start, *(edge.target for edge in path)],
                "transitions": [edge.id for edge in path],
                "length": len(path),
            }
            for path in row.paths
        ]
        return {
            "app": row.app,
            "graphFile": self._graph_file,
            "taskId": f"{row.app}:{action['id']}",
            "start": {"nodeId": row.start},
            "target": {
                "nodeId": row.node.id,
                "routePath": row.node.route_path,
                "uiStateId": row.node.state_id,
            },
            "trajectoryCount": len(outlines),
            "shortestLength": row.length,
            "trajectories": outlines,
            "trajectoriesDetailed": [
                {**outline, "steps": self._steps(outline["nodes"], path, action)}
                for outline, path in zip(outlines, row.paths, strict=True)
            ],
            "action": action,
            "count": row.count,
            "truncated": row.truncated,
        }

    def _steps(self, screens: list[str], path: Steps, action: Json) -> list[Json]:
        steps = [
            self._move(screen, self._edges[id(edge)]) for screen, edge in zip(screens, path, strict=False)
        ]
        # A declaration does not say which gesture an action takes, nor where the code binds it.
        trigger = {
            "dataAction": action["id"],
            "dataActionType": "tap",
            "paramsSchema": action["paramsSchema"],
        }
        at = self._screen(screens[-1])
        steps.append(
            {"kind": "action", "at": at, "ui": {"trigger": trigger}, "action": action, "codeUsages": []}
        )
        return [{"index": index, **step} for index, step in enumerate(steps)]

    def _move(self, screen: str, edge: Json) -> Json:
        trigger = {
            "dataTrigger": edge["id"],
            "dataTriggerType": edge["uiMeta"]["gesture"],
            "paramsSchema": edge["params"],
            "searchParamsSchema": edge["searchParams"],
        }
        return {
            "kind": "transition",
            "from": self._screen(screen),
            "edge": {"transitionId": edge["id"], **{key: edge.get(key) for key in _EDGE_KEYS}},
            "to": self._screen(edge["target"]),
            "ui": {"trigger": trigger, **edge["uiMeta"]},
        }

    def _screen(self, screen: str) -> Json:
        node = self._nodes[screen]
        details = {key: node.get(key) for key in _NODE_KEYS}
        return {"nodeId": screen, **details, "actionsCount": len(node["actions"])}


def _by_route(graph_json: Json) -> Json:
    """The graph with one node for each route, and one edge for each pair of different routes."""
    states: dict[str, list[Json]] = {}
    for node in graph_json["nodes"]:
        states.setdefault(node["routePath"], []).append(node)
    links: dict[tuple[str, str], dict[str, None]] = {}
    for edge in graph_json["edges"]:
        source, target = edge["source"].partition("?")[0], edge["target"].partition("?")[0]
        if source != target:
            links.setdefault((source, target), {})[edge["id"]] = None
    return {
        "version": 1,
        "app": graph_json["app"],
        "appDir": graph_json["appDir"],
        "mode": graph_json["mode"],
        "routeCount": len(states),
        "edgeCount": len(links),
        "nodes": [_route(path, nodes) for path, nodes in states.items()],
        "edges": [
            {
                "id": next(iter(ids)),
                "source": source,
                "target": target,
                "type": "navigation",
                "transitions": list(ids),
                "label": ", ".join(ids),
            }
            for (source, target), ids in links.items()
        ],
    }


def _route(path: str, states: list[Json]) -> Json:
    actions: dict[str, Json] = {}
    for state in states:
        for action in state["actions"]:
            actions.setdefault(action["id"], action)
    return {
        "id": path,
        **{key: states[0][key] for key in ("routePath", "component", "entry", "description")},
        "entryPoint": any(state["entryPoint"] for state in states),
        "stateCount": len(states),
        "states": [state["id"] for state in states],
        "actionCount": len(actions),
        "actionIds": list(actions),
        "actions": list(actions.values()),
    }
