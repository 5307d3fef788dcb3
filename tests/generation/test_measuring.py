"""What a value is comes from the phone, whatever its key is called."""

import json
import re

import pytest

import taskkit
from benchmarks.bench_env_replay import scratch_checkout
from taskkit.appmodel.lasting_changes import NOTHING_LASTS
from taskkit.appmodel.polarity import UNREADABLE
from tests.workspaces import with_hall

SCREEN = """\
import { flip, optionRows, row, screen, section, switchRow } from "/kit/index.js";
const UNITS = { c: ["Celsius", "unit.select.c"], f: ["Fahrenheit", "unit.select.f"] };
export function Home(page) {
  const { settings, places } = page.data;
  return screen(
    { title: "Room" },
    section("Unit", optionRows(page, UNITS, settings.tempUnit, (unit) => (settings.tempUnit = unit))),
    switchRow("Show clock", !settings.hidden, page.act("clock.toggle", flip(settings, "hidden"))),
    row("Sound", page.act("sound.toggle", flip(settings, "muted"))),
    switchRow("Preview", page.temp.preview, page.act("preview.toggle", flip(page.temp, "preview"))),
    section("Places", places.map(({ title, rating }) => row(title, null, { value: String(rating) }))),
  );
}
"""
ACTIONS = ["unit.select.c", "unit.select.f", "clock.toggle", "sound.toggle", "preview.toggle"]
PLACES = {"Harbour": 3.1, "Market": 4.8, "Old town": 4.2}


def room(folder):
    app = with_hall(folder) / "apps_nav/hall"
    declaration = json.loads((app / "navigation.declaration.json").read_text())
    declaration["routes"][0]["uiStates"][0]["actions"] = [
        {"id": each, "label": each.split(".")[0], "behavior": each.split(".")[1]} for each in ACTIONS
    ]
    places = [{"id": f"p{at}", "title": title, "rating": PLACES[title]} for at, title in enumerate(PLACES)]
    data = {"settings": {"tempUnit": "c", "hidden": False, "muted": False}, "places": places}
    (app / "navigation.declaration.json").write_text(json.dumps(declaration))
    (app / "defaults.json").write_text(json.dumps(data))
    (app / "screens.js").write_text(SCREEN)
    return folder


@pytest.mark.slow
def test_generate(tmp_path):
    families = ["choose_option", "set_switch", "find_extreme"]
    result = taskkit.generate("hall", workspace=room(tmp_path), families=families, seeds=1, jobs=1)
    code = {task.id: (tmp_path / task.file).read_text(encoding="utf-8") for task in result.tasks}
    assert sorted(code) == [
        "hall.FindPlaceWithLargestRating",
        "hall.FindPlaceWithSmallestRating",
        "hall.SetTempUnit",
        "hall.ToggleHidden",
    ]
    assert '{"toggle": True, "toggle_stored": False}' in code["hall.ToggleHidden"]
    assert 'start.vary("apps.hall.places[*].rating")' in code["hall.FindPlaceWithLargestRating"]
    reasons = {each.subject: each.reason for each in result.skipped}
    assert (reasons["sound.toggle"], reasons["preview.toggle"]) == (UNREADABLE, NOTHING_LASTS)


def test_new_task(tmp_path):
    result = taskkit.new_task(
        "hall", actions=["unit.select.c", "sound.toggle"], seeds=1, workspace=room(tmp_path)
    )
    assert [(task.id, task.verdict) for task in result.tasks] == [("hall.SetTempUnit", "proven")]
    assert [(each.subject, each.reason) for each in result.skipped] == [("sound.toggle", UNREADABLE)]


@pytest.mark.slow
def test_mobilegyms_clock_needs_no_raw_point_and_gains_a_city(checkout, tmp_path):
    workspace = scratch_checkout(checkout, tmp_path)
    families = ["choose_option", "act_on_item", "create_record"]
    result = taskkit.generate("clock", workspace=workspace, families=families, seeds=1)
    code = [(workspace / task.file).read_text(encoding="utf-8") for task in result.tasks]
    assert any('"role": "switch"' in each for each in code)
    assert any("selectedCityIds" in each for each in code)
    assert not any('"point"' in each for each in code)


@pytest.mark.slow
def test_an_english_task_sets_mobilegym_to_english_and_keeps_that_when_reworded(checkout, tmp_path):
    workspace = scratch_checkout(checkout, tmp_path)
    (task,) = taskkit.generate("clock", workspace=workspace, families=["open_page"], lang="en", count=1).tasks
    first, *_ = (
        next(workspace.glob("bench_env/generated_task/*/programs/*.task")).read_text("utf-8").split("\n")
    )
    assert "Clock" in first and not re.search("[\u3400-\u9fff]", first)
    assert (
        taskkit.reword(task.id, "Show me that page of Clock.", workspace=workspace).tasks[0].verdict
        == "proven"
    )
    assert '"os.settings.global.language", "en"' in (workspace / task.file).read_text("utf-8")
