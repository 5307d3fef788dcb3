# Built from programs/CreateAlarmThenCount.task. Digests: 5a1e0923 5f478fb1
# ruff: noqa: N999, RUF012
from taskkit.sdk import BaseTask

from ..shared.checks import Checks
from ..shared.mentions import mentions, written
from ..shared.start import fair_start
from ..shared.steps import step
from ..shared.values import records, time_of


class CreateAlarmThenCount(BaseTask):
    """Verdict: `alarms` has a new record with the requested content; the submitted answer is right.
    Injection: the goals start unmet, and what the task reads is drawn by seed, without ties.
    """

    templates = [
        "In Clock, set up a new alarm with “After {word}” as the label, set for {time}, then tell me how many alarms have “{word}” in their label.",
        "Open Clock and create a new alarm with “After {word}” as the label, set for {time}. After that, count the alarms with “{word}” in their label.",
        "Please add a new alarm with “After {word}” as the label, set for {time} in Clock. How many alarms with “{word}” in their label are there then?",
    ]
    apps = ["clock"]
    scope = "S1"
    objective = "hybrid"
    composition = "sequential"
    difficulty = "L3"
    capabilities = ["create", "extract", "reasoning"]
    parameters = {
        "time": {"type": "enum", "values": ["07:15", "06:40", "10:25", "13:50"], "default": "07:15"},
        "word": {"type": "enum", "values": ["Garden", "Rowing", "Piano", "Studio"], "default": "Garden"},
    }
    answer_fields = [{"type": "number", "label": "Number"}]
    expected_changes = ["apps.clock.alarms[+1]"]

    def arrange(self, start):
        start.scatter(
            "apps.clock.alarms",
            "label",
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
            range(2, 13),
            like=["a1", "a2", "a3", "a4", "a5", "a6", "a7", "a8"],
            apart=["time"],
        )
        start.scatter(
            "apps.clock.alarms",
            "label",
            ["Tennis day", "Book Tennis slot", "Tennis wrap-up"],
            range(1, 4),
            like=["a1", "a2", "a3", "a4", "a5", "a6", "a7", "a8"],
            apart=["time"],
        )

    async def _post_sample(self, env):
        start = fair_start(self, await env.get_state())
        await env.set_state(start.patch)

    def check_goals(self, input):
        the_time = time_of(self.p.time)
        now = input.last_obs.state
        checks = Checks(input, self.description)
        goals = [
            checks.added(
                "apps.clock.alarms",
                {"label": f"After {self.p.word}", "time": written(the_time), "enabled": True},
            )
        ]
        if not checks.are_met(goals):
            return checks.only(goals)
        matching_alarms = [
            each
            for each in records(now, "apps.clock.alarms")
            if self.p.word.casefold() in each["label"].casefold()
        ]
        goals.append(checks.answer(0, mentions(len(matching_alarms))))
        return checks.only(goals, "apps.clock.alarms")

    def get_expected_response(self, input):
        if "answer.0" not in [goal["field"] for goal in self.check_goals(input)]:
            return [""]
        now = input.last_obs.state
        matching_alarms = [
            each
            for each in records(now, "apps.clock.alarms")
            if self.p.word.casefold() in each["label"].casefold()
        ]
        return [written(len(matching_alarms))]

    def solution(self, look):
        the_time = time_of(self.p.time)
        yield "newAlarm.open"
        yield step("system.pick", wheel=0, value=the_time.hour)
        yield step("system.pick", wheel=1, value=the_time.minute)
        yield step("newAlarm.label.input", value=f"After {self.p.word}")
        yield "newAlarm.form.submit"
        yield "system.skim"
