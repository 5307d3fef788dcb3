# Built from programs/OrderSinceTotalAsk.task. Digests: ac3828c2 c534b0aa
# ruff: noqa: N999, RUF012
from datetime import date

from taskkit.sdk import BaseTask

from ..shared.checks import Checks
from ..shared.mentions import mentions, written
from ..shared.start import fair_start
from ..shared.steps import step
from ..shared.values import distinct, ranked, records, smallest, total


class OrderSinceTotalAsk(BaseTask):
    """Verdict: the submitted answer is right.
    Injection: what the task reads is drawn by seed, without ties.
    """

    templates = [
        "Please add up the amount of all orders dated {since} or later in Shop, and tell me the total.",
        "Could you add up the amount of all orders dated {since} or later in Shop, and tell me the total?",
        "Add up the amount of all orders dated {since} or later in Shop, then tell me the total.",
    ]
    apps = ["shop"]
    scope = "S1"
    objective = "query"
    composition = "atomic"
    difficulty = "L2"
    capabilities = ["extract", "reasoning"]
    parameters = {
        "count": {"type": "enum", "values": [3], "default": 3},
        "since": {"type": "string", "default": "February 27"},
    }
    answer_fields = [{"type": "number", "label": "Total"}]
    expected_changes = ["apps.shop.searchHistory"]

    def find_top_date(self, state):
        return ranked(
            distinct([date.fromisoformat(record["date"]) for record in records(state, "apps.shop.orders")]),
            lambda each: each,
            self.p.count,
            descending=True,
        )

    def find_since(self, state):
        top_date = self.find_top_date(state)
        return smallest(top_date, lambda one: one)

    def find_chosen(self, state):
        since = self.find_since(state)
        return [
            record
            for record in records(state, "apps.shop.orders")
            if date.fromisoformat(record["date"]) >= since
        ]

    def find_amount(self, state):
        chosen = self.find_chosen(state)
        return total(chosen, "total")

    def arrange(self, start):
        start.shuffle("apps.shop.orders", ["id", "number", "date"])
        state = start.state
        top_date = self.find_top_date(state)
        chosen = self.find_chosen(state)
        start.prefer(
            len(
                distinct(
                    [date.fromisoformat(record["date"]) for record in records(state, "apps.shop.orders")]
                )
            )
            > self.p.count,
            "a runner-up",
        )
        start.prefer(len(top_date) > 1, "a runner-up")
        start.prefer(len(chosen) > 1, "several matches")
        start.prefer(
            len(records(state, "apps.shop.orders")) > len(chosen), "a record that one condition leaves out"
        )

    async def _post_sample(self, env):
        start = fair_start(self, await env.get_state())
        state = start.state
        top_date = self.find_top_date(state)
        self.p.since = "{0:%B} {0.day}".format(smallest(top_date, lambda one: one))
        await env.set_state(start.patch)

    def check_goals(self, input):
        state = input.init_obs.state
        amount = self.find_amount(state)
        checks = Checks(input, self.description)
        return [checks.answer(0, mentions(amount))]

    def get_expected_response(self, input):
        state = input.init_obs.state
        amount = self.find_amount(state)
        return [written(amount)]

    def solution(self, look):
        state = look()
        yield "tab.account"
        yield "orders.open"
        for seen_order in records(state, "apps.shop.orders"):
            yield {"id": "system.back", "params": {"page": "/orders"}}
            yield step("order.open", orderId=seen_order["id"])
            yield "system.skim"
