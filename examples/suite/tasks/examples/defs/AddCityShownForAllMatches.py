# ruff: noqa: N999, RUF012
from taskkit.sdk import BaseTask

from ..shared.checks import Checks
from ..shared.start import Start


class AddCityShownForAllMatches(BaseTask):
    """Verdict: every record that has the word is changed as requested, and no other.
    Injection: look-alike records are added.
    """

    templates = [
        "In Clock, add every city with “{word}” in its name under “Add city”, and leave the rest alone.",
        "Open Clock and add every city with “{word}” in its name under “Add city”. Don't touch the others.",
        "In Clock, please add every city with “{word}” in its name under “Add city”. Nothing else should change.",
    ]
    apps = ["clock"]
    scope = "S1"
    objective = "operate"
    composition = "sequential"
    difficulty = "L2"
    capabilities = ["edit"]
    parameters = {
        "word": {"type": "enum", "values": ["Garden", "Rowing", "Moving"], "default": "Garden"},
        "amount": {"type": "enum", "values": [3, 2], "default": 3},
    }
    expected_changes = [
        "apps.clock.cities[id=extra_b].shown",
        "apps.clock.cities[id=extra_c].shown",
        "apps.clock.cities[id=extra_d].shown",
    ]

    async def _post_sample(self, env):
        start = Start(await env.get_state())
        start.set("apps.clock.cities[id=honolulu].shown", False)
        start.add_copies(
            "apps.clock.cities[id=honolulu]",
            "name",
            {
                "extra_b": f"Weekly plan ({self.p.word})",
                "extra_c": f"Spring list ({self.p.word})",
                "extra_d": f"Holiday review ({self.p.word})",
            },
            self.p.amount,
        )
        start.add_copies(
            "apps.clock.cities[id=honolulu]",
            "name",
            {"extra_e": "Weekly plan (Studio)", "extra_f": "Spring list (Studio)"},
        )
        await env.set_state(start.patch)

    def check_goals(self, input):
        checks = Checks(input)
        return [checks.each("apps.clock.cities", "id", "name", self.p.word, {"shown": True})]

    def solution(self, look):
        yield from [
            "tab.world",
            "addCity.open",
            {"id": "addCity.item.add", "params": {"cityId": "extra_b"}},
            {"id": "addCity.item.add", "params": {"cityId": "extra_c"}},
        ]
        if self.p.amount == 3:
            yield from [{"id": "addCity.item.add", "params": {"cityId": "extra_d"}}]
