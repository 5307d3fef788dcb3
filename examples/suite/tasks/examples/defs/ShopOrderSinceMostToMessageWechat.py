# Built from programs/ShopOrderSinceMostToMessageWechat.task. Digests: 6e715a37 ca00ba6b
# ruff: noqa: N999, RUF012
from datetime import date

from taskkit.sdk import BaseTask

from ..shared.checks import Checks
from ..shared.mentions import mentions, rivals, written
from ..shared.start import fair_start
from ..shared.steps import allow_list, step
from ..shared.values import distinct, highest, largest, named, ranked, records, smallest


class ShopOrderSinceMostToMessageWechat(BaseTask):
    """Verdict: `messages` has a new record with the requested content.
    Injection: the goals start unmet, and what the task reads is drawn by seed, without ties.
    """

    templates = [
        "Could you go through the orders dated {since} or later in Shop to find the largest one, then pass its number and amount on to “{friend}” in a WeChat message?",
        "Find the largest one among the orders dated {since} or later in Shop, and send “{friend}” a message in WeChat with its number and amount.",
        "Please find the largest one among the orders dated {since} or later in Shop, and send “{friend}” a message in WeChat with its number and amount.",
    ]
    apps = ["shop", "wechat"]
    scope = "S2"
    objective = "operate"
    composition = "transfer"
    difficulty = "L3"
    capabilities = ["create", "handoff", "extract", "reasoning"]
    parameters = {
        "count": {"type": "enum", "values": [3], "default": 3},
        "friend": {
            "type": "enum",
            "values": ["Dev Raman", "Elif Aydin", "Felix Brandt"],
            "default": "Dev Raman",
        },
        "since": {"type": "string", "default": "February 27"},
    }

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

    def find_best(self, state):
        chosen = self.find_chosen(state)
        return largest(chosen, "total")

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
        start.prefer(
            highest(records(state, "apps.shop.orders"), "total") != highest(chosen, "total"),
            "a better one that is left out",
        )
        start.add_look_alike(
            f"apps.wechat.contacts[name={self.p.friend}]",
            "extra_u",
            "name",
            [
                f"{self.p.friend} (old)",
                f"{self.p.friend} 2",
                f"{self.p.friend} (spare)",
                f"Old {self.p.friend}",
                f"{self.p.friend} II",
            ],
        )

    async def _post_sample(self, env):
        start = fair_start(self, await env.get_state())
        state = start.state
        top_date = self.find_top_date(state)
        self.p.since = "{0:%B} {0.day}".format(smallest(top_date, lambda one: one))
        await env.set_state(start.patch)

    def check_goals(self, input):
        state = input.init_obs.state
        best = self.find_best(state)
        friend = named(records(state, "apps.wechat.contacts"), "name", self.p.friend)
        checks = Checks(input, self.description)
        goals = [
            checks.added(
                f"apps.wechat.chats[id={friend['id']}].messages",
                {
                    "mine": True,
                    "text": mentions(
                        best["number"],
                        best["total"],
                        rivals=rivals(records(state, "apps.shop.orders"), best, "number", "total"),
                    ),
                },
            )
        ]
        return checks.only(goals, "apps.wechat.chats[id=*].messages")

    def get_expected_changes(self, input):
        state = input.init_obs.state
        friend = named(records(state, "apps.wechat.contacts"), "name", self.p.friend)
        changes = [
            "apps.shop.searchHistory",
            "apps.wechat.chats[id=*].unread",
            f"apps.wechat.chats[id={friend['id']}].unread",
            f"apps.wechat.chats[id={friend['id']}].messages[+1]",
        ]
        return allow_list(state, changes)

    def solution(self, look):
        state = look()
        best = self.find_best(state)
        friend = named(records(state, "apps.wechat.contacts"), "name", self.p.friend)
        yield {"id": "system.open", "params": {"app": "shop"}}
        yield "tab.account"
        yield "orders.open"
        for seen_order in records(state, "apps.shop.orders"):
            yield {"id": "system.back", "params": {"page": "/orders"}}
            yield step("order.open", orderId=seen_order["id"])
            yield "system.skim"
        yield {"id": "system.open", "params": {"app": "wechat"}}
        yield "search.open"
        yield step("contact.open", contactId=friend["id"])
        yield step("contact.chat.open", chatId=friend["id"])
        yield step("chat.message.input", value=written(mentions(best["number"], best["total"])))
        yield "chat.message.submit"
