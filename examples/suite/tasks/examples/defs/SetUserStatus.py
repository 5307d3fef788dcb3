# Built from programs/SetUserStatus.task. Digests: 679d7b8b 971716fd
# ruff: noqa: N999, RUF012
from taskkit.sdk import BaseTask

from ..shared.checks import Checks
from ..shared.draws import some_text
from ..shared.start import Start


class SetUserStatus(BaseTask):
    """Verdict: `status` is as requested.
    Injection: the goals start unmet.
    """

    templates = [
        "In WeChat, update my status to “{status}”.",
        "Open WeChat and change my status to “{status}”.",
        "Please set my status to “{status}” in WeChat.",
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
    expected_changes = ["apps.wechat.user.status"]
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
        start = Start.of(self, await env.get_state())
        start.clear_if("apps.wechat.user.status", self.p.status)
        await env.set_state(start.patch)

    def check_goals(self, input):
        checks = Checks(input, self.description)
        goals = [checks.value("apps.wechat.user.status", self.p.status)]
        return checks.only(goals, "apps.wechat.user.status")
