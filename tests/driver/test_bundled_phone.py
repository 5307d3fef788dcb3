import pytest

from taskkit.base.errors import TaskkitError
from taskkit.phone.env import PhoneEnv

FIELDS = [
    {"type": "text", "label": "Who"},
    {"type": "number", "label": "How many"},
    {"type": "choice", "label": "Which", "options": ["Tea cup", "Tea"]},
    {"type": "text", "label": "Where", "repeatable": True},
    {"type": "choice", "label": "When", "options": ["Monday", "Friday"], "repeatable": True},
]
ANSWERS = ["陈 & Co", "3", "Tea", ["Oslo", "Lima", "Pune"], ["Friday", "Monday"]]
NEW_ALARM = [
    ("system.open", {"app": "clock"}),
    "newAlarm.open",
    ("system.pick", {"wheel": "Hour", "value": 6}),
    ("system.pick", {"wheel": 1, "value": "47"}),
    ("newAlarm.label.input", {"value": "Ferry"}),
    "newAlarm.repeat.select.weekends",
    "newAlarm.form.submit",
]


def give_sheet(phone):
    phone.set_state({"apps": {"answer_sheet": {"fields": FIELDS, "answers": {}, "submitted": False}}})


def test_an_episode_repeats_exactly_after_a_reset_in_place(phone):
    pristine, reloads = phone.get_state(), phone.reloads
    first, after = phone.do(*NEW_ALARM), phone.get_state()
    alarm = after["apps"]["clock"]["alarms"][-1]
    assert (alarm["time"], alarm["label"], alarm["repeat"]) == ("06:47", "Ferry", "weekends")
    phone.reset()
    assert (phone.get_state(), phone.reloads) == (pristine, reloads)
    assert (phone.do(*NEW_ALARM), phone.get_state()) == (first, after)


def test_a_wheel_says_what_it_has(phone):
    phone.do(*NEW_ALARM[:2])
    assert "22, 23" in phone.take(("system.pick", {"wheel": "Hour", "value": 24})).failure.message
    assert '1 "Minute"' in phone.take(("system.pick", {"wheel": "Second", "value": 1})).failure.message


def test_a_long_press_reaches_a_row_through_the_tap_tag_inside_it(phone):
    alarm = phone.app("clock")["alarms"][-1]
    phone.open_app("clock")
    phone.do(("alarms.delete.open", {"alarmId": alarm["id"]}), "alarm.delete.submit")
    assert alarm not in phone.app("clock")["alarms"]


def test_every_kind_of_field_is_filled_and_submitted(phone):
    give_sheet(phone)
    replay = phone.fill_sheet(ANSWERS)
    assert replay.ok, replay.failure.message
    sheet = phone.app("answer_sheet")
    assert [sheet["answers"][str(index)] for index in range(5)] == ANSWERS
    assert sheet["submitted"]


def test_a_sheet_can_be_left_unsubmitted_and_corrected(phone):
    give_sheet(phone)
    assert phone.fill_sheet(ANSWERS, submit=False).ok
    assert not phone.app("answer_sheet")["submitted"]
    assert phone.fill_sheet([*ANSWERS[:3], ["Kyiv"]]).ok
    assert phone.app("answer_sheet")["answers"]["3"] == ["Kyiv"]


@pytest.mark.parametrize(
    ("answers", "said"),
    [
        (["a", "1", "Coffee"], '"Coffee"'),
        ([["a"]], "takes one value"),
        ([*ANSWERS, "x"], "no field for answer 6"),
    ],
)
def test_an_answer_that_does_not_fit_the_sheet_fails(phone, answers, said):
    give_sheet(phone)
    assert said in phone.fill_sheet(answers).failure.message
    assert not phone.app("answer_sheet")["submitted"]


def test_an_unknown_app_gets_the_nearest_names(phone):
    with pytest.raises(TaskkitError, match="Nearest: clock"):
        phone.open_app("clok")
    assert "clock" in phone.take(("system.open", {"app": "clok"})).failure.message


def test_hooks_set_a_task_up_through_the_env(phone):
    env = PhoneEnv(phone.target)
    pristine = phone.get_state()

    async def set_up():
        await env.warm_apps(["clock", "wechat"])
        assert await env.get_route() == {}
        await env.set_state({"apps": {"wechat": {"user": {"name": "Noor"}}}}, reload=True)
        await env.open_app("wechat", wait_stable=True)
        assert (await env.get_route())["app"] == "wechat"
        return await env.get_state(required_apps=["wechat"])

    assert phone.wait(set_up())["apps"]["wechat"]["user"] == {
        **pristine["apps"]["wechat"]["user"],
        "name": "Noor",
    }
    phone.wait(env.reset(app_ids=["wechat"]))
    assert phone.get_state() == pristine


def test_going_back_to_a_page_takes_the_tab_where_back_would_leave_the_app(phone):
    phone.reset()
    way = [("system.open", {"app": "wechat"}), "tab.me", "settings.open", "about.open"]
    replay = phone.do(*way, ("system.back", {"page": "/", "tab": "Chats"}), ("system.back", {"page": "/"}))
    assert [[each["type"] for each in step.gestures] for step in replay.steps[-2:]] == [
        ["BACK", "BACK", "CLICK"],
        [],
    ]
    assert phone.route() == {"app": "wechat", "path": "/"}
    assert phone.take(("system.back", {"page": "/nowhere"})).failure.kind == "refused"


def test_skimming_swipes_to_the_end_or_to_a_text(phone):
    def swipes(**params):
        phone.reset()
        return len(phone.do(("system.open", {"app": "shop"}), ("system.skim", params)).steps[-1].gestures)

    assert swipes() > swipes(text="Kitchen") == 0
