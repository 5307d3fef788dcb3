# Built from programs/ShopOrderNewToMessageWechat.task. Digests: 4668c2e1 c913f061
# ruff: noqa: N999, RUF012
from taskkit.sdk import BaseTask

from ..shared.checks import Checks
from ..shared.draws import some_text
from ..shared.mentions import Copy, mentions, rivals
from ..shared.start import fair_start
from ..shared.steps import allow_list, step
from ..shared.values import named, new_records, nth, records


class ShopOrderNewToMessageWechat(BaseTask):
    """Verdict: `orders` has a new record with the requested content; `messages` has a new record with the
    requested content.
    Injection: the goals start unmet, and what the task reads is drawn by seed, without ties.
    """

    templates = [
        "Could you order what is in my cart, with “{subject}” as the note in Shop, and send “{friend}” a message in WeChat with the new order's number?",
        "Check out my cart, leaving “{subject}” as the note in Shop, then pass the new order's number on to “{friend}” in a WeChat message.",
        "Please order what is in my cart, with “{subject}” as the note in Shop, and send “{friend}” a message in WeChat with the new order's number.",
    ]
    apps = ["shop", "wechat"]
    scope = "S2"
    objective = "operate"
    composition = "transfer"
    difficulty = "L3"
    capabilities = ["create", "handoff", "extract"]
    parameters = {
        "subject": {
            "type": "string",
            "sampler": some_text(
                ["Remember to", "Ask them to", "Need to", "Try to"],
                [" call on Friday", " bring the keys", " ring the bell", " book a table", " pay the bill"],
            ),
            "default": "Ask them to bring the keys",
        },
        "friend": {
            "type": "enum",
            "values": ["Amara Okafor", "Dev Raman", "王一诺", "Hugo Marchand"],
            "default": "Amara Okafor",
        },
    }

    def arrange(self, start):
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
        friend = named(records(state, "apps.wechat.contacts"), "name", self.p.friend)
        checks = Checks(input, self.description)
        goals = [
            checks.added(
                "apps.shop.orders",
                {
                    "note": self.p.subject,
                    "lines": Copy(records(state, "apps.shop.cart"), ["id", "name", "quantity"]),
                },
            )
        ]
        made = checks.new_record
        if not checks.are_met(goals):
            return checks.only(goals)
        goals.append(
            checks.added(
                f"apps.wechat.chats[id={friend['id']}].messages",
                {
                    "mine": True,
                    "text": mentions(
                        made["number"], rivals=rivals(records(state, "apps.shop.orders"), made, "number")
                    ),
                },
            )
        )
        return checks.only(goals, "apps.shop.orders", "apps.wechat.chats[id=*].messages")

    def get_expected_changes(self, input):
        state = input.init_obs.state
        friend = named(records(state, "apps.wechat.contacts"), "name", self.p.friend)
        changes = [
            "apps.shop.searchHistory",
            "apps.wechat.chats[id=*].unread",
            "apps.shop.items[id=*].stock",
            "apps.shop.cart[id=i12]",
            "apps.shop.cart[id=i2]",
            "apps.shop.cart[id=i4]",
            "apps.shop.orders[+1]",
            f"apps.wechat.chats[id={friend['id']}].messages[+1]",
        ]
        return allow_list(state, changes)

    def solution(self, look):
        state = look()
        friend = named(records(state, "apps.wechat.contacts"), "name", self.p.friend)
        yield {"id": "system.open", "params": {"app": "shop"}}
        before = look()
        yield "tab.cart"
        yield "checkout.open"
        yield {"id": "checkout.note.input", "params": {"value": "{subject}"}}
        yield "checkout.order.submit"
        made = nth(new_records(before, look(), "apps.shop.orders"), -1)
        yield {"id": "system.open", "params": {"app": "wechat"}}
        yield "search.open"
        yield step("contact.open", contactId=friend["id"])
        yield step("contact.chat.open", chatId=friend["id"])
        yield step("chat.message.input", value=made["number"])
        yield "chat.message.submit"
