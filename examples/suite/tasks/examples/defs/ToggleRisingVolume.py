# Built from programs/ToggleRisingVolume.task. Digests: 42acc46b 34ed0048
# ruff: noqa: N999, RUF012
from taskkit.sdk import CriteriaTask


class ToggleRisingVolume(CriteriaTask):
    """Verdict: `risingVolume` is as requested.
    Injection: the goals start unmet.
    """

    templates = [
        "In Clock, set “Rising volume” under “Settings” to {toggle}.",
        "Open Clock and turn {toggle} “Rising volume” under “Settings”.",
        "Please switch “Rising volume” {toggle} under “Settings” in Clock.",
    ]
    apps = ["clock"]
    scope = "S1"
    objective = "operate"
    composition = "atomic"
    difficulty = "L1"
    capabilities = ["settings"]
    parameters = {"toggle": {"type": "bool", "values": {"on": True, "off": False}, "default": True}}
    criteria = {"settings.risingVolume": "{toggle}"}
    optimal_paths = [["tab.settings", "settings.risingVolume.toggle"]]

    async def _post_sample(self, env):
        await self._invert_criteria(env)
