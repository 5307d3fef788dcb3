from contextlib import closing
from pathlib import Path

import pytest

import taskkit
from benchmarks.bench_env_replay import scratch_checkout
from taskkit.author.recording.recorder import Recorder
from taskkit.phone.gestures import Gesture
from taskkit.workspace.layout import find_layout
from tests.recording.using import prove, use


@pytest.fixture(scope="module")
def recorder(tmp_path_factory):
    recorder = Recorder(find_layout(tmp_path_factory.mktemp("recorded")))
    with pytest.MonkeyPatch.context() as patch, closing(recorder.worker):
        patch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
        yield recorder


def test_a_form_gives_a_judge_for_what_was_chosen_in_it(recorder):
    steps = use(
        recorder,
        "clock",
        "newAlarm.open",
        Gesture(kind="swipe", point=(350, 300), to=(350, 220)),
        "newAlarm.label.input",
        "=Gy",
        "=Gym",
        Gesture(kind="back"),
        "newAlarm.repeat.select.weekdays",
        "newAlarm.form.submit",
    )
    assert steps[1:3] == [
        ("system.pick", {"wheel": "Hour", "value": "11"}),
        ("newAlarm.label.input", {"value": "Gym"}),
    ]
    assert len(steps) == 5
    recording = recorder.stop()
    asked = [each for each in recording.effects if each.record and each.suggested and not each.is_default]
    assert [each.after for each in asked] == ["Gym", "11:00", "weekdays"]
    assert [(value.name, value.kind) for value in recording.values] == [
        ("hour", "text"),
        ("label", "text"),
        ("repeat", "option"),
    ]
    proven = prove(recorder, hour=["12", "31"], repeat=["Daily"])
    assert '"time": f"{self.p.hour}:00"' in proven.code
    assert '"values": ["11", "12"]' in proven.code
    assert [why.partition(":")[0] for why in proven.dropped] == ["{hour} = 31"]


def test_undo_puts_the_phone_back_and_a_lost_phone_is_brought_back(recorder):
    steps = use(recorder, "wechat", "!chat.open", "chatMenu.delete.open", "chatMenu.delete.submit")
    assert steps[0] == ("chatMenu.open", {"chatId": "c1"})
    assert [change.path for change in recorder.current().changes] == ["apps.wechat.chats[id=c1]"]
    undone = recorder.undo()
    assert (len(undone.steps), undone.changes) == (2, [])
    recorder.stop()
    assert recorder.act(Gesture(kind="back")).route["path"] == "/chat/c1/menu"


def test_the_phones_own_keys_and_typing_into_nothing_are_refused(recorder):
    recorder.start("wechat")
    with pytest.raises(taskkit.TaskkitError, match="tap one first"):
        recorder.act(Gesture(kind="type", text="x"))
    with pytest.raises(taskkit.TaskkitError, match="type with your keyboard"):
        use(recorder, "wechat", "chat.open", "chat.message.input", Gesture(kind="touch", point=(500, 850)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("app", "script", "parameters", "words"),
    [
        (
            "wechat",
            ["chat.open", "chatInfo.open", "chatInfo.mute.toggle"],
            ["chat", "muted"],
            "{chat_id}].muted",
        ),
        ("wechat", ["!chat.open", "chatMenu.delete.open", "chatMenu.delete.submit"], ["chat"], '}]": None'),
        ("shop", ["item.open", "item.cart.add"], ["item"], '"id": self.p.item_id'),
        ("shop", ["tab.account", "orders.open"], [], '"route": "/orders"'),
        (
            "clock",
            [
                "tab.settings",
                "settings.use24Hours.toggle",
                Gesture(kind="open", text="shop"),
                "home.item.add",
            ],
            ["use_24_hours"],
            'apps = ["clock", "shop"]',
        ),
    ],
)
def test_other_kinds_of_goal_are_proven(recorder, app, script, parameters, words):
    use(recorder, app, *script)
    assert words in prove(recorder, **dict.fromkeys(parameters)).code


def test_a_choice_in_a_sheet_is_a_goal(checkout):
    def tap(**params):
        return {"id": "system.tap", "params": params}

    title = {"id": "system.type", "params": {"field": 0, "value": "Dentist"}}
    steps = [tap(text="新建"), title, tap(text="提前15分钟"), tap(text="提前30分钟"), tap(icon="done")]
    recording = taskkit.record_steps("calendar", steps, workspace=checkout)
    asked = [each for each in recording.effects if each.record and each.suggested and not each.is_default]
    assert [each.after for each in asked] == ["Dentist", 30]


@pytest.mark.slow
def test_a_day_that_a_step_chose_is_a_goal(checkout):
    def tap(**params):
        return {"id": "system.tap", "params": params}

    def start_of(*steps):
        title = {"id": "system.type", "params": {"field": 0, "value": "Dentist"}}
        whole = [*steps, tap(text="新建"), title, tap(icon="done")]
        effects = taskkit.record_steps("calendar", whole, workspace=checkout).effects
        return next(each for each in effects if each.path.endswith(".startTs"))

    assert start_of({"id": "system.pick", "params": {"value": "2026-03-26"}}).suggested
    assert "clock" in start_of().obstacle


@pytest.mark.slow
def test_an_event_with_a_day_and_a_reminder_asks_for_both(checkout, tmp_path):
    def tap(**params):
        return {"id": "system.tap", "params": params}

    title = {"id": "system.type", "params": {"field": 0, "value": "Dentist"}}
    day = {"id": "system.pick", "params": {"value": "2026-03-27"}}
    steps = [day, tap(text="新建"), title, tap(text="提前15分钟"), tap(text="提前30分钟"), tap(icon="done")]
    workspace = scratch_checkout(checkout, tmp_path)
    recording = taskkit.record_steps("calendar", steps, workspace=workspace)
    [task] = taskkit.task_from_recording(recording, seeds=1, workspace=workspace).tasks
    assert task.verdict == "proven", task.reason
    assert all(each in task.samples[0].instruction for each in ("27", "30", "Dentist"))


def test_undo_takes_back_one_gesture_or_a_start_and_a_recording_outlasts_its_server(recorder):
    use(recorder, "wechat", "chat.open")
    recorder.act(Gesture(kind="touch", point=(390, 915)))
    recorder.act(Gesture(kind="type", text="First"))
    typed = recorder.act(Gesture(kind="type", text="Second")).steps
    assert recorder.undo().steps[-1].params["value"] == "First"
    assert recorder.redo().steps == typed
    assert recorder.start("clock").steps == []
    assert recorder.undo().steps == typed
    later = Recorder(recorder._layout)
    try:
        assert (later.current().steps, later.current().can_undo) == (typed, True)
    finally:
        later.worker.close()


@pytest.mark.slow
def test_a_recording_can_end_in_a_question_about_the_item_that_it_chose(tmp_path):
    steps = ["tab.contacts", {"id": "contact.open", "params": {"contactId": "c1"}}]
    recording = taskkit.record_steps("wechat", steps, workspace=tmp_path)
    asked = {each.label: each.path for each in recording.effects if each.kind == "answer"}
    assert asked["Region"] == "apps.wechat.contacts[id=c1].region"
    options = {"parameters": ["contact"], "seeds": 1, "workspace": tmp_path}
    with pytest.raises(taskkit.TaskkitError, match="cannot end on a page"):
        taskkit.task_from_recording(recording, goals=[asked["Region"], "route"], **options)
    [task] = taskkit.task_from_recording(recording, goals=[asked["Region"]], **options).tasks
    assert task.verdict == "proven", task.reason
    assert "look up “Region” for the contact" in task.samples[0].instruction
    assert "contacts[id={contact_id}].region" in (tmp_path / task.file).read_text(encoding="utf-8")
