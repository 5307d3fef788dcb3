import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskkit.appmodel.crawl.draft_declaration import draft_declaration
from taskkit.appmodel.crawl.explore.data import AppData
from taskkit.appmodel.crawl.record import ActionResult, Crawl, EdgeResult, RecordedStep, ScreenResult
from taskkit.nav.graph import build_graph
from taskkit.nav.load import load_declaration

SCREENS = ["/", "/?look=menu", "/seeds/:id", "/seeds/:id?tab=care&look=x1f", "/find?q=:q", "/花园?页=二"]


def reached(*ids):
    return [ScreenResult(id=screen, status="reached") for screen in ids]


def edge(source, edge_id, target, status="worked", **more):
    return EdgeResult(source=source, id=edge_id, target=target, status=status, **more)


@given(
    st.sets(
        st.tuples(st.sampled_from(["*", *SCREENS]), st.sampled_from(["a.b", "c.d"]), st.sampled_from(SCREENS))
    ),
    st.sampled_from(SCREENS),
)
def test_any_graph_is_read_back_as_it_was(moves, entry):
    edges = [edge(*move) for move in sorted(moves)]
    graph = build_graph(
        draft_declaration(Crawl(app="garden", entry=entry, screens=reached(*SCREENS), edges=edges))
    )
    assert (graph.entry, {node.id for node in graph.nodes}) == (entry, set(SCREENS))
    assert {(found.source, found.id, found.target) for found in graph.edges} == moves


def test_a_file_holds_what_worked_and_what_to_tag(tmp_path):
    press = RecordedStep(id="system.tap", params={"text": "Fern", "gesture": "longPress"})
    name = RecordedStep(id="seed.name.input", params={"seedId": "s1", "value": "Moss"})
    crawl = Crawl(
        app="garden",
        entry="/",
        screens=[*reached("/", "/?look=menu", "/seeds/:id"), ScreenResult(id="/shed", status="not-reached")],
        edges=[
            edge("/", "seed.open", "/seeds/:id", steps=[RecordedStep(id="seed.open")]),
            edge("/", "shed.open", "/shed", "covered"),
        ],
        undeclared=[edge("/", "home.menu.open", "/?look=menu", steps=[press])],
        actions=[
            ActionResult(id=name.id, node="/seeds/:id", status="worked", behavior="input", steps=[name]),
            ActionResult(id="home.bed.use", node="/", status="crashed"),
        ],
    )
    file = tmp_path / "navigation.declaration.json"
    file.write_text(json.dumps(draft_declaration(crawl).to_json()), encoding="utf-8")
    declaration = load_declaration(file)
    tagged, untagged = declaration.transitions
    states = [state for route in declaration.routes for state in route.ui_states]
    assert [state.id for state in states] == ["home.base", "home.menu", "seedsItem.base"]
    assert "untaggedSteps" not in tagged.to_json()
    assert (untagged.ui.gesture, untagged.to_json()["untaggedSteps"]) == ("longPress", [press.model_dump()])
    [action] = [action for state in states for action in state.actions]
    assert (action.scope, action.params_schema) == ("item", {"seedId": "string", "value": "string"})


@pytest.mark.parametrize(
    ("route", "expected"),
    [
        ("/seeds/fern/notes/17", ("/seeds/:id/notes/:id2", {})),
        ("/seeds/new?tab=care&of=fern&q=Probe+1", ("/seeds/new", {"tab": "care"})),
        ("/fern/v2?edit=1", ("/fern/v2", {"edit": "1"})),
        ("", ("/", {})),
    ],
)
def test_routes_lose_their_items(route, expected):
    state = {"os": {}, "apps": {"garden": {"seeds": [{"id": "fern"}]}}}
    assert AppData(state, "garden").generalise(route) == expected
