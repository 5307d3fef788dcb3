# ruff: noqa: N999, RUF012
from taskkit.sdk import BaseTask

from ..shared.checks import Checks
from ..shared.draws import some_digits
from ..shared.start import Start


class CarryWechatStorageUsedToShopOrderWithGiftWrap(BaseTask):
    """Verdict: `orders` has one new record, with the requested content and no extras.
    That text is the value which the first app shows, and nothing more.
    """

    templates = [
        "In WeChat, check the storage used under “About”. After that, go to Shop and order what is in my cart, with that value (exactly as shown, nothing else) as the note, with “Gift wrap” turned on.",
        "Look up the storage used under “About” in WeChat. Then, in Shop, check out my cart, leaving that value (exactly as shown, nothing else) as the note, with “Gift wrap” turned on.",
        "Find the storage used under “About” in WeChat, then open Shop and order what is in my cart, with that value (exactly as shown, nothing else) as the note, with “Gift wrap” turned on.",
    ]
    apps = ["wechat", "shop"]
    scope = "S2"
    objective = "operate"
    composition = "transfer"
    difficulty = "L2"
    capabilities = ["extract", "handoff", "create"]
    parameters = {"storage_used": {"type": "string", "sampler": some_digits("### MB"), "default": "213 MB"}}
    expected_changes = [
        "apps.shop.cart[id=i12]",
        "apps.shop.cart[id=i2]",
        "apps.shop.cart[id=i4]",
        "apps.shop.items[id=i12].stock",
        "apps.shop.items[id=i2].stock",
        "apps.shop.items[id=i4].stock",
        "apps.shop.orders[+1]",
    ]
    optimal_paths = [
        [
            {"id": "system.open", "params": {"app": "wechat"}},
            "tab.me",
            "settings.open",
            "about.open",
            {"id": "system.open", "params": {"app": "shop"}},
            "tab.cart",
            "checkout.open",
            "checkout.giftWrap.toggle",
            {"id": "checkout.note.input", "params": {"value": "{storage_used}"}},
            "checkout.order.submit",
        ]
    ]

    async def _post_sample(self, env):
        start = Start(await env.get_state())
        start.set("apps.wechat.about.storageUsed", self.p.storage_used)
        await env.set_state(start.patch)

    def check_goals(self, input):
        checks = Checks(input)
        return [
            checks.copying(
                checks.created(
                    "apps.shop.orders",
                    {"note": self.p.storage_used, "giftWrap": True},
                    {"status": "processing"},
                    ["id", "number", "date", "lines", "recipient", "address", "total", "delivery"],
                ),
                "apps.shop.orders",
                {"lines": ["apps.shop.cart", ["id", "name", "quantity"]]},
            )
        ]
