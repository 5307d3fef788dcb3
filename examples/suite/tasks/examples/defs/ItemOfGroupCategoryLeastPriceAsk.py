# Built from programs/ItemOfGroupCategoryLeastPriceAsk.task. Digests: 7bf7147d 18a706b0
# ruff: noqa: N999, RUF012
from taskkit.sdk import BaseTask

from ..shared.checks import Checks
from ..shared.mentions import mentions, rivals, written
from ..shared.start import fair_start
from ..shared.steps import step
from ..shared.values import distinct, lowest, named, records, referred, smallest


class ItemOfGroupCategoryLeastPriceAsk(BaseTask):
    """Verdict: the submitted answer is right.
    Injection: what the task reads is drawn by seed, without ties.
    """

    templates = [
        "Could you find the cheapest one among the items in the “{group}” category in Shop, and tell me its name and price?",
        "Go through the items in the “{group}” category in Shop to find the cheapest one, then tell me its name and price.",
        "Please find the cheapest one among the items in the “{group}” category in Shop, and tell me its name and price.",
    ]
    apps = ["shop"]
    scope = "S1"
    objective = "query"
    composition = "sequential"
    difficulty = "L1"
    capabilities = ["extract", "reasoning"]
    parameters = {
        "group": {
            "type": "enum",
            "values": ["Kitchen", "Stationery", "Outdoors", "Gadgets", "Home", "Pantry"],
            "default": "Kitchen",
        }
    }
    answer_fields = [
        {"type": "text", "label": "Name", "hint": "As the app shows it"},
        {"type": "number", "label": "Price"},
    ]
    expected_changes = ["apps.shop.searchHistory"]

    def find_chosen(self, state):
        group = named(records(state, "apps.shop.categories"), "name", self.p.group)
        return [
            each
            for each in records(state, "apps.shop.items")
            if referred(records(state, "apps.shop.categories"), "id", each["categoryId"]) == group
        ]

    def find_best(self, state):
        chosen = self.find_chosen(state)
        return smallest(chosen, "price")

    def arrange(self, start):
        start.thin("apps.shop.items")
        start.vary("apps.shop.items[*].price")
        state = start.state
        chosen = self.find_chosen(state)
        start.prefer(len(chosen) > 1, "several matches")
        start.prefer(
            len(records(state, "apps.shop.items")) > len(chosen), "a record that one condition leaves out"
        )
        start.prefer(
            lowest(records(state, "apps.shop.items"), "price") != lowest(chosen, "price"),
            "a better one that is left out",
        )
        start.add_look_alike(
            f"apps.shop.categories[name={self.p.group}]",
            "extra_u",
            "name",
            [
                f"{self.p.group} (old)",
                f"{self.p.group} 2",
                f"{self.p.group} (spare)",
                f"Old {self.p.group}",
                f"{self.p.group} II",
            ],
        )

    async def _post_sample(self, env):
        start = fair_start(self, await env.get_state())
        await env.set_state(start.patch)

    def check_goals(self, input):
        state = input.init_obs.state
        best = self.find_best(state)
        checks = Checks(input, self.description)
        return [
            checks.answer(
                0, mentions(best["name"], rivals=rivals(records(state, "apps.shop.items"), best, "name"))
            ),
            checks.answer(
                1, mentions(best["price"], rivals=rivals(records(state, "apps.shop.items"), best, "price"))
            ),
        ]

    def get_expected_response(self, input):
        state = input.init_obs.state
        best = self.find_best(state)
        return [written(best["name"]), written(best["price"])]

    def solution(self, look):
        state = look()
        chosen = self.find_chosen(state)
        for seen_category in distinct(
            [referred(records(state, "apps.shop.categories"), "id", each["categoryId"]) for each in chosen]
        ):
            yield {"id": "system.back", "params": {"page": "/", "tab": "Shop"}}
            yield step("category.open", categoryId=seen_category["id"])
            yield "system.skim"
