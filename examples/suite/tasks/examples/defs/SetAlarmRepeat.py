# Built from programs/SetAlarmRepeat.task. Digests: 976fba89 04ce82ef
# ruff: noqa: N999, RUF012
from taskkit.sdk import BaseTask

from ..shared.checks import Checks
from ..shared.draws import one_record
from ..shared.start import Start


class SetAlarmRepeat(BaseTask):
    """Verdict: `repeat` is as requested.
    Injection: the goals start unmet.
    """

    templates = [
        "In Clock, set “Repeat” to “{repeat}” for the alarm “{alarm}”.",
        "Open Clock and change “Repeat” to “{repeat}” for the alarm “{alarm}”.",
        "Please set “Repeat” to “{repeat}” for the alarm “{alarm}” in Clock.",
    ]
    apps = ["clock"]
    scope = "S1"
    objective = "operate"
    composition = "atomic"
    difficulty = "L1"
    capabilities = ["edit"]
    parameters = {
        "_alarm": {
            "sampler": one_record(
                "apps.clock.alarms",
                {"alarm": "label", "alarm_id": "id"},
                "id",
                ["a1", "a2", "a3", "a4", "a5", "a9"],
            ),
            "fields": {"alarm": "alarm", "alarm_id": "alarm_id"},
        },
        "alarm": {"type": "string", "default": "Morning run"},
        "alarm_id": {"type": "string", "default": "a1"},
        "repeat": {
            "type": "enum",
            "values": {"Once": "once", "Daily": "daily", "Weekdays": "weekdays", "Weekends": "weekends"},
            "default": "once",
        },
    }
    expected_changes = ["apps.clock.alarms[id={alarm_id}].repeat"]
    optimal_paths = [
        [
            {"id": "alarm.open", "params": {"alarmId": "{alarm_id}"}},
            "alarm.repeat.select.{repeat}",
            "alarm.form.submit",
        ]
    ]

    async def _post_sample(self, env):
        start = Start.of(self, await env.get_state())
        start.set_other(
            f"apps.clock.alarms[id={self.p.alarm_id}].repeat",
            self.p.repeat,
            ["once", "daily", "weekdays", "weekends"],
        )
        start.add_look_alike(
            f"apps.clock.alarms[label={self.p.alarm}]",
            "extra_u",
            "label",
            [
                f"{self.p.alarm} (old)",
                f"{self.p.alarm} 2",
                f"{self.p.alarm} (spare)",
                f"Old {self.p.alarm}",
                f"{self.p.alarm} II",
            ],
        )
        await env.set_state(start.patch)

    def check_goals(self, input):
        checks = Checks(input, self.description)
        goals = [checks.value(f"apps.clock.alarms[id={self.p.alarm_id}].repeat", self.p.repeat)]
        return checks.only(goals, "apps.clock.alarms[id=*].repeat")
