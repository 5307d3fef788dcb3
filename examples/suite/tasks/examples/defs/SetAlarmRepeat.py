# ruff: noqa: N999, RUF012
from taskkit.sdk import CriteriaTask

from ..shared.draws import one_record
from ..shared.start import Start


class SetAlarmRepeat(CriteriaTask):
    """Verdict: “Repeat” of the named item is the requested option.
    Injection: the goal starts unmet, and look-alike records are added.
    """

    templates = [
        "Please set “Repeat” to “{repeat}” for the alarm “{alarm}” in Clock.",
        "In Clock, change “Repeat” to “{repeat}” for the alarm “{alarm}”.",
        "Open Clock and set “Repeat” to “{repeat}” for the alarm “{alarm}”.",
    ]
    apps = ["clock"]
    scope = "S1"
    objective = "operate"
    composition = "atomic"
    difficulty = "L1"
    capabilities = ["settings"]
    parameters = {
        "_alarm": {
            "sampler": one_record(
                "apps.clock.alarms", {"alarm": "label", "alarm_id": "id"}, "id", ["a1", "a2", "a3", "a4"]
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
    criteria = {"alarms[id={alarm_id}].repeat": "{repeat}"}
    expected_changes = ["apps.clock.alarms[id={alarm_id}].repeat"]
    optimal_paths = [
        [
            {"id": "alarm.open", "params": {"alarmId": "{alarm_id}"}},
            "alarm.repeat.select.{repeat}",
            "alarm.form.submit",
        ]
    ]

    async def _post_sample(self, env):
        start = Start(await env.get_state())
        start.set_other(
            f"apps.clock.alarms[id={self.p.alarm_id}].repeat",
            self.p.repeat,
            ["once", "daily", "weekdays", "weekends"],
        )
        start.add_look_alike(
            f"apps.clock.alarms[id={self.p.alarm_id}]", "extra_a", "label", f"{self.p.alarm} (old)"
        )
        await env.set_state(start.patch)
