import pytest

from taskkit.phone.browser import FROZEN_TIME
from tests.driver.conftest import BlockingPhone


def opening(app):
    return "system.open", {"app": app}


def tap(text):
    return "system.tap", {"text": text}


def episode(phone, steps):
    return phone.do(*steps), phone.get_state()["apps"]


@pytest.mark.parametrize(
    "steps",
    [
        [opening("wechat"), "tab.me", "me.settings.open", "settings.general.open", "system.back"],
        [opening("alipay"), ("system.swipe", {"direction": "up"}), tap("卡包")],
        [opening("settings"), tap("WLAN"), "system.back"],
        [("system.swipe", {"direction": "left"}), tap("天气")],
    ],
)
def test_an_episode_repeats_exactly(mobilegym, steps):
    first = episode(mobilegym, steps)
    mobilegym.reset([])
    assert episode(mobilegym, steps) == first


def test_a_first_answer_costs_no_reload(mobilegym, browser):
    phone = BlockingPhone(browser.new_phone(mobilegym.url), browser.wait)
    phone.reset([])
    phone.do(opening("answer_sheet"))
    phone.reset([])
    phone.close()
    assert phone.reloads == 0


def test_apps_and_settings_are_reset_in_place(mobilegym):
    pristine, reloads = mobilegym.get_state(), mobilegym.reloads
    assert pristine["os"]["time"]["timestamp"] == FROZEN_TIME.timestamp() * 1000
    mobilegym.open_app("wechat")
    mobilegym.set_state({"apps": {"wechat": {"user": {"name": "Noor"}, "added": 1}}})
    mobilegym.set_state({"os": {"settings": {"global": {"airplaneModeEnabled": True}}}})
    mobilegym.reset([])
    assert (mobilegym.get_state(), mobilegym.reloads) == (pristine, reloads)


def test_a_table_of_the_system_loses_its_new_key_in_place(mobilegym):
    pristine, reloads = mobilegym.get_state(), mobilegym.reloads
    mobilegym.set_state({"os": {"providers": {"sms": {"messagesByConversationId": {"new": []}}}}})
    assert mobilegym.get_state() != pristine
    mobilegym.reset([])
    assert (mobilegym.get_state(), mobilegym.reloads) == (pristine, reloads)


@pytest.mark.parametrize(
    ("call", "further_reloads"),
    [("write('/sdcard/new/left-over.txt', 'x')", 0), ("move('/sdcard/README.md', '/sdcard/left-over')", 1)],
)
def test_only_a_change_to_an_older_file_costs_a_reload(mobilegym, call, further_reloads):
    pristine, reloads = mobilegym.get_state()["os"], mobilegym.reloads
    mobilegym.evaluate(f"__SIM_FS__.{call}.then(() => {{}})")
    assert "left-over" in str(mobilegym.get_state()["os"])
    mobilegym.reset([])
    assert mobilegym.get_state()["os"] == pristine
    assert mobilegym.reloads == reloads + further_reloads
    mobilegym.evaluate("__SIM_FS__.refresh().then(() => {})")  # from the browser's database
    assert mobilegym.get_state()["os"] == pristine


def test_a_patch_survives_its_reload(mobilegym):
    mobilegym.set_state({"apps": {"wechat": {"user": {"name": "Noor"}}}}, reload=True)
    state = mobilegym.get_state()
    assert state["apps"]["wechat"]["user"]["name"] == "Noor"
    assert state["os"]["time"]["timestamp"] == FROZEN_TIME.timestamp() * 1000


def test_untagged_wheels_are_turned(mobilegym):
    alarm = mobilegym.app("clock")["alarms"][0]
    mobilegym.do(
        opening("clock"),
        tap(f"{alarm['hour']:02}:{alarm['minute']:02}"),
        ("system.pick", {"wheel": 0, "value": 23}),
        ("system.pick", {"wheel": "分", "value": "07"}),
        tap("完成"),
    )
    changed = next(each for each in mobilegym.app("clock")["alarms"] if each["id"] == alarm["id"])
    assert (changed["hour"], changed["minute"]) == (23, 7)


def test_an_editor_that_measures_real_time_saves(mobilegym):
    mobilegym.do(opening("notes"), tap("新建笔记"), ("system.type", {"value": "Ferry times"}), "system.home")
    assert "Ferry times" in str(mobilegym.app("notes"))


def test_the_sheet_takes_every_kind_of_field(mobilegym):
    fields = [
        {"type": "choice", "label": "Which", "options": ["Tea cup", "Tea"]},
        {"type": "choice", "label": "When", "options": ["Monday", "Friday"], "repeatable": True},
        {"type": "text", "label": "Where", "repeatable": True},
        *[{"type": "number", "label": f"Count {n}"} for n in range(4)],
    ]
    answers = ["Tea", ["Friday", "Monday"], ["Oslo", "Lima"], "1", "2", "3", "4"]
    mobilegym.set_state({"apps": {"answer_sheet": {"fields": fields}}})
    assert mobilegym.fill_sheet(answers).ok
    sheet = mobilegym.app("answer_sheet")
    assert (list(sheet["answers"].values()), sheet["submitted"]) == (answers, True)


def test_an_app_shows_a_providers_records_again_after_a_reset(mobilegym):
    def open_messages():
        mobilegym.reset(["sms"])
        mobilegym.open_app("sms")
        return mobilegym.texts()

    pristine = open_messages()
    [conversation, *_] = mobilegym.get_state()["os"]["providers"]["sms"]["conversations"]
    mobilegym.do(("system.tap", {"text": conversation["sender"], "gesture": "longPress"}))
    mobilegym.do(("system.tap", {"text": "删除"}))
    assert mobilegym.texts() != pristine
    assert open_messages() == pristine
