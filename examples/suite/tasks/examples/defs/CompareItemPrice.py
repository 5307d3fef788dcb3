# Built from programs/CompareItemPrice.task. Digests: 8c1fbdd5 b59b1294
# ruff: noqa: N999, RUF012
from taskkit.sdk import BaseTask

from ..shared.checks import Checks
from ..shared.mentions import mentions, written
from ..shared.start import fair_start
from ..shared.values import highest, largest, lowest, records, smallest


class CompareItemPrice(BaseTask):
    """Verdict: the submitted answer is right.
    Injection: what the task reads is drawn by seed, without ties.
    """

    templates = [
        "Work out the difference in price between “{first_name}” and “{second_name}” in Shop.",
        "Tell me how much higher the price of “{first_name}” is than that of “{second_name}” in Shop.",
        "By how much does the price of “{first_name}” exceed that of “{second_name}” in Shop?",
    ]
    apps = ["shop"]
    scope = "S1"
    objective = "query"
    composition = "deep_dive"
    difficulty = "L1"
    capabilities = ["extract", "reasoning"]
    parameters = {
        "word": {"type": "enum", "values": ["Garden", "Rowing", "Moving"], "default": "Garden"},
        "first_name": {"type": "string", "default": "Spring list (Garden)"},
        "second_name": {"type": "string", "default": "Spring kit (Garden)"},
    }
    answer_fields = [{"type": "number", "label": "Difference"}]
    expected_changes = ["apps.shop.searchHistory"]
    optimal_paths = [["system.skim"]]

    def find_matching_items(self, state):
        return [
            each
            for each in records(state, "apps.shop.items")
            if self.p.word.casefold() in each["name"].casefold()
        ]

    def find_more(self, state):
        matching_items = self.find_matching_items(state)
        return largest(matching_items, "price")

    def find_less(self, state):
        matching_items = self.find_matching_items(state)
        return smallest(matching_items, "price")

    def arrange(self, start):
        start.scatter(
            "apps.shop.items",
            "name",
            [
                f"Weekly plan ({self.p.word})",
                f"Spring list ({self.p.word})",
                f"Holiday review ({self.p.word})",
                f"Evening kit ({self.p.word})",
                f"Family list ({self.p.word})",
                f"Monthly review ({self.p.word})",
                f"Spring kit ({self.p.word})",
                f"Holiday plan ({self.p.word})",
            ],
            range(2, 3),
            like=["i1", "i2", "i3", "i4"],
        )
        start.scatter(
            "apps.shop.items",
            "name",
            ["Weekly plan (Studio)", "Spring list (Studio)"],
            [2],
            like=["i1", "i2", "i3", "i4"],
        )
        start.vary("apps.shop.items[*].price")
        state = start.state
        matching_items = self.find_matching_items(state)
        start.prefer(len(matching_items) > 1, "several matches")
        start.prefer(
            len(records(state, "apps.shop.items")) > len(matching_items),
            "a record that one condition leaves out",
        )
        start.prefer(
            highest(records(state, "apps.shop.items"), "price") != highest(matching_items, "price"),
            "a better one that is left out",
        )
        start.prefer(
            lowest(records(state, "apps.shop.items"), "price") != lowest(matching_items, "price"),
            "a better one that is left out",
        )

    async def _post_sample(self, env):
        start = fair_start(self, await env.get_state())
        state = start.state
        more = self.find_more(state)
        less = self.find_less(state)
        self.p.first_name = written(more["name"])
        self.p.second_name = written(less["name"])
        await env.set_state(start.patch)

    def check_goals(self, input):
        state = input.init_obs.state
        more = self.find_more(state)
        less = self.find_less(state)
        checks = Checks(input, self.description)
        return [checks.answer(0, mentions(more["price"] - less["price"]))]

    def get_expected_response(self, input):
        state = input.init_obs.state
        more = self.find_more(state)
        less = self.find_less(state)
        return [written(more["price"] - less["price"])]
