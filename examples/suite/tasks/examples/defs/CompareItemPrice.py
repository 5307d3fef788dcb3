# ruff: noqa: N999, RUF012
from taskkit.sdk import AnswerTask

from ..shared.facts import Facts
from ..shared.start import Start


class CompareItemPrice(AnswerTask):
    """Verdict: the submitted answer is the difference in `price`.
    Injection: the answer is seeded, and look-alike records are added.
    """

    templates = [
        "Work out the difference in price between “Weekly plan ({word})” and “Spring list ({word})” in Shop.",
        "Tell me how much higher the price of “Weekly plan ({word})” is than that of “Spring list ({word})” in Shop.",
        "By how much does the price of “Weekly plan ({word})” exceed that of “Spring list ({word})” in Shop?",
    ]
    apps = ["shop"]
    scope = "S1"
    objective = "query"
    composition = "deep_dive"
    difficulty = "L1"
    capabilities = ["extract", "reasoning"]
    parameters = {
        "word": {"type": "enum", "values": ["Garden", "Rowing", "Moving"], "default": "Garden"},
        "first": {"type": "int", "min": 520, "max": 987, "default": 753},
        "second": {"type": "int", "min": 102, "max": 480, "default": 291},
    }
    answer_fields = [{"type": "number", "label": "Difference"}]
    optimal_paths = [[]]

    async def _post_sample(self, env):
        start = Start(await env.get_state())
        start.add_copies(
            "apps.shop.items[id=i1]",
            "name",
            {
                "extra_b": f"Weekly plan ({self.p.word})",
                "extra_c": f"Spring list ({self.p.word})",
                "extra_d": f"Holiday review ({self.p.word})",
                "extra_e": f"Evening kit ({self.p.word})",
                "extra_f": f"Family list ({self.p.word})",
                "extra_g": f"Monthly review ({self.p.word})",
            },
            4,
        )
        start.add_copies(
            "apps.shop.items[id=i1]",
            "name",
            {"extra_h": "Weekly plan (Studio)", "extra_i": "Spring list (Studio)"},
        )
        start.set("apps.shop.items[id=extra_b].price", self.p.first)
        start.set("apps.shop.items[id=extra_c].price", self.p.second)
        await env.set_state(start.patch)

    def get_answer(self, input):
        return Facts(input).difference(
            "apps.shop.items[id=extra_b].price", "apps.shop.items[id=extra_c].price"
        )
