import pytest

from taskkit.api.navigation import apps, enumerate_paths
from taskkit.nav.declaration import Declaration
from taskkit.nav.static_walk import AppMap, walk
from taskkit.nav.written_steps import WrittenStep, ids_matching
from taskkit.workspace.catalog import Catalog
from taskkit.workspace.layout import find_layout
from tests.nav.samples import GARDEN, move, route, write

POST = {
    "routes": [
        route("/", entryPoint="home"),
        route("/sent"),
        {"path": "/write", "uiStates": [{"actions": [{"id": "body.input", "behavior": "input"}]}]},
    ],
    "transitions": [move("tab.sent", ["/", "/sent"], "/sent", mode="replace"), move("write", "/", "/write")],
}
MAPS = {
    name: AppMap(Declaration.model_validate(app)) for name, app in {"garden": GARDEN, "post": POST}.items()
}


def walked(text, names):
    """`@name` opens an app."""
    steps = [
        WrittenStep("system.open", params=(("app", word[1:]),)) if word[0] == "@" else WrittenStep(word)
        for word in text.split()
    ]
    return walk(steps, names.split(), MAPS.get)


@pytest.mark.parametrize(
    ("names", "steps", "blocked"),
    [
        ("garden", "beds.open plant.open care.open plant.water.toggle", None),
        ("garden", "beds.open plant.open plant.water.toggle", 2),
        ("garden", "beds.open system.back seeds.open", None),
        ("garden", "beds.open seeds.open", 1),
        ("garden", "beds.open pond.open", 1),
        ("garden", "beds.open plant.{how} care.open", None),
        ("garden", "system.back beds.open", 1),
        ("post", "tab.sent tab.sent", None),
        ("post", "tab.sent system.back write", 2),
        ("post", "write body.input system.back body.input", None),
        ("post", "write system.back body.input", 2),
        ("garden post", "@garden beds.open @post write system.home @garden plant.open", None),
        ("garden post", "@garden write", 1),
        ("garden post", "write", None),
    ],
)
def test_where_a_walk_is_blocked(names, steps, blocked):
    result = walked(steps, names)
    assert (result.blocked and result.blocked.index) == blocked
    assert not result.doubts


def test_what_cannot_be_followed_is_a_doubt_and_later_steps_are_still_checked():
    result = walked("system.tap care.open plant.water.toggle shed.lock.toggle", "garden")
    assert [doubt.index for doubt in result.doubts] == [0]
    assert result.blocked.index == 3
    assert "no declaration" in walked("anything", "unknown").doubts[0].reason


def test_only_placeholders_are_patterns():
    assert ids_matching("row[1].{n}", ["row[1].a", "row1.a"]) == ["row[1].a"]
    assert ids_matching("a*{{b}}", ["a*{b}", "ax{b}"]) == ["a*{b}"]


SOURCE = """
from taskkit.sdk import BaseTask
KIND = "beds"
START = [f"{KIND}.open"]
GROWING = ["a"]
GROWING.append("b")
LOOP = [*LOOP, *LOOP]
class _Base(BaseTask):
    apps = ["garden"]
    optimal_paths = [START + [{"id": "plant.open"}], [*START, step()]]
class Heir(_Base): ...
class Growing(_Base):
    optimal_paths = [GROWING]
class Loop(_Base):
    optimal_paths = [LOOP]
class Generator(BaseTask):
    def solution(self, look):
        yield from START
"""


def test_solutions_are_read_through_constants_and_bases(tmp_path):
    file = write(tmp_path / "tasks/yard/tasks.py", SOURCE)
    tasks = {task.name: task for task in Catalog(find_layout(tmp_path)).tasks_in(file)}
    ids = {
        name: [[step.id for step in path.steps] for path in task.solutions] for name, task in tasks.items()
    }
    assert ids["Heir"] == [["beds.open", "plant.open"], ["beds.open", None]]
    assert tasks["Heir"].apps == ("garden",)
    assert ids["Growing"] == ids["Generator"] == [[None]]
    assert set(ids["Loop"][0]) == {None}
    assert tasks["Generator"].step_ids == {"beds.open"}


def test_the_shortest_way_to_each_bundled_action_walks(tmp_path):
    maps = {app.id: AppMap(app.declaration()) for app in apps(workspace=tmp_path) if app.declaration_path}
    ways = enumerate_paths(limit=1, workspace=tmp_path)
    assert ways
    for way in ways:
        steps = [WrittenStep(step.id) for step in (*way.steps, way.action)]
        assert walk(steps, [way.app], maps.get).blocked is None
