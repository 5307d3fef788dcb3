from taskkit.sdk import CriteriaTask


class SetLamp(CriteriaTask):
    """Verdict: lamp is {state}."""

    templates = ["Turn the lamp {state}."]
    apps = ["hall"]
    scope = "S1"
    objective = "operate"
    composition = "atomic"
    difficulty = "L1"
    capabilities = ["edit"]
    parameters = {
        "state": {"type": "bool", "values": {"on": True, "off": False}, "default": True}
    }
    criteria = {"lamp": "{state}"}
    optimal_paths = [["lamp.toggle"]]

    async def _post_sample(self, env):
        await self._invert_criteria(env)
