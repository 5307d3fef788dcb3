"""Gestures, from __SIM_INPUT__ and from a person."""

import pytest
from playwright.sync_api import Error

HOUR = '[role="listbox"][aria-label="Hour"]'
DESKTOP = {"viewport": {"width": 1200, "height": 900}, "is_mobile": False, "has_touch": False}


def chosen_hour(screen):
    return screen.page.inner_text(f'{HOUR} [aria-selected="true"]')


def test_a_tap_reaches_only_what_is_on_top(screen):
    screen.open("wechat", "/chat/c1/info")
    switch = screen.centre('[data-action="chatInfo.mute.toggle"]')
    screen.use("chatInfo.clear.open")
    screen.call("__SIM_INPUT__.tap", *switch)
    assert (screen.path(), screen.data("wechat")["chats"][0]["muted"]) == ("/chat/c1/info", False)
    screen.call("__SIM_INPUT__.tap", *switch)
    assert screen.data("wechat")["chats"][0]["muted"]
    assert screen.count('[role="switch"][aria-label="Mute notifications"][aria-checked="true"]') == 1


@pytest.mark.parametrize(("ms", "path"), [(800, "/chat/c3/menu"), (100, "/chat/c3")])
def test_a_press_is_long_only_if_it_is_held(screen, ms, path):
    screen.open("wechat")
    centre = screen.call("__SIM_QUERY__.getRectByTrigger", "chatMenu.open", {"chatId": "c3"})["center"]
    screen.call("__SIM_INPUT__.longPress", centre["x"], centre["y"], ms)
    assert screen.path() == path


def test_typing_keeps_focus_and_caret_and_enter_sends(screen):
    screen.open("wechat", "/chat/c1")
    with pytest.raises(Error, match="tap one first"):
        screen.type("lost")
    screen.use("chat.message.input")
    screen.type("ac")
    screen.page.keyboard.press("ArrowLeft")
    screen.patch("wechat", {"chats[id=c1]": {"messages": []}})
    screen.page.keyboard.type("b")
    screen.call("__SIM_INPUT__.enter")
    assert [message["text"] for message in screen.data("wechat")["chats"][0]["messages"]] == ["abc"]
    assert screen.page.input_value("input") == ""


def test_the_soft_keyboard_takes_room_and_types(screen):
    screen.open("wechat", "/search")
    room = screen.call("__getScrollMeta__")["main"]["viewport"]
    screen.use("search.query.input")
    assert screen.call("__getScrollMeta__")["main"]["viewport"] < room - 150
    for key in ("⇧", "H", "⇧", "u", "x", "⌫"):
        screen.tap(f'.key:text-is("{key}")')
    assert screen.page.input_value("input") == "Hu"
    assert screen.count('[data-trigger="contact.open"]') == 1


def test_scroll_outlasts_changes_and_a_visit_but_not_the_app(screen):
    screen.open("shop")
    screen.call("__SIM_INPUT__.swipe", [180, 600], [180, 400], {"inertia": False})
    screen.patch("shop", {"cart": []})
    assert screen.scrolled() == 200
    screen.call("__SIM_INPUT__.tap", 150, 400)
    assert (screen.path()[:6], screen.scrolled()) == ("/item/", 0)
    screen.back()
    assert screen.scrolled() == 200
    screen.call("__OS__.closeApp", "shop")
    screen.open("shop")
    assert screen.scrolled() == 0


def test_a_menu_leaves_the_list_under_it_where_it_was(screen):
    screen.open("clock")
    screen.call("__SIM_INPUT__.swipe", {"x": 150, "y": 500}, {"x": 150, "y": 460})
    screen.call("__SIM_INPUT__.longPress", 150, 400)
    assert (screen.path().endswith("/delete"), screen.scrolled()) == (True, 66)


def test_a_wheel_is_set_by_a_tap_or_a_swipe_and_snaps(screen):
    screen.open("clock", "/alarm/a2")
    x, y = screen.centre(HOUR)
    screen.call("__SIM_INPUT__.tap", x, y + 80)
    assert chosen_hour(screen) == "09"
    screen.call("__SIM_INPUT__.swipe", [x, y], [x, y - 130], {"inertia": False})
    assert chosen_hour(screen) == "12"
    assert screen.centre(f'{HOUR} [aria-selected="true"]') == (x, y)
    screen.use("alarm.form.submit")
    assert screen.data("clock")["alarms"][1]["time"] == "12:00"


def test_a_person_can_use_it_with_a_mouse_and_keyboard(boot, phone_url):
    screen = boot(phone_url, **DESKTOP)
    page, mouse = screen.page, screen.page.mouse
    assert page.locator("#phone").bounding_box() == {"x": 420, "y": 50, "width": 360, "height": 800}
    page.click('text="Clock"')
    page.click('[aria-label="New alarm"]')
    x, y = screen.centre(HOUR)
    mouse.move(x, y)
    mouse.down()
    mouse.move(x, y - 80, steps=4)
    mouse.up()
    page.wait_for_selector(f'{HOUR} [aria-selected="true"]:text-is("10")')
    mouse.wheel(0, 80)
    page.wait_for_selector(f'{HOUR} [aria-selected="true"]:text-is("12")')
    page.click('text="Label"')
    page.keyboard.type("Lunch")
    page.click('text="Save"')
    added = screen.data("clock")["alarms"][-1]
    assert (added["id"], added["time"], added["label"]) == ("a10", "12:00", "Lunch")

    page.hover('text="Wake up"')
    mouse.down()
    page.wait_for_selector('[role="alertdialog"]')
    mouse.up()
    assert screen.path() == "/alarm/a2/delete"
    page.keyboard.press("Escape")
    assert screen.path() == "/"
    page.click('[aria-label="Home"]')
    assert screen.path() is None
