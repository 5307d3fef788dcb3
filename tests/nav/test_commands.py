import json

import pytest

from taskkit.api import navigation
from taskkit.base.errors import TaskkitError
from tests.nav.samples import GARDEN, write

CARE = "/plant/:id?sheet=care&tab=water"


@pytest.fixture(autouse=True)
def garden(tmp_path):
    return write(tmp_path / "apps_nav/garden/navigation.declaration.json", GARDEN)


def result(process):
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout)


def test_apps_lists_the_users_own(run_here):
    [app] = [app for app in result(run_here("apps", "--format", "json")) if app["id"] == "garden"]
    assert app["declaration"] == "apps_nav/garden/navigation.declaration.json"


def test_graph_takes_an_id_or_a_path(run_here, garden):
    graph = result(run_here("graph", "Garden", "--format", "json"))
    assert graph == result(run_here("graph", garden, "--format", "json"))
    assert [edge["id"] for edge in graph["edges"] if edge["dangling"]] == ["pond.open"]


def test_graph_text_marks_faults_and_keeps_labels_as_text(run_here, garden):
    write(garden, json.dumps(GARDEN).replace("seeds.open", "[red]\\u001b[2J\\nseeds"))
    text = run_here("graph", "garden").stdout
    assert "[red]\\u001b[2J seeds" in text
    assert "/shed  (unreachable)" in text
    assert "-> /pond#missing-route (missing)" in text


@pytest.mark.parametrize(
    ("target", "start", "node", "length"),
    [
        ("/", None, "/", 0),
        (CARE, None, CARE, 3),
        ("/plant/:id?tab=water&sheet=care", None, CARE, 3),
        ("/plant/:id", None, "/plant/:id", 2),
        ("plant.water.toggle", "/seeds", CARE, 2),
        ("shed.lock.toggle", "/shed", "/shed", 0),
    ],
)
def test_path_targets(tmp_path, target, start, node, length):
    way = navigation.path("garden", target, start=start, workspace=tmp_path)
    assert (way.node.id, way.length, len(way.steps)) == (node, length, length)


def test_path_json_and_text(run_here):
    way = result(run_here("path", "garden", "plant.water.toggle", "--format", "json"))
    assert [step["id"] for step in way["steps"]] == ["beds.open", "plant.open", "care.open"]
    assert (way["length"], way["count"], way["action"]) == (3, 2, "plant.water.toggle")
    assert "3 steps, one of 2 equally short paths" in run_here("path", "garden", "plant.water.toggle").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["graph", "gardn"], "Nearest: garden"),
        (["graph", "absent.ts"], "no such file"),
        (["path", "garden", "plant.watr.toggle"], "Nearest: plant.water.toggle"),
        (["path", "garden", "/", "--from", "/bed"], "Nearest: /beds"),
        (["path", "garden", "/shed"], "cannot be reached"),
        (["export-nav", "garden", "gardn", "--out", "out"], "Nearest: garden"),
        (["apps", "-C", "absent"], "does not exist"),
    ],
)
def test_bad_input_exits_2_and_writes_nothing(run_here, tmp_path, arguments, message):
    process = run_here(*arguments)
    assert (process.returncode, process.stdout) == (2, "")
    assert message in process.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["apps_nav"]


@pytest.mark.parametrize(("limit", "listed"), [(0, 0), (1, 1), (2, 2), (10**30, 2)])
def test_the_count_is_exact_whatever_the_limit(run_here, limit, listed):
    [row] = result(run_here("enumerate-paths", "garden", "--limit", limit, "--format", "json"))
    assert (row["app"], row["node"], row["action"], row["length"]) == (
        "garden",
        CARE,
        "plant.water.toggle",
        3,
    )
    assert (row["count"], len(row["paths"]), row["truncated"]) == (2, listed, listed < 2)


def test_the_text_form_flags_a_cut(run_here):
    text = run_here("enumerate-paths", "garden", "--limit", 1).stdout
    assert "via beds.open > plant.open > care.open\n  ... 1 not listed" in text


def test_a_broken_app_does_not_stop_the_others(run_here, tmp_path):
    write(tmp_path / "apps_nav/broken/navigation.declaration.ts", "export default make();")
    assert run_here("graph", "garden").returncode == 0
    process = run_here("enumerate-paths", "--format", "json")
    assert process.returncode == 2
    assert "navigation.declaration.ts:1: a call" in process.stderr
    assert "garden" in {row["app"] for row in json.loads(process.stdout)}


def test_export_checks_every_file_before_it_writes_one(run_here, tmp_path):
    pond = write(tmp_path / "pond.json", {**GARDEN, "app": "pond"})
    mine = write(tmp_path / "out/pond.json", "my notes")
    assert "--force" in run_here("export-nav", "garden", pond, "--out", "out").stderr
    assert [path.read_text() for path in mine.parent.iterdir()] == ["my notes"]
    assert run_here("export-nav", "garden", pond, "--out", "out", "--force").returncode == 0
    assert json.loads((tmp_path / "out/garden.json").read_bytes()) == {"version": 1, **GARDEN}
    assert run_here("export-nav", "garden", pond, "--out", "out").returncode == 0


@pytest.mark.parametrize(("app", "message"), [("../up", "cannot name a file"), ("Garden", "two of the apps")])
def test_export_refuses_an_id_that_would_write_over_something_else(tmp_path, app, message):
    other = write(tmp_path / "other.json", {**GARDEN, "app": app})
    with pytest.raises(TaskkitError, match=message):
        navigation.export_nav("garden", other, out=tmp_path / "out", workspace=tmp_path)
    assert not (tmp_path / "out").exists()


def test_chinese_on_a_terminal_that_has_none(run, tmp_path):
    (tmp_path / "app.json").write_text('{"routes": [{"path": "/", "description": "主页"}]}', encoding="utf-8")
    result = run("graph", "app.json", env={"PYTHONIOENCODING": "latin-1"})
    assert result.returncode == 0
    assert "\\u4e3b" in result.stdout
