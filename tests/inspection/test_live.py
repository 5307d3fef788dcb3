import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from taskkit.api.inspect import open_phone, query_state
from taskkit.api.inspection.offers import TEXT_TO_TYPE
from taskkit.base.errors import TaskkitError
from taskkit.phone.steps import Step
from taskkit.proof.render.phrases import step_text

TASKS = """\
from taskkit.sdk import AnswerTask, CriteriaTask


class Ring(CriteriaTask):
    apps = ["clock"]
    templates = ["Turn on the alarm {alarm}."]
    parameters = {"alarm": {"type": "enum", "values": ["a1", "a4"], "default": "a1"}}
    criteria = {"alarms[id={alarm}].enabled": True}


class Snooze(AnswerTask):
    apps = ["clock"]
    templates = ["How long is a snooze?"]
    answer = ".settings.snoozeMinutes"
    answer_fields = [{"type": "number", "label": "Minutes"}]
"""


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("工作 区")
    (folder / "tasks/bed").mkdir(parents=True)
    (folder / "tasks/bed/tasks.py").write_text(TASKS)
    return folder


@pytest.fixture(scope="module")
def phone(workspace):
    with open_phone(workspace=workspace) as opened:
        yield opened


def test_steps_give_the_diff_and_the_page(phone):
    phone.reset("clock")
    attempt = phone.try_steps("tab.settings", "settings.risingVolume.toggle")
    assert [(step.route, step.changes) for step in attempt.taken] == [("/settings", 0), (None, 1)]
    assert [(c.path, c.after) for c in attempt.changes] == [("apps.clock.settings.risingVolume", True)]
    assert any("Rising volume" in row for row in attempt.page.text)
    assert next(o for o in attempt.page.controls if o.step == "settings.risingVolume.toggle").checked
    assert phone.try_steps("tab.world").changes == []
    assert phone.changes() == attempt.changes
    assert phone.query("clock.settings.risingVolume").value is True
    assert phone.screenshot().startswith(b"\x89PNG")
    phone.reset("clock")
    assert (phone.steps, phone.state()["apps"]["clock"]["settings"]["risingVolume"]) == ([], False)


def test_the_step_of_each_control_works_it(phone):
    phone.reset("clock")
    toggles = [o.step for o in phone.look().controls if step_text(o.step).startswith("alarms.item.toggle")]
    changed = [change.path for change in phone.try_steps(*map(step_text, toggles)).changes]
    assert changed == [f"apps.clock.alarms[id=a{n}].enabled" for n in range(1, 10)]
    held = [
        offer.step["params"]["alarmId"] for offer in phone.look().controls if offer.gesture == "longPress"
    ]
    assert sorted(held) == [f"a{n}" for n in range(1, 10)]
    form = phone.try_steps("newAlarm.open").page
    assert len(form.text) < 15  # its wheels have 84 rows
    for offer in form.controls:
        phone.reset("clock")
        step = step_text(offer.step).replace(TEXT_TO_TYPE, "10")
        assert phone.try_steps("newAlarm.open", step).failure is None, offer


def test_a_failure_keeps_the_steps_before_it_and_says_what_to_try(phone):
    phone.reset("clock")
    attempt = phone.try_steps("tab.settings", "tab.wrld", "system.back")
    assert (attempt.failure.number, attempt.failure.nearest[0], attempt.page.route) == (
        2,
        "tab.world",
        "/settings",
    )
    assert phone.steps == [Step("tab.settings")]
    assert "/world/add" in phone.try_steps("addCity.item.add").failure.hint
    with pytest.raises(TaskkitError, match="unknown system step"):
        phone.try_steps("tab.world", "system.bck")
    assert phone.look().route == "/settings"
    with pytest.raises(TaskkitError, match="no task"):
        phone.judge()


def test_threads_take_turns(phone):
    phone.reset("clock")
    with ThreadPoolExecutor(4) as threads:
        attempts = list(
            threads.map(phone.try_steps, [f"alarms.item.toggle(alarmId=a{n})" for n in range(1, 5)])
        )
    assert [[change.path for change in attempt.changes] for attempt in attempts] == [
        [f"apps.clock.alarms[id=a{n}].enabled"] for n in range(1, 5)
    ]


def test_a_question_is_judged_on_the_answers_given(phone):
    assert phone.reset(task="Snooze").answer_fields[0]["label"] == "Minutes"
    assert (phone.judge(10).passed, phone.judge("5").passed, phone.judge().true_answers) == (
        True,
        False,
        ["10"],
    )
    with pytest.raises(TaskkitError, match="'Minutes'"):
        phone.judge(1, 2)
    for start, message in [
        ({"task": "bed"}, "names 2 tasks"),
        ({"app": "shop", "task": "Ring"}, "is on clock"),
    ]:
        with pytest.raises(TaskkitError, match=message):
            phone.reset(**start)


def test_a_task_is_judged_as_its_file_is_now(phone, workspace):
    start = phone.reset(task="bed.Ring", seed=3)
    assert start.instruction == f"Turn on the alarm {start.params['alarm']}."
    assert not phone.judge().success
    phone.try_steps("alarms.item.toggle(alarmId={alarm})")
    assert phone.judge().passed
    phone.try_steps("alarms.item.toggle(alarmId=a2)")
    assert [change.path for change in phone.judge().unexpected_changes] == [
        "apps.clock.alarms[id=a2].enabled"
    ]
    allowed = '    expected_changes = ["alarms[id=a2].enabled"]\n    criteria'
    (workspace / "tasks/bed/tasks.py").write_text(TASKS.replace("    criteria", allowed))
    assert phone.judge().passed
    assert len(phone.steps) == 2


def test_try_prints_json_and_exits_with_1_on_a_refusal(workspace, command, tmp_path):
    steps = ["alarms.item.toggle", "alarmId=a9", "--task", "Ring", "--state", "clock.alarms[id=a9].enabled"]
    picture = tmp_path / "页 1.png"
    status, text, _ = command(
        "try", "clock", *steps, "--screenshot", picture, "--format", "json", workspace=workspace
    )
    result = json.loads(text)
    assert (status, result["verdict"]["passed"], result["state"][0]["value"]) == (1, False, False)
    assert picture.read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    "words", [["--screenshot", "notes.txt"], ["--seed", "1"], ["--answer", "1"], ["id=1"]]
)
def test_try_refuses_bad_arguments(command, words):
    assert command("try", "clock", *words)[:2] == (2, "")


@pytest.mark.slow
def test_the_pristine_state_needs_a_browser_only_once(workspace, command, monkeypatch):
    assert query_state("clock.settings.snoozeMinutes", workspace=workspace).value == 10
    monkeypatch.setenv("TASKKIT_CHROMIUM", str(workspace / "no-browser"))
    status, text, _ = command("state", "--find", "morning RUN", workspace=workspace)
    assert (status, text) == (0, 'apps.clock.alarms[id=a1].label = "Morning run"\n')


def test_the_untagged_controls_of_a_checkout_have_steps(checkout, tmp_path, monkeypatch):
    monkeypatch.setenv("TASKKIT_CACHE_DIR", str(tmp_path))
    with open_phone("notes", workspace=checkout) as phone:
        steps = [step_text(offer.step) for offer in phone.look().controls]
        assert sum(step.startswith("system.tap(text=") for step in steps) > 5
        for step in steps:
            phone.reset("notes")
            assert phone.try_steps(step).failure is None
