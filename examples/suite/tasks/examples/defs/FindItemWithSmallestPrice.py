# Built from programs/FindItemWithSmallestPrice.task. Digests: d9044bf1 e2f3ba54
# ruff: noqa: N999, RUF012
from taskkit.sdk import BaseTask

from ..shared.checks import Checks
from ..shared.mentions import mentions, rivals, written
from ..shared.start import fair_start
from ..shared.values import lowest, records, smallest


class FindItemWithSmallestPrice(BaseTask):
    """Verdict: the submitted answer is right.
    Injection: what the task reads is drawn by seed, without ties.
    """

    templates = [
        "Find the item in Shop with “{word}” in its name and the lowest price. What is its full name?",
        "Of the items in Shop with “{word}” in their name, which has the lowest price? Give its full name.",
        "Compare the items in Shop that have “{word}” in their name, and tell me the full name of the one with the lowest price.",
    ]
    apps = ["shop"]
    scope = "S1"
    objective = "query"
    composition = "deep_dive"
    difficulty = "L1"
    capabilities = ["extract", "reasoning"]
    parameters = {"word": {"type": "enum", "values": ["Travel", "Copper", "Mini"], "default": "Travel"}}
    answer_fields = [{"type": "text", "label": "Name", "hint": "As the app shows it"}]
    expected_changes = ["apps.shop.searchHistory"]
    optimal_paths = [["system.skim"]]

    def find_matching_items(self, state):
        return [
            each
            for each in records(state, "apps.shop.items")
            if self.p.word.casefold() in each["name"].casefold()
        ]

    def find_smallest_item(self, state):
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
            range(4, 8),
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
            lowest(records(state, "apps.shop.items"), "price") != lowest(matching_items, "price"),
            "a better one that is left out",
        )

    async def _post_sample(self, env):
        start = fair_start(self, await env.get_state())
        await env.set_state(start.patch)

    def check_goals(self, input):
        state = input.init_obs.state
        smallest_item = self.find_smallest_item(state)
        checks = Checks(input, self.description)
        return [
            checks.answer(
                0,
                mentions(
                    smallest_item["name"],
                    rivals=rivals(records(state, "apps.shop.items"), smallest_item, "name"),
                ),
            )
        ]

    def get_expected_response(self, input):
        state = input.init_obs.state
        smallest_item = self.find_smallest_item(state)
        return [written(smallest_item["name"])]
