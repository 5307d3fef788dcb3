# Built from programs/FindItemWithSmallestPrice.task. Digests: 5b451b82 e7c1e099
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
    parameters = {"word": {"type": "enum", "values": ["Garden", "Rowing", "Moving"], "default": "Garden"}}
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
                f"Weekly plan ({self.p.word})",
                f"Spring list ({self.p.word})",
                f"Holiday review ({self.p.word})",
                f"Evening kit ({self.p.word})",
                f"Family list ({self.p.word})",
                f"Monthly review ({self.p.word})",
                f"Spring kit ({self.p.word})",
                f"Holiday plan ({self.p.word})",
            ],
            range(3, 6),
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
