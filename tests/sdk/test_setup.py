import asyncio
import random
import zlib

import pytest

from taskkit.base.errors import TaskkitError
from taskkit.sdk import AnswerTask, BaseTask, CriteriaTask
from taskkit.sdk.episode import budget, instantiate
from tests.sdk.garden import DataPhone, Episode, task_class

PLANTS = "apps.garden.plants"


def chore(**attributes):
    return task_class(CriteriaTask, **{"criteria": {"settings.unit": "oz"}, **attributes})


def test_parameters_are_drawn_in_order_from_the_instance_seed():
    parameters = {
        "plant": {"source": f"{PLANTS}[name]"},
        "unit": {"type": "enum", "values": {"millilitres": "ml", "ounces": "oz"}},
        "on": {"type": "bool"},
        "days": {"type": "int", "min": 1, "max": 90},
        "dose": {"type": "float", "min": 0, "max": 5, "round": 1},
        "code": {"type": "string", "pattern": r"\d{2}"},
        "own": {"sampler": lambda state, rng: rng.random()},
    }
    rng = random.Random(41 ^ zlib.crc32(b"garden.Chore:0"))
    assert Episode(chore(parameters=parameters), seed=41).task.params == {
        "plant": rng.choice(["Fern", "Fern Junior", "绿萝"]),
        "unit": rng.choice(["ml", "oz"]),
        "on": bool(rng.getrandbits(1)),
        "days": rng.randint(1, 90),
        "dose": round(rng.uniform(0, 5), 1),
        "code": f"{rng.randint(0, 9)}{rng.randint(0, 9)}",
        "own": rng.random(),
    }


def test_a_given_parameter_survives_and_does_not_shift_the_others():
    cls = chore(parameters={name: {"type": "int", "min": 0, "max": 10**6} for name in "ab"})
    assert Episode(cls, a=-1).task.params == {"a": -1, "b": Episode(cls).task.p.b}


def test_a_group_takes_its_fields_from_one_record():
    group = {"source": PLANTS, "fields": {"plant": "name", "room": "room"}}
    cls = chore(parameters={"_plant": group, "plant": {"default": "?"}, "room": {"default": "?"}})
    drawn = {tuple(Episode(cls, seed).task.params.values()) for seed in range(20)}
    assert drawn == {("Fern", "Hall"), ("Fern Junior", "Study"), ("绿萝", "Attic")}


def test_fallbacks_methods_and_filtered_sources():
    parameters = {
        "empty": {"source": "apps.garden.seeds", "default": lambda: "none"},
        "room": {"source": f"{PLANTS}[id=p2].room"},
        "pages": {"sampler": "_pages"},
    }
    cls = chore(parameters=parameters, _pages=lambda self, state: state["apps"]["diary"]["pages"])
    assert Episode(cls).task.params == {"empty": "none", "room": "Study", "pages": 4}


def test_hooks_run_around_sampling_and_before_the_baseline():
    async def prepare(self, env):
        await env.set_state({"apps": {"garden": {"tags": ["rare"]}}})

    async def post_sample(self, env):
        self.p.loud = self.p.tag.upper()
        await env.set_state({"apps": {"diary": {"title": self.p.loud}}})

    parameters = {"tag": {"source": "apps.garden.tags"}}
    episode = Episode(chore(parameters=parameters, _prepare=prepare, _post_sample=post_sample))
    assert episode.baseline.state["apps"]["diary"]["title"] == episode.task.params["loud"] == "RARE"


@pytest.mark.parametrize(
    ("apps", "calls"),
    [
        ([], [("reset", None)]),
        (["garden"], [("reset", ["garden"]), ("open_app", "garden")]),
        (["garden", "diary"], [("reset", ["garden", "diary"]), ("warm_apps", ["garden", "diary"])]),
    ],
)
def test_the_apps_are_opened(apps, calls):
    assert Episode(chore(apps=apps)).phone.calls == calls


def test_an_instruction_override_skips_sampling():
    task = chore(parameters={"n": {"type": "int", "min": 5, "max": 9, "default": 0}})()
    task._instruction_override = "Look around"
    asyncio.run(task.setup(DataPhone()))
    assert (task.description, task.p.n) == ("Look around", 0)


def test_inversion_starts_away_from_the_goal_under_every_root():
    async def invert(self, env):
        await self._invert_criteria(env)

    criteria = {
        "route": "/",
        "settings.unit": "{unit}",
        "apps.garden.settings.reminders": True,
        "diary:locked": False,
        "os.settings.wifi": True,
        "plants[0].done": False,
    }
    parameters = {"unit": {"type": "enum", "values": ["ml", "oz"]}}
    episode = Episode(chore(criteria=criteria, parameters=parameters, _post_sample=invert), unit="ml")
    assert [check["field"] for check in episode.verdict().issues if check["passed"]] == [
        "route",
        "plants[0].done",
    ]


@pytest.mark.parametrize(
    ("spec", "value", "text"),
    [
        ({"type": "bool", "values": {"on": True, "off": False}}, False, "off"),
        ({"type": "bool"}, True, "开启"),
        ({"values": {"ounces": "oz"}, "display": {"oz": "oz."}}, "oz", "oz."),
        ({"display": lambda value: value * 2}, "ab", "abab"),
        ({"display": lambda value, state: state["apps"][value]["pages"]}, "diary", "4"),
        ({"display": "_shout"}, "hi", "HI"),
        ({"display": "month_zh"}, "2030-04", "2030年4月"),
        ({"display": "date_hao"}, "2030-10-09", "10月9号"),
        ({}, "{v}", "{v}"),
    ],
)
def test_how_a_value_reads(spec, value, text):
    cls = chore(templates=["{{{v}}}"], parameters={"v": spec}, _shout=lambda self, value: value.upper())
    assert Episode(cls, v=value).task.description == f"{{{text}}}"


def test_ids_and_budgets():
    assert instantiate(chore(), "garden", 0).id == "garden.Chore"
    assert instantiate(chore(), "garden", 0, 2).id == "garden.Chore_i2"
    assert budget(chore(difficulty="L3")()) == 45
    assert budget(chore(difficulty="L3", max_steps=30, answer_fields=[{"label": "n"}])()) == 45
    assert (BaseTask.solution, BaseTask.waivers) == (None, {})


@pytest.mark.parametrize(
    ("attributes", "advice"),
    [
        ({"parameters": {"on": {"type": "boolean"}}}, "enum, bool, int"),
        ({"parameters": {"n": 3}}, '"default": 3'),
        ({"parameters": {"n": {"type": "int", "min": 3}}}, '"min" and "max"'),
        ({"parameters": {"n": {"type": "enum", "values": {"a", "b"}}}}, "a list or a dict"),
        ({"parameters": {"s": {"type": "string", "pattern": "[a-z]+"}}}, "N digits"),
        ({"parameters": {"s": {"sampler": "_missing"}}}, "name of a method"),
        ({"parameters": {"s": {"default": 1, "display": "fancy"}}}, "month_zh"),
        ({"templates": ["Fine", "Water {plnt}"], "parameters": {"plant": {"default": "Fern"}}}, "{plant}"),
        ({"templates": ["Water {"]}, "for a brace"),
        ({"templates": "Water it"}, "templates = ['Water it']"),
        ({"templates": []}, "no instruction"),
        ({"max_steps": 20}, "15, 30, 45, 60"),
        ({"difficulty": "easy"}, "L1, L2"),
        ({"criteria": {}}, "no judge"),
        ({"answer_fields": [{"type": "date"}]}, '"matcher"'),
        ({"answer_fields": ["Room"]}, "list of fields"),
        ({"answer_fields": [{"label": "Room of {plant}"}]}, "{plant}"),
    ],
)
def test_a_mistake_says_what_to_write(attributes, advice):
    with pytest.raises(TaskkitError) as raised:
        Episode(chore(**attributes))
    assert advice in str(raised.value)
    assert raised.value.message.startswith("Chore: ")


@pytest.mark.parametrize("base", [BaseTask, AnswerTask])
def test_a_task_with_no_judge_is_named_with_its_line(base):
    class Unjudged(base):
        templates = ["Do it"]

    with pytest.raises(TaskkitError, match=r"test_setup\.py:\d+: Unjudged: it has no judge"):
        instantiate(Unjudged, "garden", 0)
