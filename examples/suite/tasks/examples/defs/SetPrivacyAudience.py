# ruff: noqa: N999, RUF012
from taskkit.sdk import CriteriaTask

from ..shared.start import Start


class SetPrivacyAudience(CriteriaTask):
    """Verdict: “Post audience” is the requested option.
    Injection: the goal starts unmet.
    """

    templates = [
        "In WeChat, change “Post audience” under “Privacy” to “{audience}”.",
        "Open WeChat and choose “{audience}” for “Post audience” under “Privacy”.",
        "Please set “Post audience” under “Privacy” to “{audience}” in WeChat.",
    ]
    apps = ["wechat"]
    scope = "S1"
    objective = "operate"
    composition = "atomic"
    difficulty = "L2"
    capabilities = ["settings"]
    parameters = {
        "audience": {
            "type": "enum",
            "values": {"Everyone": "everyone", "Friends": "friends", "Only me": "private"},
            "default": "everyone",
        }
    }
    criteria = {"settings.privacy.audience": "{audience}"}
    optimal_paths = [
        [
            "tab.me",
            "settings.open",
            "privacy.open",
            "privacy.audience.open",
            "privacy.audience.select.{audience}",
        ]
    ]

    async def _post_sample(self, env):
        start = Start(await env.get_state())
        start.set_other(
            "apps.wechat.settings.privacy.audience", self.p.audience, ["everyone", "friends", "private"]
        )
        await env.set_state(start.patch)
