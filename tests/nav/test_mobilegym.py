"""Agreement with what MobileGym's own analyzer made of its apps."""

import json

import pytest

from taskkit.nav.analyzer_format import graph_to_json
from taskkit.nav.graph import build_graph
from taskkit.nav.load import load_declaration
from taskkit.nav.paths import ShortestPaths
from taskkit.nav.trajectories import to_every_action
from taskkit.workspace.apps import checkout_apps


def by_stem(folder):
    files = {path.stem: json.loads(path.read_bytes()) for path in folder.glob("*.json")}
    assert files
    return files


@pytest.fixture(scope="module")
def expected(shared):
    return json.loads((shared / "navigation-expected.json").read_bytes())


@pytest.fixture(scope="module")
def graphs(shared):
    return {path.stem: build_graph(load_declaration(path)) for path in (shared / "declarations").iterdir()}


@pytest.fixture(scope="module")
def declarations(checkout):
    return {app.id: app.declaration() for app in checkout_apps(checkout).values() if app.declaration_path}


def assert_analyzers_graph(graph, theirs):
    ours = graph_to_json(graph, theirs["appDir"])
    for edge in ours["edges"]:
        del edge["dangling"], edge["missing"]
    assert {key: ours[key] for key in theirs} == theirs


def test_graphs_from_json(shared, graphs):
    for app, theirs in by_stem(shared / "graphs").items():
        assert_analyzers_graph(graphs[app], theirs)


def test_graphs_from_typescript(shared, declarations):
    for app, theirs in by_stem(shared / "graphs").items():
        assert_analyzers_graph(build_graph(declarations[app]), theirs)


def test_typescript_gives_the_data_that_running_it_does(shared, declarations):
    for app, theirs in by_stem(shared / "declarations").items():
        assert declarations[app].to_json() == {"version": 1, "app": app, **theirs}


def test_distances_counts_and_dangling_edges(expected, graphs):
    for app, facts in expected["apps"].items():
        if "distances" not in facts:
            continue
        graph = graphs[app]
        revisiting, first_visit = ShortestPaths(graph, prior_visits=True), ShortestPaths(graph)
        reached = [node.id for node in graph.nodes if revisiting.count(node.id)]
        assert graph.entry == facts["entryNode"]
        assert {node: revisiting.distance(node) for node in reached} == facts["distances"]
        assert {node: revisiting.count(node) for node in reached} == facts["shortestPathCounts"]
        first_distances = facts["distances"] | facts["firstVisitOverrides"]
        assert {node: first_visit.distance(node) for node in reached} == first_distances
        assert [
            {"id": edge.id, "source": edge.source, "target": edge.target, "missing": list(edge.missing)}
            for edge in graph.edges
            if edge.dangling
        ] == facts["danglingEdges"]
        assert len(list(to_every_action(graph, 0))) == facts["actionTasks"]["independent"]["tasks"]


def test_totals_over_the_whole_checkout(expected, declarations):
    # The analyzer cannot load calculator2, so its totals of graphs leave that app out.
    graphs = [build_graph(declaration) for app, declaration in declarations.items() if app != "calculator2"]
    edges = [edge for graph in graphs for edge in graph.edges]
    totals = {
        "declarations": len(declarations),
        "nodes": sum(len(graph.nodes) for graph in graphs),
        "edges": len(edges),
        "danglingEdges": sum(edge.dangling for edge in edges),
        "priorVisitEdges": sum(edge.needs_prior_visit for edge in edges),
        "tasks": sum(len(list(to_every_action(graph, 0))) for graph in graphs),
    }
    assert totals == {key: expected["totals"][key] for key in totals}


def test_wechat(graphs):
    graph = graphs["wechat"]
    rows = list(to_every_action(graph, None))
    assert (len(graph.nodes), len(graph.edges), len(rows)) == (119, 186, 121)
    assert sum(row.count for row in rows) == sum(len(row.paths) for row in rows) == 149
