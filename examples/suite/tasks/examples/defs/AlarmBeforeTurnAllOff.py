# Built from programs/AlarmBeforeTurnAllOff.task. Digests: 4806cf96 44cf0444
# ruff: noqa: N999, RUF012
from taskkit.sdk import BaseTask

from ..shared.checks import Checks, is_same
from ..shared.places import read
from ..shared.start import fair_start
from ..shared.steps import allow_list, step
from ..shared.values import records, time_of


class AlarmBeforeTurnAllOff(BaseTask):
    """Verdict: `enabled` is as requested, each where the program calls for it and nowhere else.
    Injection: the goals start unmet, and what the task reads is drawn by seed, without ties.
    """

    templates = [
        "Do me a favor: in Clock, switch every alarm set earlier than {bound} off.",
        "I need a hand: in Clock, turn off every alarm set earlier than {bound}.",
        "In Clock, turn off every alarm set earlier than {bound}.",
    ]
    apps = ["clock"]
    scope = "S1"
    objective = "operate"
    composition = "atomic"
    difficulty = "L1"
    capabilities = ["edit", "reasoning"]
    parameters = {
        "bound": {
            "type": "enum",
            "values": ["07:00", "07:30", "09:00", "09:30", "13:00", "13:30"],
            "default": "07:00",
        }
    }

    def find_chosen(self, state):
        bound = time_of(self.p.bound)
        return [record for record in records(state, "apps.clock.alarms") if time_of(record["time"]) < bound]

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
        start.require(
            len(
                [
                    target
                    for target in chosen
                    if not is_same(False, read(state, f"apps.clock.alarms[id={target['id']}].enabled"))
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
        chosen = self.find_chosen(state)
        checks = Checks(input, self.description)
        goals = []
        for target in chosen:
            goals.append(checks.value(f"apps.clock.alarms[id={target['id']}].enabled", False))
        return checks.only(goals, "apps.clock.alarms[id=*].enabled")

    def get_expected_changes(self, input):
        state = input.init_obs.state
        chosen = self.find_chosen(state)
        changes = []
        for target in chosen:
            changes += [f"apps.clock.alarms[id={target['id']}].enabled"]
        return allow_list(state, changes)

    def solution(self, look):
        state = look()
        chosen = self.find_chosen(state)
        yield "system.skim"
        for target in chosen:
            if not is_same(False, read(state, f"apps.clock.alarms[id={target['id']}].enabled")):
                yield {"id": "system.back", "params": {"page": "/", "tab": "Alarms"}}
                yield step("alarms.item.toggle", alarmId=target["id"])
