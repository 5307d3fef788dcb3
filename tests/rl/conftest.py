import shutil
from pathlib import Path

import gymnasium
import pytest

import taskkit.rl  # noqa: F401

SUITE = Path(__file__).parents[2] / "examples" / "suite"

OWN_TASKS = '''\
from taskkit.sdk import AnswerTask, CriteriaTask


class RiseGently(CriteriaTask):
    templates = ["打开时钟的渐强音量"]
    apps = ["clock"]
    criteria = {"settings.risingVolume": True}
    optimal_paths = [["tab.settings", "settings.risingVolume.toggle"]]


class TellSnooze(AnswerTask):
    """Answered in words, with no sheet."""

    templates = ["How many minutes is a snooze?"]
    apps = ["clock"]
    answer = ".settings.snoozeMinutes"
    optimal_paths = [["tab.settings"]]


class Unsolved(CriteriaTask):
    templates = ["Use the 12-hour clock."]
    apps = ["clock"]
    criteria = {"settings.use24Hours": False}
'''


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    """The example suite, and a few tasks written by hand."""
    root = tmp_path_factory.mktemp("rl") / "我的 tasks"
    shutil.copytree(SUITE, root, ignore=shutil.ignore_patterns(".taskkit", "__pycache__"))
    (root / "tasks/own").mkdir()
    (root / "tasks/own/tasks.py").write_text(OWN_TASKS, encoding="utf-8")
    return root


@pytest.fixture
def make(workspace):
    made = []

    def make_env(task, **options):
        options = {"observation": "elements", "workspace": workspace} | options
        made.append(gymnasium.make("taskkit/Phone-v0", task=task, **options).unwrapped)
        return made[-1]

    yield make_env
    for env in made:
        env.close()
