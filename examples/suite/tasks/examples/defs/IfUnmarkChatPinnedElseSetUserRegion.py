# ruff: noqa: N999, RUF012
from taskkit.sdk import BaseTask

from ..shared.checks import Checks
from ..shared.start import Start


class IfUnmarkChatPinnedElseSetUserRegion(BaseTask):
    """Verdict: if `is_on`, the named item has lost the mark `pinned`;
    otherwise “Region” is the requested option. The other goal stays unmet.
    Injection: the goal starts unmet, and look-alike records are added.
    """

    templates = [
        "Open WeChat and see whether “Find me by phone number” under “Privacy” is on. If so, unpin the chat “Bruno Teixeira”; otherwise choose “Toronto” for “Region”.",
        "In WeChat, if “Find me by phone number” under “Privacy” is on, unpin the chat “Bruno Teixeira”. Otherwise, set “Region” to “Toronto”.",
        "Check WeChat for me: if “Find me by phone number” under “Privacy” is on, unpin the chat “Bruno Teixeira”; if not, change “Region” to “Toronto”.",
    ]
    apps = ["wechat"]
    scope = "S1"
    objective = "operate"
    composition = "deep_dive"
    difficulty = "L2"
    capabilities = ["reasoning", "edit", "settings"]
    parameters = {"is_on": {"type": "bool", "default": True}}

    async def _post_sample(self, env):
        start = Start(await env.get_state())
        start.set("apps.wechat.settings.privacy.findByPhone", self.p.is_on)
        start.set("apps.wechat.chats[id=c3].pinned", True)
        start.add_look_alike("apps.wechat.chats[id=c3]", "extra_a", "name", "Bruno Teixeira (old)")
        start.set_other(
            "apps.wechat.user.region", "Toronto", ["Chengdu", "Hangzhou", "Lisbon", "Singapore", "Toronto"]
        )
        await env.set_state(start.patch)

    def check_goals(self, input):
        checks = Checks(input)
        return [
            checks.either(
                self.p.is_on,
                checks.value("apps.wechat.chats[id=c3].pinned", False),
                checks.value("apps.wechat.user.region", "Toronto"),
            )
        ]

    def get_expected_changes(self, input):
        if self.p.is_on:
            return ["apps.wechat.chats[id=c3].pinned", "apps.wechat.chats[id=c3].unread"]
        return ["apps.wechat.user.region"]

    def solution(self, look):
        yield from ["tab.me", "settings.open", "privacy.open"]
        if self.p.is_on:
            yield from [
                "system.back",
                "system.back",
                "tab.chats",
                {"id": "chat.open", "params": {"chatId": "c3"}},
                "chatInfo.open",
                "chatInfo.pin.toggle",
            ]
        else:
            yield from [
                "system.back",
                "system.back",
                "profile.open",
                "profile.region.open",
                "profile.region.select.toronto",
            ]
