"""Prints what a few tasks draw and how they judge. The argument names the SDK to import."""

import asyncio
import importlib
import json
import sys
from types import SimpleNamespace

from taskkit.sdk import episode
from tests.sdk.garden import DataPhone

sdk = importlib.import_module(sys.argv[1])


class SetUnit(sdk.CriteriaTask):
    templates = ["Measure in {unit}, with reminders {on}"]
    apps = ["garden"]
    parameters = {
        "unit": {"type": "enum", "values": {"millilitres": "ml", "ounces": "oz"}, "default": "ml"},
        "on": {"type": "bool", "values": {"on": True, "off": False}, "default": True},
    }
    criteria = {"settings.unit": "{unit}", "settings.reminders": "{on}"}

    async def _post_sample(self, env):
        await self._invert_criteria(env)

    def solved(self):
        return {"garden": {"settings": {"unit": self.p.unit, "reminders": self.p.on}}}


class FindRoom(sdk.AnswerTask):
    templates = ["Where is {plant}, and how much does it drink?"]
    apps = ["garden"]
    parameters = {
        "_plant": {
            "source": "apps.garden.plants",
            "fields": {"plant": "name", "room": "room", "ml": "water"},
        },
        "plant": {"type": "string", "default": "Fern"},
    }
    answer = {"room": ".plants[name={plant}].room", "water": ".plants[name={plant}].water"}
    answer_fields = [{"type": "text", "label": "Room of {plant}"}, {"type": "number", "label": "Water"}]

    def solved(self):
        return {"answer_sheet": {"answers": {"0": self.p.room, "1": str(self.p.ml)}, "submitted": True}}


class AddTag(sdk.BaseTask):
    templates = ["{loud} {tag} {days} {dose} {plant} {day}"]
    apps = ["garden", "diary"]
    parameters = {
        "loud": {"type": "bool"},
        "tag": {"type": "string", "pattern": r"\d{5}"},
        "days": {"type": "int", "min": 1, "max": 365},
        "dose": {"type": "float", "min": 0.5, "max": 9, "round": 2},
        "plant": {"source": "apps.garden.plants[name]"},
        "day": {"sampler": "_draw_day", "display": "date_zh"},
    }
    expected_changes = ["garden.tags[+={tag}]"]

    def _draw_day(self, state):
        return f"2030-05-{self.sampler.rng.randint(1, 28):02}"

    def check_goals(self, input):
        garden = sdk.BaseApp(input.apps["garden"], init=input.apps_init["garden"])
        return [{"field": "tag", "passed": garden.contains_new("tags", self.p.tag)}]

    def solved(self):
        return {"garden": {"tags[]": self.p.tag}}


async def start_with_taskkit(cls, seed, phone):
    task = episode.instantiate(cls, "garden", seed)
    baseline = await episode.start(task, phone)
    return task, lambda last: episode.judge(task, baseline, last)


async def start_with_mobilegym(cls, seed, phone):
    from bench_env.env.stopwatch import StopWatch
    from bench_env.runner.base import Controller, Evaluator
    from bench_env.task.registry import _instantiate

    cls._suite, phone.stopwatch = "garden", StopWatch()
    [task] = _instantiate([cls], 1, seed)
    baseline, _ = await Controller.setup(phone, task)
    silent = SimpleNamespace(agent_answer=None)
    return task, lambda last: Evaluator()._evaluate_with_state(task, baseline, last, silent)


async def play(cls, seed):
    phone = DataPhone()
    start = start_with_taskkit if sys.argv[1] == "taskkit.sdk" else start_with_mobilegym
    task, judge = await start(cls, seed, phone)
    task.task_name = ""  # each words its own request to use the AnswerSheet
    record = {"params": task.params, "instruction": task.description, "start": phone.state, "verdicts": []}
    for patch in ({}, task.solved(), {"garden": {"plants[id=p2]": None}}):
        await phone.set_state({"apps": patch})
        verdict = judge(await phone.get_observation()).to_dict()
        verdict["issues"] = {check["field"]: check["passed"] for check in verdict["issues"]}
        record["verdicts"].append(verdict)
    return record


print(json.dumps([asyncio.run(play(cls, seed)) for cls in (SetUnit, FindRoom, AddTag) for seed in range(12)]))
