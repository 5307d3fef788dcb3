import json
import shutil
from pathlib import Path

import pytest

import taskkit
from taskkit.base.resources import bundled


class Interrupted(Exception):
    pass


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("园 garden")
    shutil.copytree(Path(__file__).with_name("apps_nav"), folder / "apps_nav")
    return folder


def entries(workspace):
    return {file: file.stat().st_mtime_ns for file in workspace.glob(".taskkit/crawl/*/entries/*.json")}


@pytest.fixture(scope="module")
def before_interruption(workspace):
    def interrupt(text):
        if text.startswith("edge"):
            raise Interrupted

    with pytest.raises(Interrupted):
        taskkit.crawl_app("garden", workspace=workspace, progress=interrupt)
    return entries(workspace)


@pytest.fixture(scope="module")
def crawl(workspace, before_interruption):
    damaged = max(before_interruption)
    damaged.write_text("{")
    del before_interruption[damaged]
    return taskkit.crawl_app("garden", workspace=workspace)


def edge(crawl, edge_id):
    return next(edge for edge in crawl.edges if edge.id == edge_id)


@pytest.mark.parametrize(
    ("edge_id", "note"),
    [
        ("plant.open", None),
        ("bloom.open", None),
        ("shed.open", "with hasShed set to True"),
        ("tools.open", 'after system.tap(text="More")'),
        ("pond.open", 'no control has its tag, but system.tap(text="Pond") leads there'),
    ],
)
def test_edges_that_work(crawl, edge_id, note):
    assert (edge(crawl, edge_id).status, edge(crawl, edge_id).note) == ("worked", note)


def test_another_entity_is_tried(crawl):
    assert [step.params for step in edge(crawl, "bloom.open").way.steps] == [{"id": "p2"}]


@pytest.mark.parametrize(
    ("edge_id", "status", "cause"),
    [
        ("maze.open", "no-such-control", "no control on / has the tag maze.open"),
        ("cellar.open", "covered", "is covered by"),
        ("gate.open", "led-elsewhere", "leads to /pond, not to /gate"),
        ("sled.open", "condition-unmet", "notes"),
        ("ghost.open", "source-not-reached", "is no declared screen"),
    ],
)
def test_each_failure_has_its_cause(crawl, edge_id, status, cause):
    assert edge(crawl, edge_id).status == status
    assert cause in edge(crawl, edge_id).cause


def test_actions(crawl):
    actions = {action.id: action for action in crawl.actions}
    lamp, save = actions["shed.lamp.toggle"], actions["diary.note.submit"]
    assert [(c.path, c.before, c.after) for c in lamp.changes] == [("apps.garden.lampOn", False, True)]
    assert lamp.persists
    assert [step.id for step in save.steps] == ["system.type", "diary.note.submit"]
    assert [change.path for change in save.changes] == ["apps.garden.notes[id=n1]"]
    assert actions["diary.page.burn"].status == "no-such-control"


def test_a_crashing_page_costs_one_entry(crawl):
    assert [action.id for action in crawl.actions if action.status == "crashed"] == ["diary.page.crash"]


def test_a_value_is_shown_only_if_changing_it_changes_the_page(crawl):
    plant = next(screen for screen in crawl.screens if screen.id == "/plant/:id")
    assert [(value.path, value.label) for value in plant.shows] == [
        ("plants[id=p1].name", None),
        ("plants[id=p1].height", "Height"),
    ]


def test_each_screen_has_a_screenshot(crawl, workspace):
    assert all((workspace / screen.screenshot).read_bytes()[:4] == b"\x89PNG" for screen in crawl.screens)


def test_the_planner_uses_a_confirmed_move(crawl, workspace):
    assert [(move.source, move.target) for move in crawl.undeclared] == [("/plant/:id", "/tools")]
    way = taskkit.path("garden", "/tools", start="/plant/:id", crawled=True, workspace=workspace)
    assert [(step.id, step.params) for step in way.steps] == [("system.tap", {"text": "Short cut"})]


def test_it_resumes_and_then_needs_no_browser_work(crawl, workspace, before_interruption, run_here):
    finished = entries(workspace)
    assert before_interruption
    assert before_interruption.items() < finished.items()
    result = run_here("crawl", "garden", "--format", "json", cwd=workspace)
    assert (result.returncode, result.stderr) == (1, "")
    assert json.loads(result.stdout) == crawl.model_dump(mode="json")
    assert entries(workspace) == finished


def test_the_text_form(crawl, workspace, run_here):
    output = run_here("crawl", "garden", cwd=workspace).stdout
    for part in ("6 of 11 edges worked", "led-elsewhere: its control leads to /pond", "apps.garden.lampOn"):
        assert part in output


def test_a_draft_never_replaces_a_file_unasked(crawl, workspace, run_here):
    assert run_here("crawl", "garden", "--emit-declaration", cwd=workspace).returncode == 1
    assert "/tools" in taskkit.graph(workspace / "garden.declaration.json")
    again = run_here("crawl", "garden", "--emit-declaration", cwd=workspace)
    assert again.returncode == 2
    assert "--force" in again.stderr


@pytest.mark.slow
def test_new_task_uses_the_record(crawl, workspace):
    tried = []
    actions = ["shed.lamp.toggle", "diary.page.burn"]
    result = taskkit.new_task("garden", actions=actions, seeds=1, workspace=workspace, progress=tried.append)
    assert (result.tasks[0].verdict, result.tasks[0].spec["start"]) == ("proven", {"hasShed": True})
    assert "has the tag diary.page.burn" in result.skipped[0].reason
    assert not any("burn" in text for text in tried)


def test_a_changed_app_is_crawled_anew(crawl, workspace, tmp_path, monkeypatch):
    monkeypatch.setenv("TASKKIT_CACHE_DIR", str(workspace / ".taskkit"))
    shutil.copytree(workspace / "apps_nav", tmp_path / "apps_nav")
    assert taskkit.graph("garden", crawled=True, workspace=tmp_path).edges
    with (tmp_path / "apps_nav/garden/screens.js").open("a") as file:
        file.write("// edited\n")
    with pytest.raises(taskkit.TaskkitError, match="Run `taskkit crawl garden` first"):
        taskkit.graph("garden", crawled=True, workspace=tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("app", ["clock", "wechat", "shop"])
def test_on_the_bundled_apps_everything_works(app, run_here):
    result = run_here("crawl", app, "--format", "json")
    crawl = json.loads(result.stdout)
    assert [entry["id"] for entry in crawl["edges"] + crawl["actions"] if entry["status"] != "worked"] == []
    assert len(crawl["edges"]) == len(taskkit.graph(app).edges)
    assert result.returncode == 0


@pytest.mark.slow
def test_a_broken_edge_of_a_bundled_app_is_reported(tmp_path):
    folder = shutil.copytree(bundled("apps_nav") / "clock", tmp_path / "apps_nav" / "clock")
    source = (folder / "screens.js").read_text(encoding="utf-8")
    assert 'page.go("newAlarm.open")' in source
    (folder / "screens.js").write_text(source.replace('page.go("newAlarm.open")', "{}"), encoding="utf-8")
    crawl = taskkit.crawl_app("clock", workspace=tmp_path)
    assert [(e.id, e.status) for e in crawl.edges if e.status != "worked"] == [
        ("newAlarm.open", "no-such-control")
    ]
