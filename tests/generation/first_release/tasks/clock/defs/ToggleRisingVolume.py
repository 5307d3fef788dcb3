# ruff: noqa: N999, RUF012
from taskkit.sdk import CriteriaTask

from ..shared.start import Start


class ToggleRisingVolume(CriteriaTask):
    """Verdict: “Rising volume” is as requested.
    Injection: the goal starts unmet.
    """

    templates = [
        "Open Clock and set “Rising volume” under “Settings” to {toggle}.",
        "Please turn {toggle} “Rising volume” under “Settings” in Clock.",
        "In Clock, switch “Rising volume” {toggle} under “Settings”.",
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
    criteria = {"settings.risingVolume": "{toggle}"}
    optimal_paths = [["tab.settings", "settings.risingVolume.toggle"]]

    async def _post_sample(self, env):
        start = Start(await env.get_state())
        start.set_other("apps.clock.settings.risingVolume", self.p.toggle)
        await env.set_state(start.patch)
