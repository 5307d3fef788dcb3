"""Faults from public bug reports, each rebuilt on the bundled phone after its sound twin."""

import re

from taskkit.sdk import AnswerTask, BaseTask, mentions


def step(step_id, **params):
    return {"id": step_id, "params": params}


def check(field, expected, actual, passed):
    return [{"field": field, "expected": expected, "actual": actual, "passed": passed}]


def send(text):
    return [step("chat.open", chatId="c1"), step("chat.message.input", value=text), "chat.message.submit"]


def sent(input):
    before, after = (apps["wechat"]["chats"][0]["messages"] for apps in (input.apps_init, input.apps))
    return " ".join(each["text"] for each in after if each not in before)


def entered(input):
    sheet = input.apps["answer_sheet"]
    return sheet["answers"].get("0") if sheet["submitted"] else None


class WorldClocks(BaseTask):
    templates = ["Which cities does my world clock have?"]
    apps = ["clock"]
    objective = "query"
    answer_fields = [{"type": "text", "label": "City", "repeatable": True, "compare": "set"}]
    optimal_paths = [["tab.world"]]

    def get_expected_response(self, input):
        return [[city["name"] for city in input.apps_init["clock"]["cities"] if city["shown"]]]

    def agrees(self, right, given):
        return sorted(right) == sorted(given)

    def check_goals(self, input):
        (right,), given = self.get_expected_response(input), entered(input) or []
        return check("answer", right, given, self.agrees(right, given))


class UnaskedOrder(WorldClocks):
    """simmc2 #41"""

    def agrees(self, right, given):
        return right == given


class PartOfTheList(WorldClocks):
    """agent-fleet #161"""

    def agrees(self, right, given):
        return bool(given) and {*given} <= {*right}


class OnlyCounted(WorldClocks):
    """stagehand #2472"""

    def agrees(self, right, given):
        return len(given) == len(right)


class HoursFromTokyo(BaseTask):
    templates = ["How many hours is Nairobi ahead of Tokyo? Give a negative number if it is behind."]
    apps = ["clock"]
    objective = "query"
    answer_fields = [{"type": "number", "label": "Hours"}]
    optimal_paths = [["tab.world"]]
    pattern = r"-?\d+(?:\.\d+)?"

    def get_expected_response(self, input):
        offsets = {city["name"]: city["utcOffset"] for city in input.apps_init["clock"]["cities"]}
        return [offsets["Nairobi"] - offsets["Tokyo"]]

    def given(self, input):
        return entered(input)

    def check_goals(self, input):
        (right,) = self.get_expected_response(input)
        own, given = (
            [*map(float, re.findall(self.pattern, str(each)))] for each in (right, self.given(input))
        )
        return check("answer", right, given, own == given)


class SignDropped(HoursFromTokyo):
    """Submitty #10702"""

    pattern = r"\d+(?:\.\d+)?"


class NeverSubmitted(HoursFromTokyo):
    """inspect_ai #3512"""

    def given(self, input):
        return input.apps["answer_sheet"]["answers"].get("0")


class OrderNote(BaseTask):
    templates = ["What note did I leave on order SO-1044? Answer none if there is no note."]
    apps = ["shop"]
    objective = "query"
    answer_fields = [{"type": "text", "label": "Note"}]
    optimal_paths = [["tab.account", "orders.open", step("order.open", orderId="o4")]]

    def get_expected_response(self, input):
        return [input.apps_init["shop"]["orders"][0]["note"] or "none"]

    def normalised(self, text):
        return text.strip().lower()

    def check_goals(self, input):
        (right,), given = self.get_expected_response(input), entered(input)
        return check("answer", right, given, given is not None and self.normalised(given) == right)


class BlankIsNone(OrderNote):
    """agentic-vbench #115"""

    def normalised(self, text):
        return text.strip().lower() or "none"


class KettleSeller(AnswerTask):
    templates = ["Who sells the Enamel Kettle?"]
    apps = ["shop"]
    objective = "query"
    answer = ".items[id=i1].seller"
    answer_fields = [{"type": "text", "label": "Seller"}]
    expected_changes = ["searchHistory"]
    optimal_paths = [[step("item.open", itemId="i1")]]


class MarkerTakenLiterally(KettleSeller):
    """webarena #275"""

    answer = "Hearth & Hob |OR| Hearth and Hob"


class AveragePrice(AnswerTask):
    templates = ["What is the average price of the Enamel Kettle and the Bamboo Steamer?"]
    apps = ["shop"]
    objective = "query"
    answer_fields = [{"type": "number", "label": "Average, rounded to one decimal"}]
    expected_changes = ["searchHistory"]
    optimal_paths = [["system.skim"]]

    def get_answer(self, input):
        prices = {each["id"]: each["price"] for each in input.apps_init["shop"]["items"]}
        return round((prices["i1"] + prices["i4"]) / 2, 1)


class RoundsUnasked(AveragePrice):
    """agents-last-exam #93"""

    answer_fields = [{"type": "number", "label": "Average"}]


class TellLastOrder(BaseTask):
    templates = ["Tell Amara Okafor the number and the total of my latest order"]
    apps = ["shop", "wechat"]
    expected_changes = ["wechat.chats[id=c1].messages[+1]"]
    optimal_paths = [
        [
            *(
                step("system.open", app="shop"),
                "tab.account",
                "orders.open",
                step("order.open", orderId="o4"),
            ),
            *(step("system.open", app="wechat"), *send("SO-1044, 38.4")),
        ]
    ]

    def agrees(self, order, text):
        return mentions(order["number"], order["total"]).matches(text)

    def check_goals(self, input):
        order = input.apps_init["shop"]["orders"][0]
        return check("message", order["number"], sent(input), self.agrees(order, sent(input)))


class HiddenFormat(TellLastOrder):
    """agents-last-exam #94"""

    def agrees(self, order, text):
        return text == f"{order['number']}, {order['total']}"


class TellRope(BaseTask):
    templates = ["Let Amara Okafor know that I will bring the rope"]
    apps = ["wechat"]
    expected_changes = ["chats[id=c1].messages[+1]"]
    optimal_paths = [send("I will bring the rope")]

    def agrees(self, text):
        return mentions("bring", "rope").matches(text)

    def check_goals(self, input):
        return check("message", "bring the rope", sent(input), self.agrees(sent(input)))


class OwnWordsRefused(TellRope):
    """lotti #3850"""

    def agrees(self, text):
        return text == "I will bring the rope"
