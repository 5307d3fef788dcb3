"""A parameter has too many values to probe each, and a few of them ask for something else."""

from taskkit.sdk import BaseTask


class ByTheDay(BaseTask):
    templates = [
        "It is day {day}. On days 4, 9 and 15 turn on WeChat's vibration, and on others its dark mode."
    ]
    apps = ["wechat"]
    parameters = {"day": {"type": "int", "min": 1, "max": 18, "default": 1}}
    expected_changes = ["settings.general.darkMode", "settings.notifications.vibration"]

    def check_goals(self, input):
        settings = input.apps["wechat"]["settings"]
        now = {
            "vibration": settings["notifications"]["vibration"],
            "darkMode": settings["general"]["darkMode"],
        }
        wanted = "vibration" if self.p.day in (4, 9, 15) else "darkMode"
        on = [name for name, is_on in now.items() if is_on]
        return [{"field": f"only {wanted}", "expected": "on", "actual": on, "passed": on == [wanted]}]


class NeverOnOneDay(ByTheDay):
    def check_goals(self, input):
        return [each | {"passed": each["passed"] and self.p.day != 11} for each in super().check_goals(input)]
