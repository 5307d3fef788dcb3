# ruff: noqa: N999, RUF012
from taskkit.sdk import BaseTask

from ..shared.checks import Checks
from ..shared.start import Start


class ToggleNotificationsMessagesAndMore(BaseTask):
    """Verdict: “Message alerts” is as requested,
    and “Post audience” is the requested option,
    and `name` is the requested text.
    Injection: the goal starts unmet.
    """

    templates = [
        "In WeChat, switch “Message alerts” {toggle} under “Notifications”, choose “{audience}” for “Post audience” under “Privacy”, and change my name to “Ari Rivers”.",
        "Please do this in WeChat: set “Message alerts” under “Notifications” to {toggle}, set “Post audience” under “Privacy” to “{audience}”, and set my name to “Ari Rivers”.",
        "I need a few things done in WeChat: turn {toggle} “Message alerts” under “Notifications”, change “Post audience” under “Privacy” to “{audience}”, and update my name to “Ari Rivers”.",
    ]
    apps = ["wechat"]
    scope = "S1"
    objective = "operate"
    composition = "sequential"
    difficulty = "L3"
    capabilities = ["settings", "edit"]
    parameters = {
        "toggle": {"type": "bool", "values": {"on": True, "off": False}, "default": True},
        "audience": {
            "type": "enum",
            "values": {"Everyone": "everyone", "Friends": "friends", "Only me": "private"},
            "default": "everyone",
        },
    }
    expected_changes = [
        "apps.wechat.settings.notifications.messages",
        "apps.wechat.settings.privacy.audience",
        "apps.wechat.user.name",
    ]
    optimal_paths = [
        [
            "tab.me",
            "settings.open",
            "notifications.open",
            "notifications.messages.toggle",
            "system.back",
            "privacy.open",
            "privacy.audience.open",
            "privacy.audience.select.{audience}",
            "system.back",
            "system.back",
            "system.back",
            "profile.open",
            "profile.name.open",
            {"id": "profile.name.input", "params": {"value": "Ari Rivers"}},
            "profile.name.submit",
        ]
    ]

    async def _post_sample(self, env):
        start = Start(await env.get_state())
        start.set_other("apps.wechat.settings.notifications.messages", self.p.toggle)
        start.set_other(
            "apps.wechat.settings.privacy.audience", self.p.audience, ["everyone", "friends", "private"]
        )
        start.clear_if("apps.wechat.user.name", "Ari Rivers")
        await env.set_state(start.patch)

    def check_goals(self, input):
        checks = Checks(input)
        return [
            checks.value("apps.wechat.settings.notifications.messages", self.p.toggle),
            checks.value("apps.wechat.settings.privacy.audience", self.p.audience),
            checks.value("apps.wechat.user.name", "Ari Rivers"),
        ]
