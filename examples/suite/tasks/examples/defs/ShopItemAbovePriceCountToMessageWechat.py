# Built from programs/ShopItemAbovePriceCountToMessageWechat.task. Digests: 8f3a2612 f19544ac
# ruff: noqa: N999, RUF012
from taskkit.sdk import BaseTask

from ..shared.checks import Checks
from ..shared.mentions import mentions, written
from ..shared.start import fair_start
from ..shared.steps import allow_list, step
from ..shared.values import named, records


class ShopItemAbovePriceCountToMessageWechat(BaseTask):
    """Verdict: `messages` has a new record with the requested content.
    Injection: the goals start unmet, and what the task reads is drawn by seed, without ties.
    """

    templates = [
        "Could you count the items priced above {limit} in Shop, and send “{friend}” a message in WeChat with the number?",
        "Count the items priced above {limit} in Shop, and send “{friend}” a message in WeChat with the number.",
        "Please count the items priced above {limit} in Shop, then pass the number on to “{friend}” in a WeChat message.",
    ]
    apps = ["shop", "wechat"]
    scope = "S2"
    objective = "operate"
    composition = "transfer"
    difficulty = "L2"
    capabilities = ["create", "handoff", "extract", "reasoning"]
    parameters = {
        "limit": {"type": "enum", "values": [10, 20, 30], "default": 10},
        "friend": {
            "type": "enum",
            "values": ["陈思远", "Clara Lindqvist", "赵子墨", "Grace Mwangi"],
            "default": "陈思远",
        },
    }

    def find_chosen(self, state):
        return [record for record in records(state, "apps.shop.items") if record["price"] > self.p.limit]

    def arrange(self, start):
        start.thin("apps.shop.items")
        start.vary("apps.shop.items[*].price")
        state = start.state
        chosen = self.find_chosen(state)
        start.prefer(len(chosen) > 1, "several matches")
        start.prefer(
            len(records(state, "apps.shop.items")) > len(chosen), "a record that one condition leaves out"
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
        await env.set_state(start.patch)

    def check_goals(self, input):
        state = input.init_obs.state
        chosen = self.find_chosen(state)
        friend = named(records(state, "apps.wechat.contacts"), "name", self.p.friend)
        checks = Checks(input, self.description)
        goals = [
            checks.added(
                f"apps.wechat.chats[id={friend['id']}].messages",
                {"mine": True, "text": mentions(len(chosen))},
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
        chosen = self.find_chosen(state)
        friend = named(records(state, "apps.wechat.contacts"), "name", self.p.friend)
        yield {"id": "system.open", "params": {"app": "shop"}}
        yield "system.skim"
        yield {"id": "system.open", "params": {"app": "wechat"}}
        yield "search.open"
        yield step("contact.open", contactId=friend["id"])
        yield step("contact.chat.open", chatId=friend["id"])
        yield step("chat.message.input", value=written(len(chosen)))
        yield "chat.message.submit"
