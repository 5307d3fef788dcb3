import re

import pytest

from taskkit.appmodel.crawl.draft_declaration import draft_declaration
from taskkit.base.resources import bundled
from taskkit.nav.declaration import Declaration
from taskkit.nav.graph import build_graph
from taskkit.phone.server import Site, serve
from taskkit.workspace.apps import folder_apps
from taskkit.workspace.bundled_site import bundled_site


@pytest.fixture(scope="module")
def journal(tmp_path_factory):
    return tmp_path_factory.mktemp("journal")


@pytest.fixture(scope="module")
def pantry(explorer, pantry_url, journal):
    return explorer.explore(pantry_url, "pantry", journal)


def action(crawl, action_id):
    [found] = [action for action in crawl.actions if action.id == action_id]
    return found


def written(steps):
    return [str(step.to_step()) for step in steps]


def creation(crawl, collection):
    """The first action that adds a record which holds the typed text."""
    return next(
        action
        for action in crawl.actions
        for change in action.changes
        if change.path.startswith(f"{collection}[")
        and change.before is None
        and "Probe 1" in str(change.after)
    )


def test_screens_are_told_by_route_pattern_and_by_controls(pantry):
    assert {screen.id for screen in pantry.screens} == {
        "/",
        "/jars/:id",
        "/?look=newJar",
        "/?look=jarMenu",
        "/memo",
        "/options",
    }


def test_a_form_is_filled_and_submitted_as_one_action(pantry):
    created = creation(pantry, "apps.pantry.jars")
    assert (created.id, created.behavior, created.label) == ("newJar.jars.create", "submit", "Keep")
    assert written(created.steps) == ['system.type(field="Name", value="Probe 1")', 'system.tap(text="Keep")']
    assert list(created.way.steps[0].params) == ["icon"]


def test_saving_on_leaving_long_presses_and_switches_are_found(pantry):
    assert action(pantry, "memo.memo.set").steps[-1].id == "system.back"
    assert action(pantry, "jarMenu.jars.delete").way.steps[0].params["gesture"] == "longPress"
    assert action(pantry, "options.metric.toggle").behavior == "toggle"
    assert len(pantry.actions) == 4


def test_a_bare_tag_names_its_move_and_other_ids_are_made(pantry):
    moves = {(edge.source, edge.target): edge.id for edge in pantry.edges}
    assert moves["/", "/options"] == "nav.options"
    assert moves["/", "/jars/:id"] == "home.jarsItem.open"
    assert not any(source == "/options" for source, _ in moves)
    assert all(re.fullmatch(r"[a-zA-Z0-9]+(\.[a-zA-Z0-9]+){2,}", found.id) for found in pantry.actions)


def test_everything_recorded_replays(explorer, pantry_url, pantry):
    assert all(trial.replay.ok for trial in explorer.replay(pantry_url, "pantry", pantry.edges))
    for found, trial in zip(
        pantry.actions, explorer.replay(pantry_url, "pantry", pantry.actions), strict=True
    ):
        assert [(c.path, c.after) for c in trial.changes] == [(c.path, c.after) for c in found.changes]


def test_only_two_like_rows_are_tried(pantry, journal):
    routes = {
        match
        for file in journal.rglob("*.json")
        for match in re.findall(r'"/jars/\w+"', file.read_text("utf-8"))
    }
    assert routes == {'"/jars/barley"', '"/jars/cumin"'}
    assert pantry.budget.untried == 0


def test_a_second_run_repeats_no_browser_work(explorer, pantry_url, pantry, journal):
    assert explorer.explore(pantry_url, "pantry", journal) == pantry
    assert explorer.walks == 0


def test_a_larger_budget_goes_on_from_a_smaller_one(explorer, pantry_url, pantry, tmp_path):
    progress = []
    short = explorer.explore(pantry_url, "pantry", tmp_path, budget=3, report=progress.append)
    assert (short.budget.limit, short.budget.spent, len(progress)) == (3, 3, 3)
    assert short.budget.untried > 0
    first_entries = {file: file.stat().st_mtime_ns for file in tmp_path.rglob("*.json")}
    longer = explorer.explore(pantry_url, "pantry", tmp_path, budget=6)
    assert len(short.edges) < len(longer.edges)
    assert longer.edges == pantry.edges[: len(longer.edges)]
    assert first_entries == {file: file.stat().st_mtime_ns for file in first_entries}


def test_a_crashing_control_costs_one_entry(explorer, pantry_url, tmp_path):
    crawl = explorer.explore(f"{pantry_url}?faulty", "pantry", tmp_path, budget=3)
    [crashed] = [found for found in crawl.actions if found.status == "crashed"]
    assert (crashed.label, explorer.recoveries) == ("Shake", 2)  # one crash may be the browser's
    assert "the shelf gave way" in crashed.cause
    assert "/jars/:id" in {screen.id for screen in crawl.screens}


def test_declared_screens_keep_their_ids(explorer, pantry_url, pantry, journal):
    routes = [{"path": "/", "queryParams": {"q": "string"}}, {"path": "/jars/:jar", "description": "One jar"}]
    graph = build_graph(Declaration.model_validate({"routes": routes}))
    crawl = explorer.explore(pantry_url, "pantry", journal, graph=graph)
    descriptions = {screen.id: screen.description for screen in crawl.screens}
    assert (crawl.entry, descriptions["/jars/:jar"]) == ("/?q=:q", "One jar")
    assert {node.id for node in build_graph(draft_declaration(crawl)).nodes} == set(descriptions)


def test_the_draft_has_what_was_found(pantry):
    graph = build_graph(draft_declaration(pantry))
    assert {node.id for node in graph.nodes} == {screen.id for screen in pantry.screens}
    assert {(e.source, e.id, e.target) for e in graph.edges} == {
        (e.source, e.id, e.target) for e in pantry.edges
    }
    assert {(node.id, a.id) for node, a in graph.actions()} == {(a.node, a.id) for a in pantry.actions}


@pytest.mark.slow
def test_the_bundled_clock_gives_up_its_alarm_form_without_its_declaration(explorer, tmp_path):
    with serve(bundled_site(folder_apps(bundled("apps_nav")))) as url:
        crawl = explorer.explore(url, "clock", tmp_path, budget=40)
    assert creation(crawl, "apps.clock.alarms").id == "newAlarm.form.submit"
    assert "/alarm/:id" in {screen.id for screen in crawl.screens}


@pytest.mark.parametrize(("app", "collection", "budget"), [("clock", "alarms", 40), ("notes", "notes", 20)])
def test_mobilegym_shows_how_to_create_a_record(checkout, explorer, tmp_path, app, collection, budget):
    with serve(Site({"/": checkout / "dist"})) as url:
        created = creation(explorer.explore(url, app, tmp_path, budget=budget), f"apps.{app}.{collection}")
        [trial] = explorer.replay(url, app, [created])
    assert len(trial.after["apps"][app][collection]) == len(trial.before["apps"][app][collection]) + 1
