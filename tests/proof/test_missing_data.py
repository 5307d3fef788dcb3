import shutil
from pathlib import Path

import pytest

import taskkit
from taskkit.workspace.layout import find_layout
from taskkit.workspace.missing_data import missing_data_files

CLOCK = Path(__file__).parents[2] / "apps_nav" / "clock"
TASKS = """
from taskkit.sdk import CriteriaTask

class NoSuchAlarm(CriteriaTask):
    templates = ["Switch off the alarm for the ferry"]
    apps = ["clock"]
    criteria = {"alarms[id=a77].enabled": False}
    optimal_paths = [[{"id": "alarms.item.toggle", "params": {"alarmId": "a77"}}]]

class UnknownStep(NoSuchAlarm):
    optimal_paths = [["alarm.sing"]]
"""


@pytest.fixture
def data(tmp_path):
    folder = shutil.copytree(CLOCK, tmp_path / "apps_nav" / "clock") / "data"
    folder.mkdir(exist_ok=True)
    return folder


@pytest.mark.parametrize(
    ("content", "is_missing"),
    [
        ("", True),
        ('{"posts": []}', True),
        ("version https://git-lfs.github.com/spec/v1\n", True),
        ('{"posts": [1]}', False),
        ("not JSON", False),
    ],
)
def test_a_stand_in_counts_as_missing(tmp_path, data, content, is_missing):
    (data / "posts.json").write_text(content)
    assert missing_data_files(find_layout(tmp_path).app("clock")) == [data / "posts.json"] * is_missing


def test_a_task_is_not_blamed_for_what_missing_data_explains(tmp_path, data):
    (data / "alarms.json").write_text("[]")
    (tmp_path / "tasks" / "alarms").mkdir(parents=True)
    (tmp_path / "tasks" / "alarms" / "tasks.py").write_text(TASKS)
    excused, blamed = taskkit.validate(seeds=1, probes=["solution"], workspace=tmp_path, jobs=1).tasks
    assert (excused.verdict, excused.lacks_data) == ("unproven", ["apps_nav/clock/data/alarms.json"])
    assert "lacks data files" in excused.reason
    assert blamed.verdict == "faulty"
