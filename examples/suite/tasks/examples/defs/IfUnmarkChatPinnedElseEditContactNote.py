# Built from programs/IfUnmarkChatPinnedElseEditContactNote.task. Digests: b86c51f7 b74d2c85
# ruff: noqa: N999, RUF012
from taskkit.sdk import BaseTask

from ..shared.checks import Checks
from ..shared.places import read
from ..shared.start import fair_start
from ..shared.steps import allow_list, step
from ..shared.values import named, records


class IfUnmarkChatPinnedElseEditContactNote(BaseTask):
    """Verdict: `pinned` is as requested; `note` is as requested, each where the program calls for it and
    nowhere else.
    Injection: the goals start unmet, and what the task reads is drawn by seed, without ties.
    """

    templates = [
        "In WeChat, if “Sound” under “Notifications” is on, unpin the chat “{chat}”. Otherwise, change the note of the contact “{contact}” to “Remember to book a table”.",
        "Check WeChat for me: if “Sound” under “Notifications” is on, unpin the chat “{chat}”; if not, set the note of the contact “{contact}” to “Remember to book a table”.",
        "Open WeChat and see whether “Sound” under “Notifications” is on. If so, unpin the chat “{chat}”; otherwise update the note of the contact “{contact}” to “Remember to book a table”.",
    ]
    apps = ["wechat"]
    scope = "S1"
    objective = "operate"
    composition = "deep_dive"
    difficulty = "L3"
    capabilities = ["edit", "reasoning"]
    parameters = {
        "chat": {"type": "enum", "values": ["陈思远"], "default": "陈思远"},
        "contact": {"type": "enum", "values": ["Kira Volkova"], "default": "Kira Volkova"},
        "holds": {"type": "bool", "default": True},
    }

    def arrange(self, start):
        start.vary("apps.wechat.settings.notifications.sound")
        state = start.state
        chat = named(records(state, "apps.wechat.chats"), "name", self.p.chat)
        start.require(
            bool(read(state, "apps.wechat.settings.notifications.sound")) == self.p.holds,
            "the case that was drawn",
        )
        if self.p.holds:
            start.set(f"apps.wechat.chats[id={chat['id']}].pinned", True)
        start.add_look_alike(
            f"apps.wechat.chats[name={self.p.chat}]", "extra_u", "name", f"{self.p.chat} (old)"
        )
        start.add_look_alike(
            f"apps.wechat.contacts[name={self.p.contact}]", "extra_v", "name", f"{self.p.contact} (old)"
        )

    async def _post_sample(self, env):
        start = fair_start(self, await env.get_state())
        await env.set_state(start.patch)

    def check_goals(self, input):
        state = input.init_obs.state
        chat = named(records(state, "apps.wechat.chats"), "name", self.p.chat)
        contact = named(records(state, "apps.wechat.contacts"), "name", self.p.contact)
        checks = Checks(input, self.description)
        goals = []
        if read(state, "apps.wechat.settings.notifications.sound"):
            goals.append(checks.value(f"apps.wechat.chats[id={chat['id']}].pinned", False))
        else:
            goals.append(
                checks.value(f"apps.wechat.contacts[id={contact['id']}].note", "Remember to book a table")
            )
        return checks.only(goals, "apps.wechat.chats[id=*].pinned", "apps.wechat.contacts[id=*].note")

    def get_expected_changes(self, input):
        state = input.init_obs.state
        chat = named(records(state, "apps.wechat.chats"), "name", self.p.chat)
        contact = named(records(state, "apps.wechat.contacts"), "name", self.p.contact)
        changes = ["apps.wechat.chats[id=*].unread"]
        if read(state, "apps.wechat.settings.notifications.sound"):
            changes += [
                f"apps.wechat.chats[id={chat['id']}].unread",
                f"apps.wechat.chats[id={chat['id']}].pinned",
            ]
        else:
            changes += [f"apps.wechat.contacts[id={contact['id']}].note"]
        return allow_list(state, changes)

    def solution(self, look):
        state = look()
        chat = named(records(state, "apps.wechat.chats"), "name", self.p.chat)
        contact = named(records(state, "apps.wechat.contacts"), "name", self.p.contact)
        yield "tab.me"
        yield "settings.open"
        yield "notifications.open"
        yield "system.skim"
        if read(state, "apps.wechat.settings.notifications.sound"):
            yield {"id": "system.back", "params": {"page": "/", "tab": "Chats"}}
            yield step("chat.open", chatId=chat["id"])
            yield "chatInfo.open"
            yield "chatInfo.pin.toggle"
        else:
            yield {"id": "system.back", "params": {"page": "/", "tab": "Chats"}}
            yield "tab.contacts"
            yield step("contact.open", contactId=contact["id"])
            yield "contactNote.open"
            yield {"id": "contactNote.text.input", "params": {"value": "Remember to book a table"}}
            yield "contactNote.text.submit"
