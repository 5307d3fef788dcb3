from taskkit.sdk import CriteriaTask

from ..shared.start import Start


class ToggleFan(CriteriaTask):
    """Verdict: “Fan” is as requested.
    Injection: the goal starts unmet.
    """

    templates = [
        "Open Hall and set “Fan” to {toggle}.",
        "Please turn {toggle} “Fan” in Hall.",
        "In Hall, switch “Fan” {toggle}.",
    ]
    apps = ["hall"]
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
    criteria = {"fan": "{toggle}"}
    optimal_paths = [["fan.toggle"]]

    async def _post_sample(self, env):
        start = Start(await env.get_state())
        start.set_other("apps.hall.fan", self.p.toggle)
        await env.set_state(start.patch)
