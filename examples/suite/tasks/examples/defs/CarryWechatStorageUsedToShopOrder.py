# Built from programs/CarryWechatStorageUsedToShopOrder.task. Digests: 1ae1a503 fbfa68c4
# ruff: noqa: N999, RUF012
from taskkit.sdk import BaseTask

from ..shared.checks import Checks
from ..shared.draws import some_digits
from ..shared.mentions import Copy
from ..shared.start import Start
from ..shared.steps import allow_list, step
from ..shared.values import records, stored


class CarryWechatStorageUsedToShopOrder(BaseTask):
    """Verdict: `orders` has a new record with the requested content.
    Injection: the goals start unmet, and what the task reads is drawn by seed, without ties.
    """

    templates = [
        "Look up the storage used under “About” in WeChat. Then, in Shop, check out my cart, leaving that value (exactly as shown, nothing else) as the note.",
        "Find the storage used under “About” in WeChat, then open Shop and order what is in my cart, with that value (exactly as shown, nothing else) as the note.",
        "In WeChat, check the storage used under “About”. After that, go to Shop and check out my cart, leaving that value (exactly as shown, nothing else) as the note.",
    ]
    apps = ["wechat", "shop"]
    scope = "S2"
    objective = "operate"
    composition = "transfer"
    difficulty = "L2"
    capabilities = ["create"]

    async def _post_sample(self, env):
        start = Start.of(self, await env.get_state())
        start.draw("apps.wechat.about.storageUsed", some_digits("### MB"))
        await env.set_state(start.patch)

    def check_goals(self, input):
        state = input.init_obs.state
        note = stored(state, "apps.wechat.about.storageUsed")
        checks = Checks(input, self.description)
        goals = [
            checks.added(
                "apps.shop.orders",
                {"note": note, "lines": Copy(records(state, "apps.shop.cart"), ["id", "name", "quantity"])},
            )
        ]
        return checks.only(goals, "apps.shop.orders")

    def get_expected_changes(self, input):
        state = input.init_obs.state
        changes = [
            "apps.shop.items[id=*].stock",
            "apps.shop.cart[id=i12]",
            "apps.shop.cart[id=i2]",
            "apps.shop.cart[id=i4]",
            "apps.shop.orders[+1]",
        ]
        return allow_list(state, changes)

    def solution(self, look):
        state = look()
        note = stored(state, "apps.wechat.about.storageUsed")
        yield {"id": "system.open", "params": {"app": "wechat"}}
        yield "tab.me"
        yield "settings.open"
        yield "about.open"
        yield "system.skim"
        yield {"id": "system.open", "params": {"app": "shop"}}
        yield "tab.cart"
        yield "checkout.open"
        yield step("checkout.note.input", value=note)
        yield "checkout.order.submit"
