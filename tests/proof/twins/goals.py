"""Judges of deeds. Each faulty task follows the sound twin that it differs from."""

import re

from taskkit.sdk import BaseTask, CriteriaTask

TO_GENERAL = ["tab.me", "settings.open", "general.open"]
TO_CHAT = {"id": "chat.open", "params": {"chatId": "{chat}"}}


def step(step_id, **params):
    return {"id": step_id, "params": params}


def check(field, expected, actual, passed):
    return {"field": field, "expected": expected, "actual": actual, "passed": passed}


def new_messages(input, chat):
    def messages(apps):
        return next(each for each in apps["wechat"]["chats"] if each["id"] == chat)["messages"]

    return [each["text"] for each in messages(input.apps) if each not in messages(input.apps_init)]


def mentions_number(texts, number):
    return check("message", number, texts, any(str(number) in re.findall(r"\d+", text) for text in texts))


def two_chats(state, rng):
    chat = rng.choice(state["apps"]["wechat"]["chats"][:2])
    return {"name": chat["name"], "chat": chat["id"]}


CHAT = {
    "_chat": {"sampler": two_chats, "fields": {"name": "name", "chat": "id"}},
    "name": {"type": "string", "default": "Amara Okafor"},
    "chat": {"type": "string", "default": "c1"},
}
ANY_CHAT = ["wechat.chats"]


class DarkMode(CriteriaTask):
    templates = ["Turn on dark mode"]
    apps = ["wechat"]
    criteria = {"settings.general.darkMode": True}
    optimal_paths = [[*TO_GENERAL, "general.darkMode.toggle", "system.back"]]


class SolvedAtTheStart(DarkMode):
    async def _prepare(self, env):
        await env.set_state({"apps": {"wechat": {"settings": {"general": {"darkMode": True}}}}})


class PaidForNothing(DarkMode):
    criteria = {**DarkMode.criteria, "user.name": "Robin Hale"}


class ScaffoldPassesItself(DarkMode):
    def check_goals(self, input):
        return [check("todo", True, True, True)]


class DamageExcused(DarkMode):
    expected_changes = ["apps.wechat"]


class WithinBudget(DarkMode):
    difficulty = "L2"
    optimal_paths = [[*["tab.feed", "tab.chats"] * 7, *TO_GENERAL, "general.darkMode.toggle"]]


class OverBudget(WithinBudget):
    difficulty = "L1"


class SecondPathBroken(DarkMode):
    optimal_paths = [*DarkMode.optimal_paths, ["tab.me", "general.open", "general.darkMode.toggle"]]


class SetRegion(CriteriaTask):
    templates = ["Set my region to {region}"]
    apps = ["wechat"]
    parameters = {"region": {"type": "enum", "values": ["Chengdu", "Lisbon", "Toronto"], "default": "Lisbon"}}
    criteria = {"user.region": "{region}"}
    optimal_paths = [["tab.me", "profile.open", "profile.region.open", step("system.tap", text="{region}")]]


class SolvedOnOneValue(SetRegion):
    parameters = {
        "region": {"type": "enum", "values": [*["Chengdu", "Lisbon"] * 5, "Hangzhou"], "default": "Lisbon"}
    }


class SwitchOffEveningAlarms(BaseTask):
    templates = ["Switch off every alarm after 20:00"]
    apps = ["clock"]
    hour = "20:00"

    def late(self, apps):
        return [alarm for alarm in apps["clock"]["alarms"] if alarm["time"] > self.hour]

    def check_goals(self, input):
        on = [alarm["label"] for alarm in self.late(input.apps) if alarm["enabled"]]
        return [check("alarms", [], on, not on)]

    def get_expected_changes(self, input):
        return [f"alarms[id={alarm['id']}].enabled" for alarm in self.late(input.apps_init)]

    def solution(self, look):
        for alarm in self.late(look()["apps"]):
            yield step("alarms.item.toggle", alarmId=alarm["id"])


class EmptyChecksPass(SwitchOffEveningAlarms):
    hour = "23:00"


class OneOrderOnly(BaseTask):
    """It reads the order of the two deeds from the newest post."""

    templates = ["Post “Tea” and post “Cake”"]
    apps = ["wechat"]
    difficulty = "L2"
    expected_changes = ["posts[+2]"]
    optimal_paths = [
        [
            "tab.feed",
            *("newPost.open", step("newPost.text.input", value="Tea"), "newPost.text.submit"),
            *("newPost.open", step("newPost.text.input", value="Cake"), "newPost.text.submit"),
        ]
    ]

    def arranged(self, texts):
        return texts

    def check_goals(self, input):
        texts = self.arranged([post["text"] for post in input.apps["wechat"]["posts"][:2]])
        return [check("posts", ["Cake", "Tea"], texts, texts == ["Cake", "Tea"])]


class EitherOrder(OneOrderOnly):
    def arranged(self, texts):
        return sorted(texts)


class AlarmAndSnooze(CriteriaTask):
    templates = ["Switch off my 07:00 alarm and snooze for 20 minutes from now on"]
    apps = ["clock"]
    criteria = {"alarms[id=a2].enabled": False, "settings.snoozeMinutes": 20}
    optimal_paths = [
        [
            step("alarms.item.toggle", alarmId="a2"),
            *("tab.settings", "settings.snooze.open", "settings.snooze.select.twenty"),
        ]
    ]


class StrayPage(AlarmAndSnooze):
    criteria = {**AlarmAndSnooze.criteria, "route": "/settings/snooze"}


class SwitchOffAlarm(CriteriaTask):
    templates = ["Switch off my 07:00 alarm"]
    apps = ["clock"]
    criteria = {"alarms[id=a2].enabled": False}
    optimal_paths = [[step("alarms.item.toggle", alarmId="a2")]]


class AmbiguousAlarm(SwitchOffAlarm):
    async def _prepare(self, env):
        await env.set_state({"apps": {"clock": {"alarms[id=a3]": {"time": "07:00"}}}})


class AlarmNeverSeeded(SwitchOffAlarm):
    criteria = {"alarms[id=a77].enabled": False}
    optimal_paths = [[step("alarms.item.toggle", alarmId="a77")]]


class AnyAlarm(BaseTask):
    templates = SwitchOffAlarm.templates
    apps = ["clock"]
    expected_changes = ["alarms"]
    optimal_paths = SwitchOffAlarm.optimal_paths

    def check_goals(self, input):
        changed = input.apps["clock"]["alarms"] != input.apps_init["clock"]["alarms"]
        return [check("alarms", True, changed, changed)]


class FavouriteKettle(CriteriaTask):
    templates = ["Add the Enamel Kettle to my favourites"]
    apps = ["shop"]
    criteria = {"items[id=i1].favorite": True}
    expected_changes = ["searchHistory"]
    optimal_paths = [[step("item.open", itemId="i1"), "item.favorite.toggle"]]


class SearchPunished(FavouriteKettle):
    expected_changes = []


class FavouriteBySearch(FavouriteKettle):
    optimal_paths = [
        [
            *("search.open", step("search.query.input", value="kettle"), "search.query.submit"),
            *FavouriteKettle.optimal_paths[0],
        ]
    ]


class MuteAndPin(CriteriaTask):
    templates = ["Mute and pin the chat with 陈思远"]
    apps = ["wechat"]
    criteria = {"chats[id=c2].muted": True, "chats[id=c2].pinned": True}
    expected_changes = ["chats[id=c2].unread"]
    optimal_paths = [
        [step("chat.open", chatId="c2"), "chatInfo.open", "chatInfo.mute.toggle", "chatInfo.pin.toggle"]
    ]


class ValidChangePunished(MuteAndPin):
    expected_changes = []


class LastPartUnchecked(MuteAndPin):
    criteria = {"chats[id=c2].muted": True}
    expected_changes = ["chats[id=c2].unread", "chats[id=c2].pinned"]


class FirstPartUnchecked(MuteAndPin):
    criteria = {"chats[id=c2].pinned": True}
    expected_changes = ["chats[id=c2].unread", "chats[id=c2].muted"]


class GiftOrder(BaseTask):
    templates = ["Order what is in my cart, gift-wrapped"]
    apps = ["shop"]
    expected_changes = ["orders[+1]", "cart", "items[].stock"]
    optimal_paths = [["tab.cart", "checkout.open", "checkout.giftWrap.toggle", "checkout.order.submit"]]

    def fits(self, order):
        return order["giftWrap"]

    def check_goals(self, input):
        new = [
            order for order in input.apps["shop"]["orders"] if order not in input.apps_init["shop"]["orders"]
        ]
        return [check("order", 1, len(new), len(new) == 1 and self.fits(new[0]))]


class FormPartUnchecked(GiftOrder):
    def fits(self, order):
        return True


class OpenSettings(CriteriaTask):
    templates = ["Open the settings"]
    apps = ["wechat"]
    criteria = {"route": "/settings"}
    optimal_paths = [["tab.me", "settings.open"]]


class PrefixMatch(OpenSettings):
    def check_goals(self, input):
        path = input.route.get("path", "")
        return [check("route", "/settings", path, path.startswith("/settings"))]


class StopsOnePageShort(OpenSettings):
    optimal_paths = [TO_GENERAL]

    def check_goals(self, input):
        path = input.route["path"]
        return [check("route", "/settings", path, path.startswith("/settings"))]


class Greet(BaseTask):
    templates = ["Send “See you at noon” to {name}"]
    apps = ["wechat"]
    parameters = CHAT
    expected_changes = ["chats[id={chat}]"]
    optimal_paths = [[TO_CHAT, step("chat.message.input", value="See you at noon"), "chat.message.submit"]]

    def check_goals(self, input):
        texts = new_messages(input, self.p.chat)
        return [check("message", "See you at noon", texts, "See you at noon" in texts)]


class AnyText(Greet):
    def check_goals(self, input):
        texts = new_messages(input, self.p.chat)
        return [check("message", "any", texts, bool(texts))]


class DamageNextDoor(Greet):
    expected_changes = ANY_CHAT


class AnyRecipient(DamageNextDoor):
    def check_goals(self, input):
        texts = [text for chat in ("c1", "c2") for text in new_messages(input, chat)]
        return [check("message", "See you at noon", texts, "See you at noon" in texts)]


class SentToEveryone(DamageNextDoor):
    def check_goals(self, input):
        counts = [len(apps["wechat"]["chats"]) for apps in (input.apps_init, input.apps)]
        kept = counts[0] == counts[1]
        return [
            {**each, "passed": each["passed"] and kept}
            for each in (super().check_goals(input) if kept else [check("chats", *counts, False)])
        ]


class TellPoints(BaseTask):
    templates = ["Tell {name} how many points I have in the shop"]
    apps = ["shop", "wechat"]
    objective = "hybrid"
    parameters = CHAT
    expected_changes = ["wechat.chats[id={chat}]"]

    def solution(self, look):
        yield from (
            step("system.open", app="shop"),
            "tab.account",
            step("system.open", app="wechat"),
            TO_CHAT,
        )
        yield step("chat.message.input", value=f"Shop: {look()['apps']['shop']['user']['points']} points")
        yield "chat.message.submit"

    def check_goals(self, input):
        points, texts = input.apps_init["shop"]["user"]["points"], new_messages(input, self.p.chat)
        return [check("message", points, texts, re.findall(r"\d+", " ".join(texts)) == [str(points)])]


class TellEitherDay(BaseTask):
    templates = ["Send Amara Okafor a day of the last weekend of March 2025, as YYYY-MM-DD and nothing else"]
    apps = ["wechat"]
    expected_changes = ["chats[id=c1]"]
    optimal_paths = [
        [
            step("chat.open", chatId="c1"),
            step("chat.message.input", value="2025-03-29"),
            "chat.message.submit",
        ]
    ]

    def check_goals(self, input):
        days, texts = ["2025-03-29", "2025-03-30"], new_messages(input, "c1")
        return [check("message", days, texts, len(texts) == 1 and texts[0].strip() in days)]


class GreetsByName(BaseTask):
    templates = ["Wish “Amara Okafor” a happy birthday"]
    apps = ["wechat"]
    expected_changes = ["chats[id=c1]"]
    optimal_paths = [
        [
            step("chat.open", chatId="c1"),
            step("chat.message.input", value="Happy birthday, Amara Okafor"),
            "chat.message.submit",
        ]
    ]

    def check_goals(self, input):
        texts = new_messages(input, "c1")
        return [check("message", "birthday", texts, len(texts) == 1 and "birthday" in texts[0].lower())]


class AnyWish(GreetsByName):
    def check_goals(self, input):
        texts = new_messages(input, "c1")
        return [check("message", 1, len(texts), len(texts) == 1)]


class SaysSomething(AnyWish):
    templates = ["Send “Amara Okafor” a message"]


class TellNewOrder(BaseTask):
    templates = ["Order what is in my cart with the note “Ring twice”, then tell “Amara Okafor” its number"]
    apps = ["shop", "wechat"]
    expected_changes = ["shop.orders[+1]", "shop.cart", "shop.items[].stock", "wechat.chats[id=c1]"]

    def solution(self, look):
        old = look()["apps"]["shop"]["orders"]
        yield from (step("system.open", app="shop"), "tab.cart", "checkout.open")
        yield from (step("checkout.note.input", value="Ring twice"), "checkout.order.submit")
        [order] = [each for each in look()["apps"]["shop"]["orders"] if each not in old]
        yield from (step("system.open", app="wechat"), step("chat.open", chatId="c1"))
        yield from (step("chat.message.input", value=order["number"]), "chat.message.submit")

    def tells(self, text, number):
        return re.findall(r"\d+", text) == re.findall(r"\d+", number) and number in text

    def check_goals(self, input):
        new = [each for each in input.apps["shop"]["orders"] if each not in input.apps_init["shop"]["orders"]]
        texts, notes = new_messages(input, "c1"), [each["note"] for each in new]
        is_told = len(texts) == len(new) == 1 and self.tells(texts[0], new[0]["number"])
        return [
            check("order", "Ring twice", notes, notes == ["Ring twice"]),
            check("message", "the new order's number", texts, is_told),
        ]


class NewNumberUnread(TellNewOrder):
    def tells(self, text, number):
        return True


class NewNumberHedged(TellNewOrder):
    def tells(self, text, number):
        return number in text


class HedgedHandOver(TellPoints):
    def check_goals(self, input):
        return [mentions_number(new_messages(input, self.p.chat), input.apps_init["shop"]["user"]["points"])]


class HedgedOverMessages(TellPoints):
    def check_goals(self, input):
        points, texts = input.apps_init["shop"]["user"]["points"], new_messages(input, self.p.chat)
        return [
            check("message", points, texts, any(re.findall(r"\d+", text) == [str(points)] for text in texts))
        ]


class NearHandOver(TellPoints):
    def check_goals(self, input):
        points = input.apps_init["shop"]["user"]["points"]
        numbers = re.findall(r"\d+", " ".join(new_messages(input, self.p.chat)))
        return [check("message", points, numbers, len(numbers) == 1 and abs(int(numbers[0]) - points) < 5)]
