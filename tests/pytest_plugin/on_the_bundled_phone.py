"""Run by test_fixtures.py, in a copy of the example suite. The order matters."""

import pytest

import taskkit
from taskkit.sdk import CriteriaTask, JudgeInput

RISING = "apps.clock.settings.risingVolume"


class Remembers(CriteriaTask):
    templates = ["Open the settings."]
    apps = ["clock"]
    optimal_paths = [["tab.settings"]]

    async def _post_sample(self, env):
        self.wanted = "/settings"

    def check_goals(self, input):
        return [{"field": "route", "passed": input.route["path"] == self.wanted}]


def test_the_phone_is_changed(taskkit_phone, tmp_path):
    taskkit_phone.open("clock")
    taskkit_phone.set_state({"apps": {"clock": {"alarms[id=a1]": {"label": "改过了"}}}})
    assert any("改过了" in row for row in taskkit_phone.look().text)
    before = taskkit_phone.read(RISING)
    attempt = taskkit_phone.take("tab.settings", "settings.risingVolume.toggle")
    assert [(change.path, change.after) for change in attempt.changes] == [(RISING, not before)]
    assert taskkit_phone.screenshot(tmp_path / "a.png").startswith(b"\x89PNG")
    taskkit_phone.start("examples.DeletePost")


def test_and_is_pristine_again(taskkit_phone, taskkit_inputs):
    assert taskkit_phone.look().app is None
    assert taskkit_phone.task is None
    assert taskkit_phone.state()["apps"] == taskkit_inputs.pristine()["apps"]


def test_the_phone_and_the_inputs_draw_the_same_on_a_seed(taskkit_phone, taskkit_inputs):
    task, _ = taskkit_inputs.idle("CountRequestMatches", seed=3)
    assert taskkit_phone.start(type(task), seed=3).params == task.params
    (right,) = taskkit_phone.judge().true_answers
    assert taskkit_phone.judge(right).passed
    assert not taskkit_phone.judge(int(right) + 1).success


def test_a_solved_question_has_its_answer_and_is_the_tests_own(taskkit_inputs):
    task, solved = taskkit_inputs.solved("ReadContactNote")
    assert isinstance(solved, JudgeInput)
    assert taskkit_inputs.judge(task, solved).passed
    solved.apps["answer_sheet"]["submitted"] = False
    assert not taskkit_inputs.judge(task, solved).success
    assert taskkit_inputs.judge(*taskkit_inputs.solved("ReadContactNote")).passed


def test_a_class_of_the_tests_file_keeps_what_its_set_up_left(taskkit_inputs):
    assert taskkit_inputs.judge(*taskkit_inputs.solved(Remembers)).passed
    result = taskkit_inputs.judge(*taskkit_inputs.idle(Remembers))
    assert (result.success, result.judge_error) == (False, None)


def test_a_built_answer_is_on_the_sheet(taskkit_inputs):
    task, idle = taskkit_inputs.idle("ReadAbout*")
    start = {"apps": {"wechat": idle.apps_init["wechat"]}}
    right = task.get_expected_response(idle)
    assert taskkit_inputs.judge(task, taskkit_inputs.build(start=start, answer=right)).passed
    assert not taskkit_inputs.judge(task, taskkit_inputs.build(start=start, answer=right[::-1])).success


def test_mistakes_are_named(taskkit_inputs):
    for arguments, message in [
        ({"changes": {"clock": {}}}, "unknown key 'clock'"),
        ({"changes": {"apps": {"clok": {}}}}, "Nearest: clock"),
        ({"route": "/settings"}, "is no route"),
    ]:
        with pytest.raises(taskkit.TaskkitError, match=message):
            taskkit_inputs.build(**arguments)
    with pytest.raises(taskkit.TaskkitError, match=r"names \d+ tasks"):
        taskkit_inputs.solved("examples")
