import networkx as nx
import pytest

from taskkit.base.errors import TaskkitError
from tests.nav.samples import GARDEN, graph_of, move, route, triples

TABS = route("/", {"tab": "a"}, {"tab": "b"}, {"tab": "b", "menu": "on"}, entryPoint="home")


def targets(*routes, **transition):
    return [edge.target for edge in graph_of([TABS, *routes], [{"id": "go", **transition}]).edges]


def test_node_ids_keep_declared_keys_in_order_and_sort_query_parameters():
    graph = graph_of([route("/s", {"z": "1", "gone": None, "a": "2"}, queryParams={"q": "", "p": ""})], [])
    assert [node.id for node in graph.nodes] == ["/s?z=1&a=2&p=:p&q=:q"]


def test_the_entry_is_the_first_state_of_the_home_route():
    assert graph_of([route("/"), route("/b", {"t": "1"}, {}, entryPoint="both")], []).entry == "/b?t=1"


def test_states_with_one_id_share_their_actions():
    graph = graph_of([route("/", actions=["a", "b"]), route("/", actions=["b", "c"])], [])
    assert [action.id for _, action in graph.actions()] == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("origin", "sources"),
    [
        ("*", ["*"]),
        ("/", ["/"]),
        ("/nowhere", ["/nowhere#missing-route"]),
        ({"path": "/", "search": {"menu": "on", "tab": "b"}}, ["/?tab=b&menu=on"]),
        ({"path": "/", "search": {"tab": "*"}}, ["/?tab=a", "/?tab=b", "/?tab=b&menu=on"]),
        ({"path": "/", "search": {"tab": "*", "menu": None}}, ["/?tab=a", "/?tab=b"]),
        ({"path": "/", "search": {"menu": "*", "tab": None}}, ["/?menu=*&!tab"]),
    ],
)
def test_sources(origin, sources):
    graph = graph_of([TABS, route("/x")], [move("go", origin, "/x")])
    assert [edge.source for edge in graph.edges] == sources


def test_a_free_key_fans_out_to_the_states_with_exactly_those_keys():
    graph = graph_of([TABS], [move("tab", "*", "/", searchParams={"tab": "string"})])
    assert [(edge.target, edge.search) for edge in graph.edges] == [
        ("/?tab=a", {"tab": "a"}),
        ("/?tab=b", {"tab": "b"}),
    ]


def test_preserved_keys_come_from_the_source():
    origin = {"path": "/", "search": {"tab": "b"}}
    assert targets(**move("go", origin, "/", search={"menu": "on"}, preserveParams=["tab"])) == [
        "/?tab=b&menu=on"
    ]


def test_cases_replace_the_target_and_inherit_the_search():
    cases = [{"to": "/", "when": {"op": "exists"}}, {"to": "/x", "search": {}, "when": {"op": "always"}}]
    assert targets(route("/x"), **move("go", "*", "/y", search={"tab": "a"}, cases=cases)) == [
        "/?tab=a",
        "/x",
    ]


@pytest.mark.parametrize(
    ("path", "fields", "kept"),
    [
        ("/x", {}, False),
        ("/x/:id", {}, True),
        ("/x/:id", {"mode": "replace"}, False),
        ("/x", {"cases": [{"to": "/x", "search": {"menu": None}}]}, True),
    ],
)
def test_self_loops(path, fields, kept):
    assert targets(route(path), **move("go", path, path, **fields)) == [path] * kept


def test_equal_edges_collapse_and_parallel_ones_stay():
    graph = graph_of([route("/"), route("/x")], [move("a", ["/", "/"], "/x"), move("b", "/", "/x")])
    assert triples(graph) == [("/", "/x", "a"), ("/", "/x", "b")]


def test_networkx_holds_the_same_edges_with_dangling_ones_marked():
    graph = graph_of(GARDEN["routes"], GARDEN["transitions"])
    assert isinstance(graph.graph, nx.MultiDiGraph)
    assert sorted(graph.graph.edges(data="id")) == sorted(triples(graph))
    assert [(edge.id, edge.missing) for edge in graph.edges if edge.dangling] == [("pond.open", ("target",))]
    assert graph.node("/pond#missing-route").missing
    assert "/pond#missing-route" not in graph


def test_too_many_edges_are_refused(monkeypatch):
    monkeypatch.setattr("taskkit.nav.graph.MAX_EDGES", 1)
    with pytest.raises(TaskkitError, match="limit of 1 edges at 'tab'"):
        graph_of([TABS], [move("tab", "*", "/", searchParams={"tab": "string"})])
