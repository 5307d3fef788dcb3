# Built from programs/AlarmMarkedEarliestToBackup.task. Digests: 22f02e82 017e9556
# ruff: noqa: N999, RUF012
from datetime import timedelta

from taskkit.sdk import BaseTask

from ..shared.checks import Checks
from ..shared.mentions import written
from ..shared.start import fair_start
from ..shared.steps import step
from ..shared.values import later, lowest, records, smallest, time_of


class AlarmMarkedEarliestToBackup(BaseTask):
    """Verdict: `alarms` has a new record with the requested content.
    Injection: the goals start unmet, and what the task reads is drawn by seed, without ties.
    """

    templates = [
        "Please find the earliest active alarm in Clock, and add a backup alarm for {lag} minutes after it.",
        "Could you find the earliest active alarm in Clock, and add a backup alarm for {lag} minutes after it?",
        "Look in Clock for the earliest active alarm, then add a backup alarm for {lag} minutes after it.",
    ]
    apps = ["clock"]
    scope = "S1"
    objective = "operate"
    composition = "atomic"
    difficulty = "L2"
    capabilities = ["create", "reasoning"]
    parameters = {"lag": {"type": "enum", "values": [5, 10, 15, 20], "default": 5}}
    expected_changes = ["apps.clock.alarms[+1]"]

    def find_chosen(self, state):
        return [record for record in records(state, "apps.clock.alarms") if record["enabled"]]

    def find_best(self, state):
        chosen = self.find_chosen(state)
        return smallest(chosen, lambda record: time_of(record["time"]))

    def arrange(self, start):
        start.thin("apps.clock.alarms")
        start.vary("apps.clock.alarms[*].enabled")
        start.vary("apps.clock.alarms[*].time")
        state = start.state
        chosen = self.find_chosen(state)
        start.prefer(len(chosen) > 1, "several matches")
        start.prefer(
            len(records(state, "apps.clock.alarms")) > len(chosen), "a record that one condition leaves out"
        )
        start.prefer(
            lowest(records(state, "apps.clock.alarms"), lambda record: time_of(record["time"]))
            != lowest(chosen, lambda record: time_of(record["time"])),
            "a better one that is left out",
        )

    async def _post_sample(self, env):
        start = fair_start(self, await env.get_state())
        await env.set_state(start.patch)

    def check_goals(self, input):
        state = input.init_obs.state
        best = self.find_best(state)
        the_time = later(time_of(best["time"]), timedelta(minutes=self.p.lag))
        checks = Checks(input, self.description)
        goals = [checks.added("apps.clock.alarms", {"time": written(the_time), "enabled": True})]
        return checks.only(goals, "apps.clock.alarms")

    def solution(self, look):
        state = look()
        best = self.find_best(state)
        the_time = later(time_of(best["time"]), timedelta(minutes=self.p.lag))
        yield "system.skim"
        yield "newAlarm.open"
        yield step("system.pick", wheel=0, value=the_time.hour)
        yield step("system.pick", wheel=1, value=the_time.minute)
        yield "newAlarm.form.submit"
