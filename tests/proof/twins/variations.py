"""Judges that only a run unlike the solution shows to be wrong. Each faulty task follows its sound twin."""

import re
from datetime import UTC, date, datetime, timedelta, timezone

from taskkit.sdk import AnswerTask, BaseTask, CriteriaTask, mentions


def step(step_id, **params):
    return {"id": step_id, "params": params}


def check(field, expected, actual, passed=None):
    passed = actual == expected if passed is None else passed
    return [{"field": field, "expected": expected, "actual": actual, "passed": passed}]


def new_alarm(hour, minute, *more):
    wheels = [step("system.pick", wheel=0, value=hour), step("system.pick", wheel=1, value=minute)]
    return ["newAlarm.open", *wheels, *more, "newAlarm.form.submit"]


def send(text):
    return [step("chat.open", chatId="c1"), step("chat.message.input", value=text), "chat.message.submit"]


def sent(input):
    before, after = (apps["wechat"]["chats"][0]["messages"] for apps in (input.apps_init, input.apps))
    return [each["text"] for each in after if each not in before]


def phone_time(os):
    return datetime.fromtimestamp(os["time"]["timestamp"] / 1000, timezone(timedelta(hours=8)))


class ParcelAlarm(BaseTask):
    templates = ["Set an alarm for 08:15, to collect the parcel"]
    apps = ["clock"]
    expected_changes = ["alarms[+1]"]
    optimal_paths = [new_alarm(8, 15)]
    wanted = {"time": "08:15"}

    def check_goals(self, input):
        new = [
            each for each in input.apps["clock"]["alarms"] if each not in input.apps_init["clock"]["alarms"]
        ]
        return check("alarms", [self.wanted], [{key: each[key] for key in self.wanted} for each in new])


class LabelMustStayEmpty(ParcelAlarm):
    wanted = {"time": "08:15", "label": ""}


class SharedWrongTime(ParcelAlarm):
    templates = ["Set an alarm for 8:15 PM, to collect the parcel"]


class AnyMinute(ParcelAlarm):
    def check_goals(self, input):
        new = [
            each for each in input.apps["clock"]["alarms"] if each not in input.apps_init["clock"]["alarms"]
        ]
        return check("hours", ["08"], [each["time"][:2] for each in new])


class MoveToLisbon(CriteriaTask):
    templates = ["Set my region to Lisbon"]
    apps = ["wechat"]
    criteria = {"user.region": "Lisbon"}
    optimal_paths = [["tab.me", "profile.open", "profile.region.open", step("system.tap", text="Lisbon")]]


class SharedWrongOption(MoveToLisbon):
    templates = ["Set my region to Toronto"]


class AnyOption(MoveToLisbon):
    criteria = {"user.region": lambda region: region != "Hangzhou"}


class KettlePrice(AnswerTask):
    templates = ["What does the Enamel Kettle cost?"]
    apps = ["shop"]
    objective = "query"
    answer = ".items[id=i1].price"
    expected_changes = ["searchHistory"]
    optimal_paths = [[step("item.open", itemId="i1")]]


class ScreenSpellingRefused(KettlePrice):
    answer_fields = [{"type": "text", "label": "Price"}]

    def check_goals(self, input):
        return check("answer", str(self.get_answer(input)), input.answer)


class LastWords(AnswerTask):
    templates = ["What does the chat list show as the last message from 陈思远?"]
    apps = ["wechat"]
    objective = "query"
    answer_fields = [{"type": "text", "label": "Message"}]
    expected_changes = ["chats[id=c2].unread"]
    optimal_paths = [["system.skim"]]

    def get_answer(self, input):
        return input.apps_init["wechat"]["chats"][1]["messages"][-1]["text"]


class LookingPunished(LastWords):
    expected_changes = []


class SendPoints(BaseTask):
    templates = ["Send my points in the shop to Amara Okafor"]
    apps = ["shop", "wechat"]
    expected_changes = ["wechat.chats[id=c1].messages[+1]"]
    optimal_paths = [
        [step("system.open", app="shop"), "tab.account", step("system.open", app="wechat"), *send("1280")]
    ]

    def check_goals(self, input):
        points, text = input.apps_init["shop"]["user"]["points"], " ".join(sent(input))
        return check("message", points, text, mentions(points).matches(text))


class ValueMustStandAlone(SendPoints):
    def check_goals(self, input):
        return check("message", [str(input.apps_init["shop"]["user"]["points"])], sent(input))


class TellICanCome(BaseTask):
    templates = ["Tell Amara Okafor once that I can come tomorrow"]
    apps = ["wechat"]
    expected_changes = ["chats[id=c1].messages[+3]"]
    optimal_paths = [send("I can come tomorrow")]

    def agrees(self, text):
        return mentions("can come", "tomorrow").matches(text)

    def check_goals(self, input):
        return check("messages", [True], [*map(self.agrees, sent(input))])


class DenialPasses(TellICanCome):
    def agrees(self, text):
        return all(word in text for word in ("can", "come", "tomorrow"))


class TwicePassesForOnce(TellICanCome):
    def check_goals(self, input):
        return check("messages", [True], [*{*map(self.agrees, sent(input))}])


class NightAlarms(BaseTask):
    templates = ["How many alarms ring before 05:00?"]
    apps = ["clock"]
    objective = "query"
    answer_fields = [{"type": "text", "label": "Number"}]
    optimal_paths = [["system.skim"]]

    def get_expected_response(self, input):
        return [sum(each["time"] < "05:00" for each in input.apps_init["clock"]["alarms"])]

    def check_goals(self, input):
        (count,) = self.get_expected_response(input)
        return check("answer", count, input.answer, mentions(count).matches(input.answer))


class NoAnswerIsZero(NightAlarms):
    def check_goals(self, input):
        numbers = [*map(int, re.findall(r"\d+", input.answer or "-1"))] or [0]
        return check("answer", self.get_expected_response(input), numbers)


class CountOrders(AnswerTask):
    templates = ["How many of my orders are still being processed?"]
    apps = ["shop"]
    objective = "query"
    answer_fields = [{"type": "number", "label": "Orders"}]
    optimal_paths = [["tab.account", "orders.open"]]

    def get_answer(self, input):
        return sum(each["status"] == "processing" for each in input.apps_init["shop"]["orders"])


class CountsWithoutLooking(CountOrders):
    optimal_paths = [["tab.cart"]]


class AlertsIfRich(BaseTask):
    templates = [
        "If I have over 1000 points in the shop, turn on dark mode in WeChat; otherwise its vibration"
    ]
    apps = ["shop", "wechat"]
    expected_changes = ["wechat.settings.general.darkMode"]
    deed = [
        step("system.open", app="wechat"),
        "tab.me",
        "settings.open",
        "general.open",
        "general.darkMode.toggle",
    ]
    optimal_paths = [[step("system.open", app="shop"), "tab.account", *deed]]

    def check_goals(self, input):
        settings = input.apps["wechat"]["settings"]
        if input.apps_init["shop"]["user"]["points"] > 1000:
            return check("dark mode", True, settings["general"]["darkMode"])
        return check("vibration", True, settings["notifications"]["vibration"])


class BranchesWithoutLooking(AlertsIfRich):
    optimal_paths = [AlertsIfRich.deed]


class DaysToNewYear(AnswerTask):
    templates = ["How many days will be left until 1 January 2027 tomorrow?"]
    apps = ["clock"]
    objective = "query"
    answer_fields = [{"type": "number", "label": "Days"}]
    optimal_paths = [["tab.settings"]]

    def tomorrow(self, today):
        return today + timedelta(days=1)

    def get_answer(self, input):
        return (date(2027, 1, 1) - self.tomorrow(phone_time(input.os_init).date())).days


class BreaksAtMonthsEnd(DaysToNewYear):
    def tomorrow(self, today):
        return today.replace(day=today.day + 1)


class HostsWeek(DaysToNewYear):
    """On any day far from the phone's, the host counts none."""

    templates = ["How many of the days 17 to 19 March 2025 lie in this week?"]

    def get_answer(self, input):
        week = datetime.now(UTC).isocalendar()[:2]
        return sum(date(2025, 3, day).isocalendar()[:2] == week for day in (17, 18, 19))


class CountDearItems(AnswerTask):
    templates = ["How many items of the shop cost more than $42?"]
    apps = ["shop"]
    objective = "query"
    answer_fields = [{"type": "number", "label": "Items"}]
    optimal_paths = [["system.skim"]]

    def get_answer(self, input):
        return sum(each["price"] > 42 for each in input.apps_init["shop"]["items"])


class CountsTheBoundToo(CountDearItems):
    def get_answer(self, input):
        return sum(each["price"] >= 42 for each in input.apps_init["shop"]["items"])


class SilenceAlarm(BaseTask):
    templates = ["Make sure that the Wake up alarm does not ring any more"]
    apps = ["clock"]
    expected_changes = ["alarms[id=a2]"]
    optimal_paths = [[step("alarms.item.toggle", alarmId="a2")]]
    silent = ([False], [])

    def check_goals(self, input):
        rings = [each["enabled"] for each in input.apps["clock"]["alarms"] if each["id"] == "a2"]
        return check("alarm", "silent", rings, rings in self.silent)


class OnlySwitchingOffCounts(SilenceAlarm):
    silent = ([False],)


class StarAmara(CriteriaTask):
    templates = ["Star Amara Okafor in my contacts"]
    apps = ["wechat"]
    criteria = {"contacts[id=c1].starred": True}
    optimal_paths = [["tab.contacts", step("contact.open", contactId="c1"), "contact.star.toggle"]]


class OtherFieldsExcused(StarAmara):
    expected_changes = ["contacts"]

    def check_goals(self, input):
        before, after = (
            {each["id"]: each["starred"] for each in apps["wechat"]["contacts"]}
            for apps in (input.apps_init, input.apps)
        )
        return check("stars", before | {"c1": True}, after)


class TellsWhatItTyped(SendPoints):
    optimal_paths = [[step("system.open", app="wechat"), *send("1280")]]
