# Built from programs/ToggleNotificationsMessagesAndSetUserNameAndMarkPostLiked.task. Digests: 97645112 9a6763fa
# ruff: noqa: N999, RUF012
from taskkit.sdk import BaseTask

from ..shared.checks import Checks
from ..shared.draws import one_record, some_text
from ..shared.start import Start
from ..shared.steps import allow_list


class ToggleNotificationsMessagesAndSetUserNameAndMarkPostLiked(BaseTask):
    """Verdict: `messages` is as requested; `name` is as requested; `liked` is as requested.
    Injection: the goals start unmet.
    """

    templates = [
        "I need a few things done in WeChat: turn {toggle} “Message alerts” under “Notifications”, set my name to “{new_name}”, and like the post “{post}”.",
        "In WeChat, switch “Message alerts” {toggle} under “Notifications”, update my name to “{new_name}”, and give the post “{post}” a like.",
        "Please do this in WeChat: set “Message alerts” under “Notifications” to {toggle}, change my name to “{new_name}”, and like the post “{post}”.",
    ]
    apps = ["wechat"]
    scope = "S1"
    objective = "operate"
    composition = "sequential"
    difficulty = "L3"
    capabilities = ["settings", "edit", "social"]
    parameters = {
        "toggle": {"type": "bool", "values": {"on": True, "off": False}, "default": True},
        "new_name": {
            "type": "string",
            "sampler": some_text(
                ["Sam", "Kit", "Jo", "Ari", "Noor", "Lee"], [" Rivers", " Marlow", " Linden", " Okafor"]
            ),
            "default": "Ari Rivers",
        },
        "_post": {
            "sampler": one_record("apps.wechat.posts", {"post": "text", "post_id": "id"}, "id", ["p2"]),
            "fields": {"post": "post", "post_id": "post_id"},
        },
        "post": {"type": "string", "default": "雨后的鼓浪屿真安静"},
        "post_id": {"type": "string", "default": "p2"},
    }
    optimal_paths = [
        [
            "tab.me",
            "settings.open",
            "notifications.open",
            "notifications.messages.toggle",
            {"id": "system.back", "params": {"page": "/me"}},
            "profile.open",
            "profile.name.open",
            {"id": "profile.name.input", "params": {"value": "{new_name}"}},
            "profile.name.submit",
            {"id": "system.back", "params": {"page": "/", "tab": "Chats"}},
            "tab.feed",
            {"id": "feed.item.like", "params": {"postId": "{post_id}"}},
        ]
    ]

    async def _post_sample(self, env):
        start = Start.of(self, await env.get_state())
        start.set("apps.wechat.settings.notifications.messages", not self.p.toggle)
        start.clear_if("apps.wechat.user.name", self.p.new_name)
        start.set(f"apps.wechat.posts[id={self.p.post_id}].liked", False)
        start.add_look_alike(
            f"apps.wechat.posts[text={self.p.post}]", "extra_u", "text", f"{self.p.post} (old)"
        )
        await env.set_state(start.patch)

    def check_goals(self, input):
        checks = Checks(input, self.description)
        goals = [
            checks.value("apps.wechat.settings.notifications.messages", self.p.toggle),
            checks.value("apps.wechat.user.name", self.p.new_name),
            checks.value(f"apps.wechat.posts[id={self.p.post_id}].liked", True),
        ]
        return checks.only(
            goals,
            "apps.wechat.settings.notifications.messages",
            "apps.wechat.user.name",
            "apps.wechat.posts[id=*].liked",
        )

    def get_expected_changes(self, input):
        state = input.init_obs.state
        changes = [
            "apps.wechat.chats[id=*].unread",
            "apps.wechat.settings.notifications.messages",
            "apps.wechat.user.name",
            f"apps.wechat.posts[id={self.p.post_id}].liked",
        ]
        return allow_list(state, changes)
