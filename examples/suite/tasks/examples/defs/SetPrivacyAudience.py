# Built from programs/SetPrivacyAudience.task. Digests: 4409a14f 742a64f9
# ruff: noqa: N999, RUF012
from taskkit.sdk import CriteriaTask


class SetPrivacyAudience(CriteriaTask):
    """Verdict: `audience` is as requested.
    Injection: the goals start unmet.
    """

    templates = [
        "Open WeChat and choose “{audience}” for “Post audience” under “Privacy”.",
        "Please set “Post audience” under “Privacy” to “{audience}” in WeChat.",
        "In WeChat, change “Post audience” under “Privacy” to “{audience}”.",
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
        await self._invert_criteria(env)
