# Built from programs/AddCityShownForAllMatches.task. Digests: 0bbc2a01 348ffaa4
# ruff: noqa: N999, RUF012
from taskkit.sdk import BaseTask

from ..shared.checks import Checks, is_same
from ..shared.places import read
from ..shared.start import fair_start
from ..shared.steps import allow_list, step
from ..shared.values import records


class AddCityShownForAllMatches(BaseTask):
    """Verdict: `shown` is as requested, each where the program calls for it and nowhere else.
    Injection: the goals start unmet, and what the task reads is drawn by seed, without ties.
    """

    templates = [
        "In Clock, add every city with “{word}” in its name under “Add city”, and leave the rest alone.",
        "Open Clock and add every city with “{word}” in its name under “Add city”. Don't touch the others.",
        "In Clock, please add every city with “{word}” in its name under “Add city”. Nothing else should change.",
    ]
    apps = ["clock"]
    scope = "S1"
    objective = "operate"
    composition = "sequential"
    difficulty = "L2"
    capabilities = ["edit", "reasoning"]
    parameters = {
        "word": {"type": "enum", "values": ["Garden", "Rowing", "Piano", "Studio"], "default": "Garden"}
    }

    def find_matching_cities(self, state):
        return [
            each
            for each in records(state, "apps.clock.cities")
            if self.p.word.casefold() in each["name"].casefold()
        ]

    def arrange(self, start):
        start.scatter(
            "apps.clock.cities",
            "name",
            [
                f"{self.p.word} club",
                f"Early {self.p.word} hour",
                f"{self.p.word} check-in",
                f"Pay for {self.p.word}",
                f"{self.p.word} with Jo",
                f"Leave for {self.p.word}",
                f"{self.p.word} prep",
                f"Call about {self.p.word}",
                f"Saturday {self.p.word}",
                f"{self.p.word} wrap-up",
                f"Book {self.p.word} slot",
                f"{self.p.word} day",
            ],
            range(2, 4),
            like=["honolulu", "brisbane", "lagos", "lima", "buenosaires", "dubai"],
            apart=["utcOffset"],
        )
        start.scatter(
            "apps.clock.cities",
            "name",
            ["Tennis day", "Book Tennis slot", "Tennis wrap-up"],
            range(1, 4),
            like=["honolulu", "brisbane", "lagos", "lima", "buenosaires", "dubai"],
            apart=["utcOffset"],
        )
        start.vary("apps.clock.cities[*].shown")
        state = start.state
        matching_cities = self.find_matching_cities(state)
        start.prefer(len(matching_cities) > 1, "several matches")
        start.prefer(
            len(records(state, "apps.clock.cities")) > len(matching_cities),
            "a record that one condition leaves out",
        )
        start.require(
            len(
                [
                    city
                    for city in matching_cities
                    if not is_same(True, read(state, f"apps.clock.cities[id={city['id']}].shown"))
                ]
            )
            > 0,
            "a record to act on",
        )

    async def _post_sample(self, env):
        start = fair_start(self, await env.get_state())
        await env.set_state(start.patch)

    def check_goals(self, input):
        state = input.init_obs.state
        matching_cities = self.find_matching_cities(state)
        checks = Checks(input, self.description)
        goals = []
        for city in matching_cities:
            goals.append(checks.value(f"apps.clock.cities[id={city['id']}].shown", True))
        return checks.only(goals, "apps.clock.cities[id=*].shown")

    def get_expected_changes(self, input):
        state = input.init_obs.state
        matching_cities = self.find_matching_cities(state)
        changes = []
        for city in matching_cities:
            changes += [f"apps.clock.cities[id={city['id']}].shown"]
        return allow_list(state, changes)

    def solution(self, look):
        state = look()
        matching_cities = self.find_matching_cities(state)
        yield "tab.world"
        yield "addCity.open"
        yield "system.skim"
        for city in matching_cities:
            if not is_same(True, read(state, f"apps.clock.cities[id={city['id']}].shown")):
                yield {"id": "system.back", "params": {"page": "/world/add"}}
                yield step("addCity.item.add", cityId=city["id"])
