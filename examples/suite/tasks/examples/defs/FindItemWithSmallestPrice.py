# ruff: noqa: N999, RUF012
from taskkit.sdk import AnswerTask

from ..shared.draws import some_numbers
from ..shared.facts import Facts
from ..shared.start import Start


class FindItemWithSmallestPrice(AnswerTask):
    """Verdict: the submitted answer names the record with the word whose `price` is smallest.
    Injection: the answer is seeded, and look-alike records are added.
    """

    templates = [
        "Of the items in Shop with “{word}” in their name, which has the lowest price? Give its full name.",
        "Compare the items in Shop that have “{word}” in their name, and tell me the full name of the one with the lowest price.",
        "Find the item in Shop with “{word}” in its name and the lowest price. What is its full name?",
    ]
    apps = ["shop"]
    scope = "S1"
    objective = "query"
    composition = "deep_dive"
    difficulty = "L1"
    capabilities = ["extract", "reasoning"]
    parameters = {
        "word": {"type": "enum", "values": ["Garden", "Rowing", "Moving"], "default": "Garden"},
        "_first": {
            "sampler": some_numbers(["first", "second", "third", "fourth"], 102, 987),
            "fields": {"first": "first", "second": "second", "third": "third", "fourth": "fourth"},
        },
        "first": {"type": "int", "default": 966},
        "second": {"type": "int", "default": 496},
        "third": {"type": "int", "default": 878},
        "fourth": {"type": "int", "default": 532},
    }
    answer_fields = [{"type": "text", "label": "Name", "hint": "Exactly as the app shows it"}]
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
        start.set("apps.shop.items[id=extra_d].price", self.p.third)
        start.set("apps.shop.items[id=extra_e].price", self.p.fourth)
        start.set("apps.shop.items[id=extra_h].price", 97)
        await env.set_state(start.patch)

    def get_answer(self, input):
        return Facts(input).smallest("apps.shop.items", "name", self.p.word, "price")
