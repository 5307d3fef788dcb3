# ruff: noqa: N999, RUF012
from taskkit.sdk import BaseTask

from ..shared.checks import Checks
from ..shared.draws import one_record
from ..shared.start import Start


class DeleteAlarm(BaseTask):
    """Verdict: the named record is deleted, and no other.
    Injection: look-alike records are added.
    """

    templates = [
        "Open Clock and remove the alarm “{alarm}”.",
        "Please delete the alarm “{alarm}” in Clock.",
        "In Clock, get rid of the alarm “{alarm}”.",
    ]
    apps = ["clock"]
    scope = "S1"
    objective = "operate"
    composition = "atomic"
    difficulty = "L1"
    capabilities = ["delete"]
    parameters = {
        "_alarm": {
            "sampler": one_record(
                "apps.clock.alarms",
                {"alarm": "label", "alarm_id": "id"},
                "id",
                ["a1", "a2", "a3", "a4"],
            ),
            "fields": {"alarm": "alarm", "alarm_id": "alarm_id"},
        },
        "alarm": {"type": "string", "default": "Morning run"},
        "alarm_id": {"type": "string", "default": "a1"},
    }
    expected_changes = ["apps.clock.alarms[id={alarm_id}]"]
    optimal_paths = [
        [
            {"id": "alarms.delete.open", "params": {"alarmId": "{alarm_id}"}},
            "alarm.delete.submit",
        ]
    ]

    async def _post_sample(self, env):
        start = Start(await env.get_state())
        start.add_look_alike(
            f"apps.clock.alarms[id={self.p.alarm_id}]",
            "extra_a",
            "label",
            f"{self.p.alarm} (old)",
        )
        await env.set_state(start.patch)

    def check_goals(self, input):
        checks = Checks(input)
        return [checks.holds("apps.clock.alarms", self.p.alarm_id, False, "id")]
