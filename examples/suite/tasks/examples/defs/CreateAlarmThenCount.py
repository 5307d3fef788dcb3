# ruff: noqa: N999, RUF012
from taskkit.sdk import BaseTask

from ..shared.checks import Checks
from ..shared.draws import one_of
from ..shared.facts import Facts
from ..shared.start import Start


class CreateAlarmThenCount(BaseTask):
    """Verdict: `alarms` has one new record, with the requested content and no extras,
    and the submitted answer is the number of records that then have the word.
    Injection: the answer is seeded, and look-alike records are added.
    """

    templates = [
        "In Clock, set up a new alarm with “Spring kit ({word})” as the label, set for {time}, then tell me how many alarms have “{word}” in their label.",
        "Open Clock and create a new alarm with “Spring kit ({word})” as the label, set for {time}. After that, count the alarms with “{word}” in their label.",
        "Please add a new alarm with “Spring kit ({word})” as the label, set for {time} in Clock. How many alarms with “{word}” in their label are there then?",
    ]
    apps = ["clock"]
    scope = "S1"
    objective = "hybrid"
    composition = "sequential"
    difficulty = "L2"
    capabilities = ["create", "extract", "reasoning"]
    parameters = {
        "_time": {
            "sampler": one_of(
                [
                    {"time": "07:15", "hour": 7, "minute": 15},
                    {"time": "06:40", "hour": 6, "minute": 40},
                    {"time": "13:50", "hour": 13, "minute": 50},
                ]
            ),
            "fields": {"time": "time", "hour": "hour", "minute": "minute"},
        },
        "time": {"type": "string", "default": "07:15"},
        "hour": {"type": "int", "default": 7},
        "minute": {"type": "int", "default": 15},
        "word": {"type": "enum", "values": ["Garden", "Rowing", "Moving"], "default": "Garden"},
        "amount": {"type": "enum", "values": [6, 5, 4, 3, 2], "default": 6},
    }
    answer_fields = [{"type": "number", "label": "Number"}]
    expected_changes = ["apps.clock.alarms[+1]", "apps.clock.alarms._relative_order"]
    optimal_paths = [
        [
            "newAlarm.open",
            {"id": "system.pick", "params": {"wheel": 0, "value": "{hour}"}},
            {"id": "system.pick", "params": {"wheel": 1, "value": "{minute}"}},
            {"id": "newAlarm.label.input", "params": {"value": "Spring kit ({word})"}},
            "newAlarm.form.submit",
        ]
    ]

    async def _post_sample(self, env):
        start = Start(await env.get_state())
        start.add_copies(
            "apps.clock.alarms[id=a1]",
            "label",
            {
                "extra_b": f"Weekly plan ({self.p.word})",
                "extra_c": f"Spring list ({self.p.word})",
                "extra_d": f"Holiday review ({self.p.word})",
                "extra_e": f"Evening kit ({self.p.word})",
                "extra_f": f"Family list ({self.p.word})",
                "extra_g": f"Monthly review ({self.p.word})",
            },
            self.p.amount,
        )
        start.add_copies(
            "apps.clock.alarms[id=a1]",
            "label",
            {"extra_h": "Weekly plan (Studio)", "extra_i": "Spring list (Studio)"},
        )
        await env.set_state(start.patch)

    def get_answer(self, input):
        return Facts(input).count("apps.clock.alarms", "label", self.p.word, 1)

    def check_goals(self, input):
        checks = Checks(input)
        return [
            checks.created(
                "apps.clock.alarms",
                {"label": f"Spring kit ({self.p.word})", "time": self.p.time},
                {"repeat": "once", "vibrate": True, "enabled": True},
                ["id", "time"],
            ),
            checks.answered(self.get_answer(input)),
        ]
