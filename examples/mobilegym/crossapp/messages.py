"""Passing a result on: in a chat, a moment, an SMS or a note."""

from crossapp.steps import BACK, ENTER, open_app, step, tap, tap_icon, write


def send_wechat(look, name, text):
    yield open_app("wechat")
    yield from send_from_chat_list(look, name, text)


def send_from_chat_list(look, name, text):
    wechat = look()["apps"]["wechat"]
    contact = next(contact for contact in wechat["contacts"] if contact["name"] == name)
    if not any(chat["id"] == contact["wxid"] for chat in wechat["chats"]):
        yield "search.open"
        yield write(name)
    yield step("chat.open", id=contact["wxid"])
    yield write(text)
    yield tap("发送")


def send_sms(name, text):
    yield open_app("sms")
    yield tap_icon("plus")
    yield write(name, field="收信人")
    yield tap(name)
    yield write(text, field="短信")
    yield ENTER


def write_note(title, text):
    yield open_app("notes")
    yield tap("新建笔记")
    yield write(title, field="标题")
    yield write(text, field=1)
    yield BACK  # closes the keyboard
    yield BACK
