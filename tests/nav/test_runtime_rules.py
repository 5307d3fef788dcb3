import pytest

from taskkit.base.errors import TaskkitError
from taskkit.nav.declaration import Declaration
from taskkit.nav.graph import build_graph
from tests.nav.samples import move, route

ROUTES = [
    route("/", {}, {"tab": "new"}, {"tab": "old"}, {"tab": "old", "menu": "open"}),
    route(
        "/list",
        {"kind": "herb", "sort": "up"},
        {"kind": "herb", "sort": "down"},
        {"kind": "tree", "sort": "up"},
    ),
    route("/find", queryParams={"q": "string"}),
]
NEW, OLD, MENU = "/?tab=new", "/?tab=old", "/?tab=old&menu=open"
FIND = "/find?q=:q"


def ends(transition, rules="runtime", routes=ROUTES):
    graph = build_graph(Declaration.model_validate({"routes": routes, "transitions": [transition]}), rules)
    return [(edge.source, edge.target) for edge in graph.edges]


def at(**search):
    return {"path": "/", "search": search}


@pytest.mark.parametrize(
    ("origin", "sources"),
    [
        ("/", ["/", NEW, OLD, MENU]),
        (["/", at(tab="new")], ["/", NEW, OLD, MENU]),
        (at(tab="old"), [OLD, MENU]),
        (at(tab="*", menu=None), [NEW, OLD]),
        ("/#1", [NEW]),  # a state's id
        ({"path": "/find", "search": {"q": "*"}}, [FIND]),
        ("*", ["*"]),
        ("/nowhere", ["/nowhere#missing-route"]),
    ],
)
def test_a_transition_leaves_every_state_that_satisfies_its_from(origin, sources):
    assert ends(move("go", origin, "/find")) == [(source, FIND) for source in sources]


def test_a_fan_out_keeps_fixed_values():
    sort = move("sort", "/find", "/list", search={"kind": "herb"}, searchParams={"sort": "string"})
    assert [target for _, target in ends(sort)] == ["/list?kind=herb&sort=up", "/list?kind=herb&sort=down"]
    assert len(ends(sort, "analyzer")) == 3


@pytest.mark.parametrize(
    ("fields", "targets"),
    [
        ({}, [NEW]),
        ({"search": {"tab": "old"}}, [OLD]),
        ({"search": {"tab": None}}, ["/"]),
        ({"search": {"tab": "old"}, "searchParams": {"tab": "string"}}, [NEW, OLD]),
    ],
)
def test_search_params_beat_search_which_beats_preserved_keys(fields, targets):
    transition = move("go", at(tab="new"), "/", preserveParams=["tab"], **fields)
    assert ends(transition) == [(NEW, target) for target in targets]


def test_states_that_differ_only_in_key_order_are_one_screen():
    routes = [route("/", {"a": "1", "b": "2"}, {"b": "2", "a": "1"}), route("/next")]
    assert ends(move("go", "/", "/next"), routes=routes) == [("/?a=1&b=2", "/next")]


def test_unknown_rules_are_refused():
    with pytest.raises(TaskkitError, match="Nearest: runtime"):
        ends(move("go", "/", "/"), "runtim")


def test_a_path_may_name_its_parameters_otherwise_than_its_route():
    routes = [route("/"), route("/bed/:bedId"), route("/bed/:bedId/row/:rowId")]
    transition = move("go", "/bed/:id", "/bed/:id/row/:row")
    assert ends(transition, routes=routes) == [("/bed/:bedId", "/bed/:bedId/row/:rowId")]
    assert all(end.endswith("#missing-route") for end in ends(transition, "analyzer", routes)[0])
