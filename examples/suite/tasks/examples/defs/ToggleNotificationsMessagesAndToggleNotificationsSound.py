# Built from programs/ToggleNotificationsMessagesAndToggleNotificationsSound.task. Digests: 659d2592 bf52b785
# ruff: noqa: N999, RUF012
from taskkit.sdk import CriteriaTask


class ToggleNotificationsMessagesAndToggleNotificationsSound(CriteriaTask):
    """Verdict: `messages` is as requested; `sound` is as requested.
    Injection: the goals start unmet.
    """

    templates = [
        "In WeChat, set “Message alerts” under “Notifications” to {toggle}, and turn {toggle2} “Sound”.",
        "Please do this in WeChat: turn {toggle} “Message alerts” under “Notifications”, and switch “Sound” {toggle2}.",
        "I need a few things done in WeChat: switch “Message alerts” {toggle} under “Notifications”, and set “Sound” to {toggle2}.",
    ]
    apps = ["wechat"]
    scope = "S1"
    objective = "operate"
    composition = "sequential"
    difficulty = "L2"
    capabilities = ["settings"]
    parameters = {
        "toggle": {"type": "bool", "values": {"on": True, "off": False}, "default": True},
        "toggle2": {"type": "bool", "values": {"on": True, "off": False}, "default": True},
    }
    criteria = {"settings.notifications.messages": "{toggle}", "settings.notifications.sound": "{toggle2}"}
    optimal_paths = [
        [
            "tab.me",
            "settings.open",
            "notifications.open",
            "notifications.messages.toggle",
            "notifications.sound.toggle",
        ]
    ]

    async def _post_sample(self, env):
        await self._invert_criteria(env)
