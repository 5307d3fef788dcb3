"""`new-app --from`, as far as lint and the graph can tell."""

import json
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import taskkit
from taskkit.api.scaffold import new_app
from taskkit.base.errors import TaskkitError
from taskkit.nav.graph import build_graph
from taskkit.nav.load import load_declaration
from taskkit.workspace.layout import find_layout

# Only its author knows how such a screen is meant to be reached.
LEFT_ALONE = {"unreachable-screen"}


def findings(root, app):
    return {finding.name for finding in taskkit.lint_paths(root / app.folder, workspace=root).findings}


def edges(graph):
    return {(edge.source, edge.id, edge.target) for edge in graph.edges if not edge.dangling}


def test_slips_are_mended_and_reported(either, library):
    app = new_app("library", declaration=library, workspace=either)
    assert findings(either, app) == set()
    changes = "\n".join(app.changes)
    assert "added the route /book/:bookId/note/:noteId" in changes
    assert "there is no mode 'modal'" in changes
    assert edges(build_graph(load_declaration(library))) <= edges(find_layout(either).graph("library"))


def test_an_app_of_one_workspace_gives_the_same_graph_in_the_other(tmp_path, bare_checkout):
    new_app("my_shop", declaration="shop", workspace=tmp_path)
    there = new_app("shop", declaration=tmp_path / "apps_nav" / "my_shop", workspace=bare_checkout)
    back = new_app(
        "again", declaration=bare_checkout / there.folder / "navigation.declaration.ts", workspace=tmp_path
    )
    assert (back.changes, findings(bare_checkout, there)) == ([], set())
    assert edges(find_layout(tmp_path).graph("again")) == edges(find_layout(tmp_path).graph("shop"))


def test_only_a_checkout_renames_the_ids_that_its_checker_refuses(tmp_path, bare_checkout):
    actions = [{"id": "clear_all"}, {"id": "size.large", "behavior": "select"}]
    source = tmp_path / "keys.json"
    source.write_text(
        json.dumps({"routes": [{"path": "/", "uiStates": [{"id": "main", "actions": actions}]}]})
    )
    for root, ids in (
        (tmp_path, ["clear_all", "size.large"]),
        (bare_checkout, ["home.action.clearAll", "size.select.large"]),
    ):
        new_app("keys", declaration=source, workspace=root)
        assert [action.id for _, action in find_layout(root).graph("keys").actions()] == ids
    assert taskkit.lint_paths(workspace=bare_checkout, profile="mobilegym").findings == []


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ({"path": "/find?q=1"}, "no screen can be made"),
        ({"path": "about"}, "no screen can be made"),
        ({"path": "/"}, "two routes have the path"),
        ({"path": "/:id", "entryPoint": "home"}, "cannot open on"),
    ],
)
def test_what_cannot_run_is_refused_at_its_line(tmp_path, second, message):
    source = tmp_path / "bad.json"
    source.write_text(f'{{"routes": [\n{{"path": "/"}},\n{json.dumps(second)}\n]}}')
    with pytest.raises(TaskkitError, match=message) as refusal:
        new_app("bad", declaration=source, workspace=tmp_path)
    assert (refusal.value.line, list(tmp_path.iterdir())) == (3, [source])


paths = st.sampled_from(["/", "/a", "/a/:id", "/a/:id/b/:noteId", "/花园", "/files/*"])
searches = st.dictionaries(st.sampled_from(["tab", "menu"]), st.sampled_from(["x", "y", None]), max_size=2)
ids = st.sampled_from(
    ["a.item.toggle", "a.new.input", "a.form.submit", "a.select.x", "a.delete", "go", "1.name"]
)
actions = st.fixed_dictionaries(
    {"id": ids},
    optional={
        "behavior": st.sampled_from(["toggle", "input", "submit", "select", "press"]),
        "scope": st.just("item"),
        "label": st.text(max_size=4),
    },
)
states = st.fixed_dictionaries({"search": searches, "actions": st.lists(actions, max_size=4)})
routes = st.fixed_dictionaries({"path": paths, "uiStates": st.lists(states, max_size=3)})
targets = {
    "to": paths,
    "search": searches,
    "searchParams": st.sampled_from([{"tab": "string"}, {"q": "number"}]),
}
transitions = st.fixed_dictionaries(
    {"id": ids, "from": st.just("*") | paths | st.fixed_dictionaries({"path": paths, "search": searches})},
    optional={
        **targets,
        "mode": st.just("replace"),
        "cases": st.lists(st.fixed_dictionaries({}, optional=targets), max_size=2),
        "ui": st.fixed_dictionaries(
            {"placement": st.sampled_from(["tabbar", "topbar"]), "icon": st.just("add")}
        ),
    },
)


@settings(max_examples=10, suppress_health_check=list(HealthCheck))
@given(st.lists(routes, max_size=3, unique_by=lambda route: route["path"]), st.lists(transitions, max_size=4))
def test_any_declaration_gets_a_control_for_each_id(either, others, moves):
    declared = others if any(route["path"] == "/" for route in others) else [{"path": "/"}, *others]
    source = either / "given.json"
    source.write_text(json.dumps({"routes": declared, "transitions": moves}), encoding="utf-8")
    app = new_app("odd", declaration=source, workspace=either)
    try:
        assert findings(either, app) <= {*LEFT_ALONE, "duplicate-state"}
    finally:
        shutil.rmtree(either / app.folder)


@pytest.mark.slow
def test_mobilegym_declarations_lose_nothing(either, shared):
    for source in sorted((shared / "declarations").glob("*.json")):
        app = new_app(f"my_{source.stem}", declaration=source, workspace=either)
        assert findings(either, app) <= LEFT_ALONE
        given = {edge.id for edge in build_graph(load_declaration(source)).edges}
        assert given <= {edge_id for _, edge_id, _ in edges(find_layout(either).graph(app.id))}
