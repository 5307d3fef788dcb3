# Built from programs/AlarmMarkedEarliestOffOrEarlier.task. Digests: 70107b0a 5ebb6c5f
# ruff: noqa: N999, RUF012
from datetime import timedelta

from taskkit.sdk import BaseTask

from ..shared.checks import Checks, is_same
from ..shared.mentions import written
from ..shared.places import read
from ..shared.start import fair_start
from ..shared.steps import allow_list, step
from ..shared.values import later, lowest, records, smallest, time_of


class AlarmMarkedEarliestOffOrEarlier(BaseTask):
    """Verdict: `enabled` is as requested; `alarms` has a new record with the requested content, each where
    the program calls for it and nowhere else.
    Injection: the goals start unmet, and what the task reads is drawn by seed, without ties.
    """

    templates = [
        "I need a hand: look in Clock for the earliest active alarm. If it rings before {bound}, that is too early, so switch it off. Otherwise add an alarm for {lead} minutes before it.",
        "Find the earliest active alarm in Clock. If it rings before {bound}, that is too early, so turn it off. Otherwise add an alarm for {lead} minutes before it.",
        "Please find the earliest active alarm in Clock. If it rings before {bound}, that is too early, so turn it off. Otherwise add an alarm for {lead} minutes before it.",
    ]
    apps = ["clock"]
    scope = "S1"
    objective = "operate"
    composition = "sequential"
    difficulty = "L2"
    capabilities = ["edit", "create", "reasoning"]
    parameters = {
        "bound": {
            "type": "enum",
            "values": ["07:00", "07:30", "09:00", "09:30", "13:00", "13:30"],
            "default": "07:00",
        },
        "lead": {"type": "enum", "values": [15, 20, 30], "default": 15},
        "holds": {"type": "bool", "default": True},
    }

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
        best = self.find_best(state)
        bound = time_of(self.p.bound)
        start.prefer(len(chosen) > 1, "several matches")
        start.prefer(
            len(records(state, "apps.clock.alarms")) > len(chosen), "a record that one condition leaves out"
        )
        start.prefer(
            lowest(records(state, "apps.clock.alarms"), lambda record: time_of(record["time"]))
            != lowest(chosen, lambda record: time_of(record["time"])),
            "a better one that is left out",
        )
        start.require(bool(time_of(best["time"]) < bound) == self.p.holds, "the case that was drawn")

    async def _post_sample(self, env):
        start = fair_start(self, await env.get_state())
        await env.set_state(start.patch)

    def check_goals(self, input):
        state = input.init_obs.state
        best = self.find_best(state)
        bound = time_of(self.p.bound)
        checks = Checks(input, self.description)
        goals = []
        if time_of(best["time"]) < bound:
            goals.append(checks.value(f"apps.clock.alarms[id={best['id']}].enabled", False))
        else:
            the_time = later(time_of(best["time"]), -timedelta(minutes=self.p.lead))
            goals.append(checks.added("apps.clock.alarms", {"time": written(the_time), "enabled": True}))
        return checks.only(goals, "apps.clock.alarms[id=*].enabled", "apps.clock.alarms")

    def get_expected_changes(self, input):
        state = input.init_obs.state
        best = self.find_best(state)
        bound = time_of(self.p.bound)
        changes = []
        if time_of(best["time"]) < bound:
            changes += [f"apps.clock.alarms[id={best['id']}].enabled"]
        else:
            changes += ["apps.clock.alarms[+1]"]
        return allow_list(state, changes)

    def solution(self, look):
        state = look()
        best = self.find_best(state)
        bound = time_of(self.p.bound)
        yield "system.skim"
        if time_of(best["time"]) < bound:
            if not is_same(False, read(state, f"apps.clock.alarms[id={best['id']}].enabled")):
                yield step("alarms.item.toggle", alarmId=best["id"])
        else:
            the_time = later(time_of(best["time"]), -timedelta(minutes=self.p.lead))
            yield "newAlarm.open"
            yield step("system.pick", wheel=0, value=the_time.hour)
            yield step("system.pick", wheel=1, value=the_time.minute)
            yield "newAlarm.form.submit"
