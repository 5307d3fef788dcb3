import json

import pytest

import taskkit
from tests.generation.ledgers import add_generated, goal, write_files

HAND_WRITTEN = """
    from taskkit.sdk import CriteriaTask

    class Rising(CriteriaTask):
        apps = ["clock"]
        optimal_paths = [["tab.settings", "settings.risingVolume.toggle"]]

    class Unsolved(CriteriaTask):
        apps = ["clock"]
        difficulty = "L3"
"""


@pytest.fixture
def workspace(tmp_path):
    write_files(tmp_path, {"tasks/clock/tasks.py": HAND_WRITTEN})
    visit = goal("visit", "/world", app="clock")
    screens = {"clock": ["/world", "/gone"]}
    add_generated(tmp_path / "tasks/gen", "World", "train", visit, steps=["tab.world"], screens=screens)
    return tmp_path


def test_generated_tasks_stand_beside_hand_written_ones(workspace):
    [clock] = taskkit.coverage("clock", workspace=workspace).apps
    graph = taskkit.graph("clock", workspace=workspace)
    assert clock.screens == len(graph.nodes)
    assert clock.actions == len({action.id for _, action in graph.actions()})
    assert clock.generated.model_dump() == {
        "tasks": 1, "without_solution": 0, "screens": ["/world"], "actions": [],
        "families": {"toggle": 1}, "difficulties": {"L2": 1},
    }  # fmt: skip
    assert clock.hand_written.model_dump() == {
        "tasks": 2, "without_solution": 1, "screens": [graph.entry, "/settings"],
        "actions": ["settings.risingVolume.toggle"], "families": {}, "difficulties": {"L1": 1, "L3": 1},
    }  # fmt: skip


def test_the_command(workspace, run_here):
    lines = run_here("coverage", "clock").stdout.splitlines()
    assert lines[1].split()[:4] == ["clock", "generated", "1", "0"]
    assert "  clock: toggle=1" in lines
    report = json.loads(run_here("coverage", "--format", "json").stdout)
    assert report["version"] == 1
    assert len(report["apps"]) > 1


def test_a_broken_ledger_is_named(workspace):
    (workspace / "tasks/gen/generated.json").write_text('{"tasks": 3}')
    with pytest.raises(taskkit.TaskkitError, match=r"generated\.json"):
        taskkit.coverage(workspace=workspace)
