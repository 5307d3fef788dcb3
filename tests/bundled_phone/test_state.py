"""__SIM__ and __SIM_TIME__: reading, patching and restoring the state."""

import pytest
from playwright.sync_api import Error


def send_message(screen, text):
    screen.open("wechat", "/chat/c2")
    screen.use("chat.message.input")
    screen.type(text)
    screen.use("chat.message.submit")


def test_the_phone_boots_on_the_launcher(screen):
    state = screen.state()
    assert [app["id"] for app in state["os"]["installedApps"]] == ["wechat", "shop", "clock", "answer_sheet"]
    assert set(state["apps"]) == {"wechat", "shop", "clock", "answer_sheet"}
    assert state["os"]["isLauncherVisible"]
    assert (state["os"]["tasks"], state["os"]["activeAppId"], screen.path()) == ([], None, None)


def test_a_deep_patch_merges_objects_replaces_lists_and_stores_null(screen):
    screen.open("shop", "/account")
    before = screen.data("shop")
    screen.patch("shop", {"user": {"name": "Ada", "email": None}, "settings": {}, "searchHistory": ["pan"]})
    user = before["user"] | {"name": "Ada", "email": None}
    assert screen.data("shop") == before | {"user": user, "searchHistory": ["pan"]}
    assert "Ada" in screen.text()


def test_list_keys_append_update_and_delete(screen):
    screen.patch("clock", {"alarms": [{"id": 1, "on": True}, {"id": 2, "on": True}, {"id": 3, "on": False}]})
    patch = {
        "alarms[on=true]": {"tags[]": "early"},
        "alarms[id=2]": None,
        "alarms[id=9]": {"on": True},
        "alarms[]": [{"id": 4}, {"id": 5}],
    }
    screen.patch("clock", patch)
    expected = [{"id": 1, "on": True, "tags": ["early"]}, {"id": 3, "on": False}, {"id": 4}, {"id": 5}]
    assert screen.data("clock")["alarms"] == expected


def test_a_shallow_patch_replaces_top_level_keys_and_removes_undefined_ones(screen):
    before = screen.data("clock")
    screen.patch("clock", {"settings": {"use24Hours": False}, "extra": 1}, deep=False)
    assert screen.data("clock") == before | {"settings": {"use24Hours": False}, "extra": 1}
    screen.page.evaluate("__SIM__.setState({apps: {clock: {extra: undefined}}}, {deep: false})")
    assert "extra" not in screen.data("clock")


@pytest.mark.parametrize("deep", [True, False])
def test_an_earlier_snapshot_restores_everything(screen, deep):
    screen.open("clock", "/alarm/a2")
    screen.tap('[aria-label="Hour"] >> text="08"')
    earlier, shown = screen.state(), screen.text()
    send_message(screen, "hello")
    screen.patch("answer_sheet", {"answers": {"0": "7"}})
    screen.call("__SIM_TIME__.setSimulatedTime", "2031-01-01 00:00", False)
    screen.call("__SIM__.setState", earlier, {"deep": deep})
    assert (screen.state(), screen.text()) == (earlier, shown)


def test_a_replay_after_a_reset_gives_the_same_state(screen):
    pristine = screen.state()
    send_message(screen, "你好")
    first = screen.state()
    screen.call("__SIM__.resetState")
    assert screen.state() == pristine
    send_message(screen, "你好")
    assert screen.state() == first
    assert first["apps"]["wechat"]["chats"][1]["messages"][-1]["text"] == "你好"


def test_a_patch_survives_its_reload_and_reset_forgets_it(screen):
    pristine = screen.state()
    with screen.page.expect_event("load"):
        screen.patch("shop", {"user": {"points": 1}}, reload=True)
    screen.wait_until_ready()
    assert screen.data("shop")["user"]["points"] == 1
    with screen.page.expect_event("load"):
        screen.page.evaluate("void __SIM__.reset()")
    screen.wait_until_ready()
    assert screen.state() == pristine


@pytest.mark.parametrize(
    ("patch", "message"),
    [
        ({"apps": {"clock": {"alarms": []}, "nope": {}}}, 'unknown app "nope"'),
        ({"apps": {"clock": 3}}, "must be an object"),
        ({"os": {"tasks": [{}]}}, "os.tasks"),
        ([], "a state patch looks like"),
    ],
)
def test_a_bad_patch_is_refused_whole(screen, patch, message):
    before = screen.state()
    with pytest.raises(Error, match=message):
        screen.call("__SIM__.setState", patch)
    assert screen.state() == before


def test_the_clock_is_frozen_and_reads_the_same_in_every_time_zone(boot, phone_url):
    for zone in ("Pacific/Honolulu", "Asia/Tokyo"):
        screen = boot(phone_url, timezone_id=zone)
        assert screen.call("__SIM_TIME__.now") == 1742203800000
        screen.call("__SIM_TIME__.setSimulatedTime", "2030-06-01 23:45", False)
        time = screen.state()["os"]["time"]
        assert (time["date"], time["formatted"], time["dayOfWeek"]) == ("2030-06-01", "23:45", "Saturday")
        assert "23:45" in screen.text()


def test_the_clock_can_flow_or_follow_the_host(screen):
    screen.call("__SIM_TIME__.setSimulatedTime", 1000)
    screen.page.wait_for_function("__SIM_TIME__.now() > 1000")
    screen.call("__SIM_TIME__.setRealTime")
    assert screen.call("__SIM_TIME__.getConfig") == {"mode": "real"}
    with pytest.raises(Error, match="is no time"):
        screen.call("__SIM_TIME__.setSimulatedTime", "soon")
