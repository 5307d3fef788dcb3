"""Tasks with one fault each, of the kinds that `fix` mends."""

from taskkit.sdk import AnswerTask, BaseTask, CriteriaTask

from .app import POST_CHANGES, has


class Lax(CriteriaTask):
    templates = ["Turn on the rising volume."]
    apps = ["clock"]
    criteria = {"settings.risingVolume": True}
    expected_changes = [
        "settings",  # as the first author had it
    ]
    optimal_paths = [["tab.settings", "settings.risingVolume.toggle"]]


class Solved(CriteriaTask):
    templates = ["Turn the rising volume {on}."]
    apps = ["clock"]
    parameters = {"on": {"type": "bool", "values": {"on": True, "off": False}, "default": True}}
    criteria = {"settings.risingVolume": "{on}"}
    optimal_paths = [["tab.settings", "settings.risingVolume.toggle"]]


class Stale(CriteriaTask):
    templates = ["Let alarms get louder slowly, with the rising volume."]
    apps = ["clock"]
    criteria = {"settings.risingVolume": True}
    optimal_paths = [["tab.settings", "settings.louder.toggle"]]


class Hinted(AnswerTask):
    templates = ["How long is a snooze?"]
    apps = ["clock"]
    answer = ".settings.snoozeMinutes"
    answer_fields = [{"type": "number", "label": "Minutes", "hint": "e.g. 10"}]
    optimal_paths = [["tab.settings"]]


class Hedged(BaseTask):
    templates = ["How many points do I have in Shop?"]
    apps = ["shop"]
    objective = "query"
    answer_fields = [{"type": "text", "label": "Points"}]
    optimal_paths = [["tab.account"]]

    def get_expected_response(self, input):
        return [str(input.apps_init["shop"]["user"]["points"])]

    def check_goals(self, input):
        (points,) = self.get_expected_response(input)
        return [
            {
                "field": "answer",
                "expected": points,
                "actual": input.answer,
                "passed": has(input.answer, points),
            }
        ]


class RoughOnOneDay(BaseTask):
    """A judge that refuses guesses would refuse the right answer of day 3."""

    templates = ["How many points do I have in Shop on day {day}?"]
    apps = ["shop"]
    objective = "query"
    parameters = {"day": {"type": "enum", "values": [1, 2, 3, 4], "default": 1}}
    answer_fields = [{"type": "text", "label": "Points"}]
    optimal_paths = [["tab.account"]]

    def get_expected_response(self, input):
        return [str(input.apps_init["shop"]["user"]["points"]) + " or so" * (self.p.day == 3)]

    def check_goals(self, input):
        points = str(input.apps_init["shop"]["user"]["points"])
        return [{"field": "answer", "actual": input.answer, "passed": points in (input.answer or "")}]


class Unsolved(BaseTask):
    templates = ["Post “{text}” in WeChat."]
    apps = ["wechat"]
    parameters = {
        "text": {"type": "enum", "values": ["Out hiking", "Back on Monday"], "default": "Out hiking"}
    }
    expected_changes = POST_CHANGES

    def check_goals(self, input):
        known = {each["id"] for each in input.apps_init["wechat"]["posts"]}
        new = [each["text"] for each in input.apps["wechat"]["posts"] if each["id"] not in known]
        return [{"field": "post", "expected": self.p.text, "actual": new, "passed": new == [self.p.text]}]


class TwoWays(CriteriaTask):
    """No steps reach one of its goals, so nobody knows what that one changes."""

    templates = ["Turn on {switch}."]
    apps = ["clock"]
    parameters = {
        "switch": {
            "type": "enum",
            "values": {"the rising volume": "risingVolume", "the night light": "nightLight"},
            "default": "risingVolume",
        }
    }
    criteria = {"settings.{switch}": True}
    expected_changes = ["settings"]


def is_near(text, value, tolerance):
    return str(text).isdecimal() and abs(int(text) - value) <= tolerance


class Tolerant(BaseTask):
    templates = ["How many points have I collected in Shop?"]
    apps = ["shop"]
    objective = "query"
    answer_fields = [{"type": "text", "label": "Points"}]
    optimal_paths = [["tab.account"]]

    def check_goals(self, input):
        points = input.apps_init["shop"]["user"]["points"]
        passed = is_near(input.answer, points, tolerance=2)  # as the first author had it
        return [{"field": "answer", "expected": points, "actual": input.answer, "passed": passed}]


class Conditional(BaseTask):
    templates = ["Have the rising volume on if a snooze lasts over {minutes} minutes, and off otherwise."]
    apps = ["clock"]
    parameters = {"minutes": {"type": "enum", "values": [5, 20], "default": 5}}
    expected_changes = ["settings.risingVolume"]
    optimal_paths = [["tab.settings", "settings.risingVolume.toggle"]]

    def check_goals(self, input):
        wanted = input.apps_init["clock"]["settings"]["snoozeMinutes"] > self.p.minutes
        actual = input.apps["clock"]["settings"]["risingVolume"]
        return [{"field": "volume", "expected": wanted, "actual": actual, "passed": actual == wanted}]


class Joined(BaseTask):
    templates = ["What is my name in Shop, and how many points do I have?"]
    apps = ["shop"]
    objective = "query"
    answer_fields = [{"type": "text", "label": "Name"}, {"type": "text", "label": "Points"}]
    optimal_paths = [["tab.account"]]

    def get_expected_response(self, input):
        user = input.apps_init["shop"]["user"]
        return [user["name"], str(user["points"])]

    def check_goals(self, input):
        given = (input.answer or "").split(", ")
        return [
            {"field": f"answer.{at}", "expected": each, "actual": given, "passed": each in given}
            for at, each in enumerate(self.get_expected_response(input))
        ]


class Computed(BaseTask):
    templates = ["Switch the rising volume on."]
    apps = ["clock"]
    optimal_paths = [["tab.settings", "settings.risingVolume.toggle"]]

    def get_expected_changes(self, input):
        return ["settings"]

    def check_goals(self, input):
        actual = input.apps["clock"]["settings"]["risingVolume"]
        return [{"field": "volume", "expected": True, "actual": actual, "passed": actual}]


class Unnamed(BaseTask):
    """No field of the alarm holds the parameter, so no path picks it out."""

    templates = ["Flip the switch of the {place} alarm in the list."]
    apps = ["clock"]
    parameters = {"place": {"type": "enum", "values": {"first": 0, "second": 1}, "default": 0}}
    expected_changes = ["alarms"]

    def check_goals(self, input):
        before = input.apps_init["clock"]["alarms"][self.p.place]
        now = [each["enabled"] for each in input.apps["clock"]["alarms"] if each["id"] == before["id"]]
        return [
            {
                "field": "alarm",
                "expected": [not before["enabled"]],
                "actual": now,
                "passed": now == [not before["enabled"]],
            }
        ]

    def solution(self, look):
        yield {
            "id": "alarms.item.toggle",
            "params": {"alarmId": look()["apps"]["clock"]["alarms"][self.p.place]["id"]},
        }
