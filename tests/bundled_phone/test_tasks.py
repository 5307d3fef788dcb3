"""__OS__: the launcher, the task stack, Back and Home."""

import pytest
from playwright.sync_api import Error


def test_an_icon_opens_its_app_in_an_activity(screen):
    screen.tap('[data-launcher="true"] >> text="Clock"')
    os = screen.call("__OS__.getState")
    [task] = os["tasks"]
    assert (os["activeAppId"], os["activeTaskId"], os["isLauncherVisible"]) == (
        "clock",
        task["taskId"],
        False,
    )
    assert screen.count(f"#activity-container-{task['stack'][-1]['activityId']}") == 1
    assert screen.call("__OS__.getAppRoute") == {"app": "clock", "path": "/"}


def test_back_closes_the_keyboard_then_the_page_then_the_app(screen):
    screen.open("wechat")
    screen.use("chat.open")
    screen.use("chat.message.input")
    seen = []
    for _ in range(4):
        seen.append((screen.call("__OS__.keyboard.isVisible"), screen.path()))
        screen.back()
    assert seen == [(True, "/chat/c1"), (False, "/chat/c1"), (False, "/"), (False, None)]


def test_tabs_replace_each_other_and_back_closes_a_dialog(screen):
    screen.open("shop")
    screen.use("tab.cart")
    screen.use("cart.clear.open")
    assert screen.path() == "/cart?dialog=clear"
    screen.back()
    assert screen.path() == "/cart"
    screen.back()
    assert screen.path() is None


def test_an_app_keeps_its_page_and_draft_until_it_is_closed(screen):
    screen.open("wechat", "/me/profile/status")
    screen.use("profile.status.input")
    screen.type("Busy", clear=True)
    screen.call("__SIM_INPUT__.home")
    screen.open("shop")
    screen.call("__OS__.launchApp", "wechat")
    assert screen.page.input_value("input") == "Busy"
    assert screen.state()["os"]["runningApps"] == ["shop", "wechat"]
    screen.call("__OS__.closeApp", "wechat")
    assert (screen.path(), screen.data("wechat")["_temp"]) == (None, {})
    screen.open("wechat")
    assert screen.path() == "/"


def test_leaving_a_page_drops_its_draft(screen):
    before = screen.data("wechat")
    screen.open("wechat", "/me/profile/name")
    screen.use("profile.name.input")
    screen.type(" Jr")
    screen.use("system.back")
    assert screen.data("wechat") == before


def test_recents_switches_and_closes_apps(screen):
    screen.open("shop", "/cart")
    screen.open("clock")
    screen.tap('[aria-label="Recents"]')
    assert screen.state()["os"]["isRecentsVisible"]
    screen.tap('[aria-label="Close Clock"]')
    screen.tap('text="Shop"')
    os = screen.state()["os"]
    assert (os["runningApps"], os["isRecentsVisible"], screen.path()) == (["shop"], False, "/cart")


def test_an_unknown_app_or_route_is_refused(screen):
    with pytest.raises(Error, match="installed: wechat, shop"):
        screen.open("nope")
    with pytest.raises(Error, match="not a declared state"):
        screen.open("shop", "/cart?dialog=nope")
    assert screen.state()["os"]["tasks"] == []


def test_the_page_of_a_deleted_record_says_so(screen):
    screen.open("clock", "/alarm/a1")
    screen.patch("clock", {"alarms[id=a1]": None})
    assert "no longer exists" in screen.text()
    screen.use("system.back")
    assert screen.path() == "/"
