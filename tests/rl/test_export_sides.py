"""What an export keeps out of its training file, and out of every file."""

import pyarrow.parquet
import pytest

import taskkit
from taskkit.author.generation.splits import write_splits
from taskkit.episodes.export.sides import Sides
from taskkit.workspace.layout import find_layout
from taskkit.workspace.selectors import select_tasks
from tests.generation.ledgers import BENCHMARK, add_generated, setting, write_files
from tests.workspaces import switch_task, with_hall

LAX = """
        class Lax(BaseTask):
            templates = ["Do something."]
            apps = ["clock"]

            def check_goals(self, input):
                return [{"field": "any", "expected": 1, "actual": 1, "passed": True}]
"""
TWINS = """
    from taskkit.sdk import CriteriaTask

    class Dark(CriteriaTask):
        apps = ["talk"]
        criteria = {"settings.dark": False}

    class Vibrate(CriteriaTask):
        apps = ["talk"]
        criteria = {"settings.vibrate": True}

    class Profile(CriteriaTask):
        apps = ["talk"]
        criteria = {"route": "/user/7"}

    class Other(CriteriaTask):
        apps = ["talk"]
        criteria = {"settings.other": True}
"""


def places(root):
    layout = find_layout(root)
    sides = Sides(layout)
    tasks = select_tasks(layout, ["gen", "twins"])
    return {task.id: "out" if sides.leak_of(task) else sides.side_of(task) for task in tasks}


@pytest.mark.parametrize("held_out", ["test", "Shop_Val"])
def test_a_task_that_shares_a_goal_with_a_test_task_is_not_trained_on(tmp_path, held_out):
    write_files(tmp_path, BENCHMARK | {"tasks/twins/tasks.py": TWINS})
    listed = (tmp_path / "splits/test.txt").rename(tmp_path / f"splits/{held_out}.txt")
    listed.write_text(listed.read_text().upper())
    for name, side in (("Sound", "train"), ("Dark", "train"), ("Vibrate", "test")):
        add_generated(tmp_path / "tasks/gen", name, side, setting(name.lower()))
    assert write_splits(find_layout(tmp_path)).train == ["gen.Sound"]
    found = places(tmp_path)
    assert [task for task, place in found.items() if place == "out"] == [
        "gen.Dark",
        "twins.Dark",
        "twins.Profile",
        "twins.Vibrate",
    ]
    assert (found["gen.Vibrate"], found["twins.Other"]) == ("test", "train")

    write_files(tmp_path, {"splits/train.txt": "gen.Dark\ntwins.Dark"})
    assert {places(tmp_path)[task] for task in ("gen.Dark", "twins.Dark")} == {"train"}


@pytest.mark.parametrize("command", ["export tasks -o out", "generate hall"])
def test_a_misspelt_id_in_a_test_split_is_refused(tmp_path, run_here, command):
    write_files(with_hall(tmp_path, own=switch_task("Lamp", "lamp")), {"splits/test.txt": "# ours\nown.Lamb"})
    ended = run_here(*command.split())
    assert ended.returncode == 2
    assert "splits/test.txt:2: unknown task 'own.Lamb'" in ended.stderr
    assert not (tmp_path / "out").exists()


def test_rows_have_verdicts_and_faulty_tasks_are_left_out_unless_asked_for(tmp_path):
    def exported(**options):
        made = taskkit.export("tasks", out=tmp_path / "set", seeds=1, jobs=1, workspace=tmp_path, **options)
        rows = pyarrow.parquet.read_table(tmp_path / "set/train.parquet").to_pylist()
        return {row["task_id"]: row["verdict"] for row in rows}, {
            each.task: each.reason for each in made.skipped
        }

    tasks = [
        switch_task("Lamp", "lamp"),
        switch_task("Light", "lamp"),
        switch_task("Fan", "fan", solved=False),
    ]
    write_files(with_hall(tmp_path, own="".join([*tasks, LAX])), {"splits/test.txt": "own.Lamp"})
    trained, left = exported()
    assert trained == {"own.Fan": "unproven"}
    assert "the test task own.Lamp" in left["own.Light"]
    assert "faulty: idle failed" in left["own.Lax"]
    trained, left = exported(include_faulty=True)
    assert (trained, list(left)) == ({"own.Fan": "unproven", "own.Lax": "faulty"}, ["own.Light"])
