import json

import pytest

from taskkit.api.reports import report
from taskkit.nav.health import examine
from tests.nav.samples import graph_of, move, route, write
from tests.reports.workspaces import write_app, write_tasks

ORCHARD = {
    "routes": [
        route("/", {}, {"tab": "trees"}, entryPoint="home"),
        route("/gate", entryPoint="deepLink"),
        route("/ladder", {}, {"rung": "top"}),
        *map(route, ["/lane", "/press", "/cellar", "/barrel", "/hive", "/comb", "/tree", "/again"]),
    ],
    "transitions": [
        move("trees", {"path": "/", "search": {}}, "/", search={"tab": "trees"}),
        move("lane", "/gate", "/lane"),
        move("cellar", "/press", "/cellar"),
        move("barrel", "/cellar", "/barrel"),
        move("comb", "/hive", "/comb"),
        move("hive", "/comb", "/hive"),
        move("ladder", "/", "/ladder"),
        move("climb", "/ladder", "/ladder", search={"rung": "tpo"}),
        move("tree", "/", "/tre"),
        move("again", "/", "/again", availability="requires_prior_visit"),
    ],
}


@pytest.mark.parametrize(
    ("screen", "reason", "related"),
    [
        ("/press", "nothing-leads-there", ()),
        ("/barrel", "unreachable-source", ("/press",)),
        ("/comb", "unreachable-source", ("/hive",)),
        ("/gate", "deep-link", ("/gate",)),
        ("/lane", "deep-link", ("/gate",)),
        ("/ladder?rung=top", "dangling-edge", ("climb",)),
        ("/tree", "dangling-edge", ("tree",)),
        ("/again", "earlier-visit", ("again",)),
    ],
)
def test_each_unreachable_screen_has_its_reason(screen, reason, related):
    found = {entry.id: entry for entry in examine(graph_of(**ORCHARD)).unreachable}[screen]
    assert (found.reason, found.related) == (reason, related)


def test_a_screen_that_only_the_runtime_reaches(tmp_path):
    routes = [route("/", {"tab": "a"}, entryPoint="home"), route("/hut")]
    file = write(tmp_path / "a.json", {"routes": routes, "transitions": [move("hut", "/", "/hut")]})
    (found,) = report(file, workspace=tmp_path)[0].health.unreachable
    assert (found.id, found.reason, found.related) == ("/hut", "runtime-rules", ("hut",))
    assert not report(file, workspace=tmp_path, rules="runtime")[0].health.unreachable


def test_dead_ends_and_depths():
    health = examine(graph_of(**ORCHARD))
    assert health.dead_ends == ("/?tab=trees", "/ladder")
    assert [health.depths[screen] for screen in ("/", "/ladder", "/press")] == [0, 1, None]
    with_tab = examine(graph_of(ORCHARD["routes"], [*ORCHARD["transitions"], move("home", "*", "/")]))
    assert with_tab.dead_ends == ()


def test_the_command_reports_coverage_and_exits_with_zero(run_here, tmp_path, garden):
    write_app(tmp_path, garden)
    write_tasks(tmp_path, Water=["beds.open", "plant.{what}.toggle"], Anything=["{step}"])
    done = run_here("report", "garden", "--format", "json")
    (result,) = json.loads(done.stdout)
    assert done.returncode == 0
    assert [action["id"] for action in result["uncovered_actions"]] == ["shed.lock.toggle"]
    assert [action["task"] for action in result["covered_actions"]] == ["yard.Water"]
    assert [edge["id"] for edge in result["dangling"]] == ["pond.open"]


def test_a_broken_app_does_not_stop_the_others(run_here, tmp_path, garden):
    write_app(tmp_path, garden)
    write_app(tmp_path, "{", name="weeds")
    done = run_here("report")
    assert done.returncode == 2
    assert "weeds" in done.stderr
    assert "Only by a deep link" in done.stdout
    assert "Total" in done.stdout


def test_the_totals_of_mobilegym(checkout):
    # MobileGym's analyzer, which gave these totals, cannot load Calculator2.
    healths = [each.health for each in report(workspace=checkout) if each.app != "calculator2"]
    assert sum(len(health.unreachable) for health in healths) == 39
    assert sum(len(health.dangling) for health in healths) == 55


def test_data_explains_a_screen_and_shows_in_the_graph(run_here, tmp_path, garden):
    beds, seeds, plant = garden["transitions"][:3]
    seeds["ui"] = {"condition": {"op": "eq", "ref": "spring", "equals": True}}
    beds["ui"] = {"condition": {"op": "eq", "ref": "weather.dry", "equals": True}}
    plant["dataSource"] = {"ref": "plants", "paramMapping": {"id": "id"}}
    del garden["transitions"][-1]  # it dangles
    file = write(tmp_path / "garden.json", garden)
    data = write(tmp_path / "data.json", {"spring": False, "plants": [{"id": "fern"}, {"id": "ivy"}]})
    found = {entry.id: entry for entry in report(file, data=data, workspace=tmp_path)[0].health.unreachable}
    assert (found["/seeds"].reason, found["/seeds"].related) == ("data", ("seeds.open",))
    text = run_here("graph", file, "--data", data, "--data-limit", 1).stdout
    assert "(id = fern)" in text
    assert "(unknown: " in text
    assert "the first 1 of 2 items" in text
