"""Passing a result on: in a chat or a note."""

from crossapp.steps import BACK, open_app, step, tap, write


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


def write_note(title, text):
    yield open_app("notes")
    yield tap("新建笔记")
    yield write(title, field="标题")
    yield write(text, field=1)
    yield BACK  # closes the keyboard
    yield BACK
