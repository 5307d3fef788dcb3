"""A graph as JSON, in the shape that MobileGym's analyzer writes."""

from __future__ import annotations

from typing import Any

import networkx as nx

from taskkit.nav.model import ANYWHERE, DataReport, Edge, NavGraph, Node


def graph_to_json(graph: NavGraph, app_dir: str | None = None) -> dict[str, Any]:
    """The analyzer's keys, and besides them `version`, `entry`, and `dangling` and `missing` on edges."""
    return {
        "version": 1,
        "app": graph.app,
        "appDir": app_dir,
        "mode": "schema",
        "dataFile": None,
        "reachability": None,
        **(_data_mode(graph, graph.data) if graph.data else {}),
        "entry": graph.entry,
        "routeCount": len(graph.nodes),  # the analyzer counts nodes under this name
        "transitionCount": graph.transition_count,
        "nodes": [_node(node, graph.entry) for node in graph.nodes],
        "edges": [_edge(edge) for edge in graph.edges],
    }


def condition_status(undecided: str | None) -> dict[str, str] | None:
    return {"status": "unevaluable", "reason": undecided} if undecided else None


def _data_mode(graph: NavGraph, report: DataReport) -> dict[str, Any]:
    starts = {graph.entry, ANYWHERE} & graph.graph.nodes.keys()
    reached = starts.union(*(nx.descendants(graph.graph, start) for start in starts))
    unreachable = [node.id for node in graph.nodes if node.id not in reached]
    reachable_edges = sum(edge.source in reached for edge in graph.edges)
    return {
        "mode": "data",
        "dataFile": report.source,
        "reachability": {
            "entryNodes": [graph.entry],
            "reachableNodeCount": len(graph.nodes) - len(unreachable),
            "reachableEdgeCount": reachable_edges,
            "unreachableNodeCount": len(unreachable),
            "unreachableEdgeCount": len(graph.edges) - reachable_edges,
            "unreachableNodeIds": unreachable,
        },
        "dataLimit": report.limit,
        "truncated": bool(report.cut),
        "truncatedRefs": report.cut,
        "omittedNodes": report.omitted,
        "warnings": list(report.warnings),
    }


def _node(node: Node, entry: str) -> dict[str, Any]:
    return _without_nulls(
        id=node.id,
        routePath=node.route_path,
        uiStateId=node.state_id,
        component=node.component,
        entryPoint=node.id == entry,
        entry={
            "kind": node.entry_kind,
            "home": node.entry_kind in ("home", "both"),
            "deepLink": node.entry_kind in ("deepLink", "both"),
        },
        params=node.params,
        scrollContainers=[container.to_json() for container in node.scroll_containers],
        description=node.description,
        search=node.search,
        queryParams=node.query_params,
        actions=[action.to_json() for action in node.actions],
        stateCondition=node.condition,
        conditionStatus=condition_status(node.undecided),
        template=node.template,
        boundParams=node.bound_params or None,
        unbound=bool(node.unbound_params) or None,
        unboundParams=list(node.unbound_params) or None,
        expandedFrom=node.expanded_from,
        label=node.label,
        data=node.data,
    )


def _edge(edge: Edge) -> dict[str, Any]:
    same_route = edge.source.partition("?")[0] == edge.target.partition("?")[0]
    return _without_nulls(
        source=edge.source,
        sourceNodeId=None if edge.source == ANYWHERE else edge.source,
        target=edge.target,
        targetNodeId=edge.target,
        id=edge.id,
        label=edge.label,
        type="state" if same_route else "navigation",
        mode=edge.mode,
        search=edge.search,
        searchParams=edge.search_params,
        params=edge.params,
        availability=edge.availability,
        availabilityNote=edge.availability_note,
        when=edge.when,
        preserveParams=list(edge.preserve_params),
        fromConstraint=edge.from_constraint,
        expandedFrom=edge.expanded_from,
        uiCondition=edge.condition,
        conditionStatus=condition_status(edge.undecided),
        binding={name: {"source": how.source, "value": how.value} for name, how in edge.binding.items()}
        or None,
        dataSource=edge.data_source,
        dataSourceRef=(edge.data_source or {}).get("ref"),
        uiMeta={"placement": edge.placement, "icon": edge.icon, "gesture": edge.gesture},
        dangling=edge.dangling,
        missing=list(edge.missing),
    )


def _without_nulls(**fields: Any) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None}
