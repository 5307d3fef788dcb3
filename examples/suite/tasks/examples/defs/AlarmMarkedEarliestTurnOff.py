# Built from programs/AlarmMarkedEarliestTurnOff.task. Digests: 7f05fefb a2c3c0dd
# ruff: noqa: N999, RUF012
from taskkit.sdk import BaseTask

from ..shared.checks import Checks
from ..shared.start import fair_start
from ..shared.steps import allow_list, step
from ..shared.values import lowest, records, smallest, time_of


class AlarmMarkedEarliestTurnOff(BaseTask):
    """Verdict: `enabled` is as requested.
    Injection: the goals start unmet, and what the task reads is drawn by seed, without ties.
    """

    templates = [
        "Could you find the earliest active alarm in Clock, and turn it off?",
        "Look in Clock for the earliest active alarm, then switch it off.",
        "Please find the earliest active alarm in Clock, and turn it off.",
    ]
    apps = ["clock"]
    scope = "S1"
    objective = "operate"
    composition = "atomic"
    difficulty = "L1"
    capabilities = ["edit", "reasoning"]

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
        checks = Checks(input, self.description)
        goals = [checks.value(f"apps.clock.alarms[id={best['id']}].enabled", False)]
        return checks.only(goals, "apps.clock.alarms[id=*].enabled")

    def get_expected_changes(self, input):
        state = input.init_obs.state
        best = self.find_best(state)
        changes = [f"apps.clock.alarms[id={best['id']}].enabled"]
        return allow_list(state, changes)

    def solution(self, look):
        state = look()
        best = self.find_best(state)
        yield "system.skim"
        yield step("alarms.item.toggle", alarmId=best["id"])
