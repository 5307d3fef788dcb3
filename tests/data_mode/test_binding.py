import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskkit.base.errors import TaskkitError
from taskkit.nav.analyzer_format import graph_to_json
from taskkit.nav.data import expansion
from tests.data_mode.garden import OPEN, bind, ends, ids, move, source

THIRSTY = {"op": "eq", "ref": "plants[id={id}].thirsty", "equals": True}
UNDECIDED = {"op": "notEmpty", "ref": "weeds"}
WITH_SHEET = {"path": "/plant/:id", "uiStates": [{"search": {}}, {"search": {"sheet": "care"}}]}


def test_json_has_the_fields_of_data_mode():
    result = graph_to_json(bind(["/plant/:id", "/shed"], [OPEN]))
    fern, edge = result["nodes"][1], result["edges"][0]
    assert (fern["id"], fern["routePath"], fern["boundParams"]) == (
        "/plant/fern",
        "/plant/:id",
        {"id": "fern"},
    )
    assert (fern["label"], fern["data"]["thirsty"], fern["expandedFrom"]) == ("Fern", True, "dataSource")
    assert (edge["binding"], edge["dataSourceRef"]) == (
        {"id": {"source": "dataSource", "value": "fern"}},
        "plants",
    )
    assert (result["mode"], result["truncated"]) == ("data", False)
    assert result["reachability"]["unreachableNodeIds"] == ["/shed"]
    assert result["reachability"]["reachableEdgeCount"] == 2


def test_substitution_is_structural():
    notes = move("note", "/plant/:id", "/plant/:id/:id2", source("plants[id={id}].notes", {"id2": "id"}))
    graph = bind(["/plant/:id", "/plant/:id/:id2"], [notes, OPEN])
    assert ends(graph, "note") == [("/plant/fern", "/plant/fern/1"), ("/plant/fern", "/plant/fern/2")]


def test_values_cannot_pass_for_syntax_and_a_literal_route_wins():
    data = {"plants": [{"id": name} for name in ("a/b?c", ":id", "蕨", "new")]}
    graph = bind(["/plant/:id", "/plant/new"], [OPEN], data)
    assert ids(graph) == ["/", "/plant/%3Aid", "/plant/a%2Fb%3Fc", "/plant/蕨", "/plant/new"]
    assert graph.node("/plant/new").bound_params == {}


def test_keys_values_and_filters():
    graph = bind(
        ["/plant/:id", "/bed/:id"],
        [
            move("bed", "*", "/bed/:id", source("beds", {"id": "$key"})),
            move("best", "/", "/plant/:id", source("owner.favourite", {"id": "$value"})),
            move("dry", "/", "/plant/:id", source("plants", filterFn="plant => !plant.thirsty")),
        ],
    )
    assert ends(graph, "bed") == [("*", "/bed/north"), ("*", "/bed/south")]
    assert ends(graph, "best") + ends(graph, "dry") == [("/", "/plant/fern"), ("/", "/plant/moss")]


def test_an_item_whose_filter_fails_is_kept_and_marked():
    code = "plant => plant.notes[0].id === 1"
    graph = bind(["/plant/:id"], [move("open", "/", "/plant/:id", source("plants", filterFn=code))])
    assert [(edge.target, bool(edge.undecided)) for edge in graph.edges] == [
        ("/plant/fern", False),
        ("/plant/moss", True),
    ]
    assert "TypeError" in graph.data.warnings[0]


def test_a_list_says_for_which_entities_a_move_exists():
    care = move("care", "/plant/:id", "/plant/:id", source("plants[thirsty=true]"), search={"sheet": "care"})
    similar = move("similar", "/plant/:id", "/plant/:id", source("plants[thirsty=true]"))
    graph = bind([WITH_SHEET], [OPEN, care, similar])
    assert ends(graph, "care") == [("/plant/fern", "/plant/fern?sheet=care")]
    assert ends(graph, "similar") == [("/plant/fern", "/plant/fern"), ("/plant/moss", "/plant/fern")]


@pytest.mark.parametrize("name", ["id", "bed"])
def test_a_list_of_another_kind_is_offered_on_every_instance(name):
    beds = move("bed", "/", f"/bed/:{name}", source("beds", {name: "$key"}))
    graph = bind(["/plant/:id", f"/bed/:{name}"], [beds, {**OPEN, "from": f"/bed/:{name}"}])
    assert ids(graph) == ["/", "/plant/fern", "/plant/moss", "/bed/north", "/bed/south"]
    assert len(ends(graph, "open")) == 4


def test_an_undeclared_state_is_not_invented():
    graph = bind(["/plant/:id"], [OPEN, move("tool", "/plant/:id", "/plant/:id", search={"tool": "spade"})])
    assert ids(graph) == ["/", "/plant/fern", "/plant/moss"]
    assert "dangling" in graph.data.warnings[0]


@pytest.mark.parametrize("data_source", [None, source("weeds"), source("plants", {"id": "code"})])
def test_a_route_without_data_stays_unbound(data_source):
    moves = [move("open", "/", "/plant/:id", data_source), move("shed", "/plant/:id", "/shed")]
    result = graph_to_json(bind(["/plant/:id", "/shed"], moves))
    assert result["nodes"][1]["unboundParams"] == ["id"]
    assert result["edges"][0]["binding"]["id"]["source"] == "unbound"
    assert ("conditionStatus" in result["edges"][0]) == bool(data_source)
    assert result["reachability"]["unreachableNodeIds"] == []


def test_screens_that_nothing_leads_to_do_not_vanish():
    graph = bind([WITH_SHEET, "/gift/:code"], [OPEN])
    assert ids(graph)[3:] == ["/plant/fern?sheet=care", "/plant/moss?sheet=care", "/gift/:code"]


def test_an_empty_list_gives_no_screen_and_says_so():
    graph = bind(["/plant/:id"], [OPEN], {"plants": []})
    assert (ids(graph), list(graph.data.omitted)) == (["/"], ["/plant/:id"])


def test_false_removes_and_unknown_marks():
    actions = [{"id": "water", "condition": THIRSTY}, {"id": "weed", "condition": UNDECIDED}]
    states = [{"actions": actions}, {"search": {"sheet": "care"}, "stateCondition": THIRSTY}]
    graph = bind(
        [{"path": "/plant/:id", "uiStates": states}, "/shed"],
        [
            OPEN,
            move("care", "/plant/:id", "/plant/:id", search={"sheet": "care"}),
            move("can", "/plant/:id", "/shed", ui={"condition": THIRSTY}),
            move("hoe", "/", "/shed", ui={"condition": UNDECIDED}),
        ],
    )
    assert ends(graph, "care") == [("/plant/fern", "/plant/fern?sheet=care")]
    assert ends(graph, "can") == [("/plant/fern", "/shed")]
    result = graph_to_json(graph)
    [weed] = result["nodes"][2]["actions"]
    assert weed["conditionStatus"] == result["edges"][-1]["conditionStatus"]
    assert weed["conditionStatus"]["status"] == "unevaluable"


def test_the_first_case_that_holds_is_taken():
    cases = [{"to": "/tap", "when": THIRSTY}, {"to": "/shed", "when": {"op": "always"}}]
    graph = bind(["/plant/:id", "/tap", "/shed"], [OPEN, move("go", "/plant/:id", None, cases=cases)])
    assert ends(graph, "go") == [("/plant/fern", "/tap"), ("/plant/moss", "/shed")]


def test_all_items_are_bound_unless_limited(monkeypatch):
    data = {"plants": [{"id": number} for number in range(30)]}
    assert len(bind(["/plant/:id"], [OPEN], data).edges) == 30
    monkeypatch.setattr(expansion, "MAX_SCREENS", 20)
    with pytest.raises(TaskkitError, match=r"limit of 20 screens(.|\n)*--data-limit"):
        bind(["/plant/:id"], [OPEN], data)
    result = graph_to_json(bind(["/plant/:id"], [OPEN], data, limit=3))
    assert (len(result["edges"]), result["truncated"], result["truncatedRefs"]) == (3, True, {"plants": 30})


NAMES = "abcd"
ROUTES = ["/", "/r0/:p0", "/r1/:p1", "/r2/:p2", "/r3/:p0"]
names = st.lists(st.sampled_from(NAMES), max_size=3)
moves = st.tuples(
    st.sampled_from(ROUTES), st.sampled_from(ROUTES[1:]), st.sampled_from(["next", "none"]), st.booleans()
)


def declared(number, start, to, kind, guarded):
    ref = "roots" if start == "/" else f"things[id={{{start[-2:]}}}].next"
    data_source = source(ref, {to[-2:]: "$value"}) if kind == "next" else None
    condition = {"op": "memberOf", "ref": "allowed", "param": to[-2:]} if guarded else None
    return move(f"t{number}", start, to, data_source, ui={"condition": condition})


def brute_force(chosen, roots, following, allowed):
    """Try every pair of screens against every transition, until nothing is new. None is unbound."""
    reached, edges = {("/", None)}, set()
    screens = [(route, value) for route in ROUTES for value in (None, *NAMES)]

    def name(route, value):
        return route if value is None else route[:-3] + value

    for _ in screens:
        for number, (start, to, kind, guarded) in enumerate(chosen):
            for route, value in [screen for screen in reached if screen[0] == start]:
                inherited = value if start[-2:] == to[-2:] else None
                known = roots if start == "/" else following.get(value)
                for target in (None, *NAMES):
                    offered = target in known if kind == "next" and known is not None else target == inherited
                    if offered and (not guarded or target is None or target in allowed):
                        reached.add((to, target))
                        edges.add((name(route, value), name(to, target), f"t{number}"))
    return {name(*screen) for screen in reached}, edges


@given(
    st.lists(moves, max_size=9), names, st.fixed_dictionaries(dict.fromkeys(NAMES, names)), names, st.data()
)
def test_any_order_gives_the_brute_force_expansion(chosen, roots, following, allowed, draws):
    data = {
        "roots": roots,
        "allowed": allowed,
        "things": [{"id": k, "next": v} for k, v in following.items()],
    }
    transitions = [declared(number, *one) for number, one in enumerate(chosen)]
    graph = bind(ROUTES[1:], transitions, data)
    shuffled = bind(ROUTES[1:], draws.draw(st.permutations(transitions)), data)
    assert shuffled.nodes == graph.nodes
    assert sorted(map(repr, shuffled.edges)) == sorted(map(repr, graph.edges))
    reachable = set(ids(graph)) - set(graph_to_json(graph)["reachability"]["unreachableNodeIds"])
    edges = {(edge.source, edge.target, edge.id) for edge in graph.edges if edge.source in reachable}
    assert (reachable, edges) == brute_force(chosen, roots, following, allowed)
