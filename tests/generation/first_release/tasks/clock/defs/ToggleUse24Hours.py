# ruff: noqa: N999, RUF012
from taskkit.sdk import CriteriaTask

from ..shared.start import Start


class ToggleUse24Hours(CriteriaTask):
    """Verdict: “24-hour time” is as requested.
    Injection: the goal starts unmet.
    """

    templates = [
        "Please turn {toggle} “24-hour time” under “Settings” in Clock.",
        "In Clock, switch “24-hour time” {toggle} under “Settings”.",
        "Open Clock and set “24-hour time” under “Settings” to {toggle}.",
    ]
    apps = ["clock"]
    scope = "S1"
    objective = "operate"
    composition = "atomic"
    difficulty = "L1"
    capabilities = ["settings"]
    parameters = {
        "toggle": {
            "type": "bool",
            "values": {"on": True, "off": False},
            "default": True,
        }
    }
    criteria = {"settings.use24Hours": "{toggle}"}
    optimal_paths = [["tab.settings", "settings.use24Hours.toggle"]]

    async def _post_sample(self, env):
        start = Start(await env.get_state())
        start.set_other("apps.clock.settings.use24Hours", self.p.toggle)
        await env.set_state(start.patch)
