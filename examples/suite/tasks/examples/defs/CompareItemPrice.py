# Built from programs/CompareItemPrice.task. Digests: 66ce6a51 b25bbb0b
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
        "word": {"type": "enum", "values": ["Travel", "Copper", "Mini"], "default": "Travel"},
        "first_name": {"type": "string", "default": "Round Travel mirror"},
        "second_name": {"type": "string", "default": "Travel desk lamp"},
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
                f"{self.p.word} mug",
                f"{self.p.word} desk lamp",
                f"Large {self.p.word} tray",
                f"{self.p.word} flask",
                f"{self.p.word} pen holder",
                f"Blue {self.p.word} case",
                f"{self.p.word} speaker",
                f"{self.p.word} bowl set",
                f"Slim {self.p.word} stand",
                f"{self.p.word} clock",
                f"{self.p.word} lunch box",
                f"Round {self.p.word} mirror",
            ],
            range(2, 3),
            like=["i1", "i2", "i3", "i4", "i5", "i6", "i7", "i8"],
            apart=["price", "rating", "stock"],
        )
        start.scatter(
            "apps.shop.items",
            "name",
            ["Round Retro mirror", "Retro lunch box", "Retro clock"],
            range(1, 4),
            like=["i1", "i2", "i3", "i4", "i5", "i6", "i7", "i8"],
            apart=["price", "rating", "stock"],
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
