"""The steps of one seed meet the judge on every other, though each turns on another contact's page."""

from taskkit.sdk import BaseTask

REGIONS = {"Bruno Teixeira": "Porto", "Clara Lindqvist": "Uppsala"}


class DarkIfStillThere(BaseTask):
    templates = ["If {name} has not moved, turn on WeChat's dark mode. Otherwise leave it off."]
    apps = ["wechat"]
    parameters = {"name": {"type": "enum", "values": [*REGIONS], "default": "Bruno Teixeira"}}
    expected_changes = ["settings.general.darkMode"]

    def check_goals(self, input):
        contact = next(each for each in input.apps_init["wechat"]["contacts"] if each["name"] == self.p.name)
        wanted = contact["region"] == REGIONS[self.p.name]
        actual = input.apps["wechat"]["settings"]["general"]["darkMode"]
        field = "settings.general.darkMode"
        return [{"field": field, "expected": wanted, "actual": actual, "passed": actual == wanted}]
