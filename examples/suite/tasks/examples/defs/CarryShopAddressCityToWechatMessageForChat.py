# Built from programs/CarryShopAddressCityToWechatMessageForChat.task. Digests: 7b2ba52b 2e818dba
# ruff: noqa: N999, RUF012
from taskkit.sdk import BaseTask

from ..shared.checks import Checks
from ..shared.draws import one_record, some_text
from ..shared.mentions import mentions, rivals
from ..shared.start import Start
from ..shared.steps import allow_list, step
from ..shared.values import named, records


class CarryShopAddressCityToWechatMessageForChat(BaseTask):
    """Verdict: `messages` has a new record with the requested content.
    Injection: the goals start unmet, and what the task reads is drawn by seed, without ties.
    """

    templates = [
        "Find the city of the address “{address}” under “Checkout” in Shop, then open WeChat and message “{chat}” with that city.",
        "In Shop, check the city of the address “{address}” under “Checkout”. After that, go to WeChat and send that city to “{chat}”.",
        "Look up the city of the address “{address}” under “Checkout” in Shop. Then, in WeChat, message “{chat}” with that city.",
    ]
    apps = ["shop", "wechat"]
    scope = "S2"
    objective = "operate"
    composition = "transfer"
    difficulty = "L2"
    capabilities = ["create", "handoff", "extract"]
    parameters = {
        "address": {"type": "enum", "values": ["Robin Hale"], "default": "Robin Hale"},
        "_chat": {
            "sampler": one_record(
                "apps.wechat.chats",
                {"chat": "name", "chat_id": "id"},
                "id",
                ["c1", "c2", "c3", "c4", "c6", "c12"],
            ),
            "fields": {"chat": "chat", "chat_id": "chat_id"},
        },
        "chat": {"type": "string", "default": "Amara Okafor"},
        "chat_id": {"type": "string", "default": "c1"},
    }

    async def _post_sample(self, env):
        start = Start.of(self, await env.get_state())
        start.draw(
            "apps.shop.addresses[*].city",
            some_text(
                [
                    "Porto",
                    "Kyoto",
                    "Halifax",
                    "Bergen",
                    "Cusco",
                    "Ghent",
                    "Hobart",
                    "Izmir",
                    "Krakow",
                    "Leeds",
                    "Malmo",
                    "Nantes",
                    "Oaxaca",
                    "Pune",
                    "Riga",
                    "Split",
                    "Turin",
                    "Utrecht",
                ]
            ),
        )
        start.add_look_alike(
            f"apps.shop.addresses[name={self.p.address}]",
            "extra_u",
            "name",
            [
                f"{self.p.address} (old)",
                f"{self.p.address} 2",
                f"{self.p.address} (spare)",
                f"Old {self.p.address}",
                f"{self.p.address} II",
            ],
        )
        start.add_look_alike(
            f"apps.wechat.chats[name={self.p.chat}]",
            "extra_v",
            "name",
            [
                f"{self.p.chat} (old)",
                f"{self.p.chat} 2",
                f"{self.p.chat} (spare)",
                f"Old {self.p.chat}",
                f"{self.p.chat} II",
            ],
        )
        await env.set_state(start.patch)

    def check_goals(self, input):
        state = input.init_obs.state
        address = named(records(state, "apps.shop.addresses"), "name", self.p.address)
        checks = Checks(input, self.description)
        goals = [
            checks.added(
                f"apps.wechat.chats[id={self.p.chat_id}].messages",
                {
                    "mine": True,
                    "text": mentions(
                        address["city"], rivals=rivals(records(state, "apps.shop.addresses"), address, "city")
                    ),
                },
            )
        ]
        return checks.only(goals, "apps.wechat.chats[id=*].messages")

    def get_expected_changes(self, input):
        state = input.init_obs.state
        changes = [
            "apps.shop.searchHistory",
            "apps.wechat.chats[id=*].unread",
            f"apps.wechat.chats[id={self.p.chat_id}].unread",
            f"apps.wechat.chats[id={self.p.chat_id}].messages[+1]",
        ]
        return allow_list(state, changes)

    def solution(self, look):
        state = look()
        address = named(records(state, "apps.shop.addresses"), "name", self.p.address)
        yield {"id": "system.open", "params": {"app": "shop"}}
        yield "tab.cart"
        yield "checkout.open"
        yield "system.skim"
        yield {"id": "system.open", "params": {"app": "wechat"}}
        yield {"id": "chat.open", "params": {"chatId": "{chat_id}"}}
        yield step("chat.message.input", value=address["city"])
        yield "chat.message.submit"
