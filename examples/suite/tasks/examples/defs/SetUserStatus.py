# ruff: noqa: N999, RUF012
from taskkit.sdk import CriteriaTask

from ..shared.draws import some_text
from ..shared.start import Start


class SetUserStatus(CriteriaTask):
    """Verdict: `status` is the requested text.
    Injection: the goal starts unmet.
    """

    templates = [
        "Open WeChat and set my status to “{status}”.",
        "Please update my status to “{status}” in WeChat.",
        "In WeChat, change my status to “{status}”.",
    ]
    apps = ["wechat"]
    scope = "S1"
    objective = "operate"
    composition = "atomic"
    difficulty = "L2"
    capabilities = ["edit"]
    parameters = {
        "status": {
            "type": "string",
            "sampler": some_text(
                ["Out hiking", "Busy writing", "On holiday", "Working late", "Offline"],
                [" until Monday", " this week", " for now", " all weekend"],
            ),
            "default": "Working late this week",
        }
    }
    criteria = {"user.status": "{status}"}
    optimal_paths = [
        [
            "tab.me",
            "profile.open",
            "profile.status.open",
            {"id": "profile.status.input", "params": {"value": "{status}"}},
            "profile.status.submit",
        ]
    ]

    async def _post_sample(self, env):
        start = Start(await env.get_state())
        start.clear_if("apps.wechat.user.status", self.p.status)
        await env.set_state(start.patch)
