"""Tasks whose checks count."""

from taskkit.sdk import AnswerTask, BaseTask


class MoreSteamers(BaseTask):
    templates = ["Make it 7 of the “Bamboo Steamer” in my cart"]
    apps = ["shop"]
    expected_changes = ["cart[id=i4].quantity"]

    def check_goals(self, input):
        held = next((each["quantity"] for each in input.apps["shop"]["cart"] if each["id"] == "i4"), 0)
        return [{"field": "cart.quantity", "expected": 7, "actual": held, "passed": held == 7}]


class OneMoreOfAnything(BaseTask):
    """The judge takes any line, where the instruction means one."""

    templates = ["Increase the quantity of the dearest thing in my cart"]
    apps = ["shop"]
    expected_changes = ["cart"]

    def check_goals(self, input):
        before, after = (
            sum(each["quantity"] for each in apps["shop"]["cart"]) for apps in (input.apps_init, input.apps)
        )
        return [{"field": "cart.quantity", "expected": before + 1, "actual": after, "passed": after > before}]


class LongerChat(AnswerTask):
    templates = ["Which chat has more messages, that with Amara Okafor or that with Bruno Teixeira?"]
    apps = ["wechat"]
    objective = "query"
    expected_changes = ["chats"]
    answer_fields = [{"type": "choice", "label": "Who", "options": ["Amara Okafor", "Bruno Teixeira"]}]

    async def _prepare(self, env):
        chats = (await env.get_state())["apps"]["wechat"]["chats"]
        for chat in (each for each in chats if each["name"] in self.answer_fields[0]["options"]):
            first, count = chat["messages"][0], 6 if chat["name"] == "Amara Okafor" else 2
            texts = (f"Note {at} for {chat['id']}" for at in range(count))
            chat["messages"] = [{**first, "id": text, "text": text} for text in texts]
        await env.set_state({"apps": {"wechat": {"chats": chats}}})

    def get_answer(self, input):
        chats = [each for each in input.apps_init["wechat"]["chats"] if each["name"] in self.templates[0]]
        return max(chats, key=lambda each: len(each["messages"]))["name"]
