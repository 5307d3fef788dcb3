# ruff: noqa: N999, RUF012
from taskkit.sdk import BaseTask

from ..shared.checks import Checks
from ..shared.draws import one_record
from ..shared.start import Start


class RemoveCityShown(BaseTask):
    """Verdict: “Remove city” has taken effect.
    Injection: look-alike records are added.
    """

    templates = [
        "Please remove the city “{city}” in Clock.",
        "In Clock, remove the city “{city}”.",
        "Open Clock and remove the city “{city}”.",
    ]
    apps = ["clock"]
    scope = "S1"
    objective = "operate"
    composition = "atomic"
    difficulty = "L1"
    capabilities = ["delete"]
    parameters = {
        "_city": {
            "sampler": one_record(
                "apps.clock.cities",
                {"city": "name", "city_id": "id"},
                "id",
                ["reykjavik", "nairobi", "tokyo"],
            ),
            "fields": {"city": "city", "city_id": "city_id"},
        },
        "city": {"type": "string", "default": "Reykjavik"},
        "city_id": {"type": "string", "default": "reykjavik"},
    }
    expected_changes = ["apps.clock.cities[id={city_id}].shown"]
    optimal_paths = [
        ["tab.world", {"id": "world.item.remove", "params": {"cityId": "{city_id}"}}]
    ]

    async def _post_sample(self, env):
        start = Start(await env.get_state())
        start.set(f"apps.clock.cities[id={self.p.city_id}].shown", True)
        start.add_look_alike(
            f"apps.clock.cities[id={self.p.city_id}]",
            "extra_a",
            "name",
            f"{self.p.city} (old)",
        )
        await env.set_state(start.patch)

    def check_goals(self, input):
        checks = Checks(input)
        return [checks.value(f"apps.clock.cities[id={self.p.city_id}].shown", False)]
