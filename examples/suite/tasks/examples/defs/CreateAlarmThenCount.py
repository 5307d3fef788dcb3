# Built from programs/CreateAlarmThenCount.task. Digests: a030c406 eea9515b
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
        "In Clock, set up a new alarm with “Evening review ({word})” as the label, set for {time}, then tell me how many alarms have “{word}” in their label.",
        "Open Clock and create a new alarm with “Evening review ({word})” as the label, set for {time}. After that, count the alarms with “{word}” in their label.",
        "Please add a new alarm with “Evening review ({word})” as the label, set for {time} in Clock. How many alarms with “{word}” in their label are there then?",
    ]
    apps = ["clock"]
    scope = "S1"
    objective = "hybrid"
    composition = "sequential"
    difficulty = "L2"
    capabilities = ["create", "extract", "reasoning"]
    parameters = {
        "time": {"type": "enum", "values": ["07:15", "06:40", "10:25"], "default": "07:15"},
        "word": {"type": "enum", "values": ["Garden", "Rowing", "Moving"], "default": "Garden"},
    }
    answer_fields = [{"type": "number", "label": "Number"}]
    expected_changes = ["apps.clock.alarms[+1]"]

    def arrange(self, start):
        start.scatter(
            "apps.clock.alarms",
            "label",
            [
                f"Weekly plan ({self.p.word})",
                f"Spring list ({self.p.word})",
                f"Holiday review ({self.p.word})",
                f"Evening kit ({self.p.word})",
                f"Family list ({self.p.word})",
                f"Monthly review ({self.p.word})",
                f"Spring kit ({self.p.word})",
                f"Holiday plan ({self.p.word})",
            ],
            range(2, 7),
            like=["a1", "a2", "a3", "a4"],
        )
        start.scatter(
            "apps.clock.alarms",
            "label",
            ["Weekly plan (Studio)", "Spring list (Studio)"],
            [2],
            like=["a1", "a2", "a3", "a4"],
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
                {"label": f"Evening review ({self.p.word})", "time": written(the_time), "enabled": True},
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
        yield step("newAlarm.label.input", value=f"Evening review ({self.p.word})")
        yield "newAlarm.form.submit"
        yield "system.skim"
