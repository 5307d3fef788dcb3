"""The start state and the parameters of a spec's class, on plain data."""

import asyncio
import importlib
import sys
from random import Random

import pytest

from taskkit.author.suite import Suite
from taskkit.program.codegen.spec import TaskSpec
from taskkit.state.merge import merge
from taskkit.workspace.layout import find_layout

PAD = {
    "dark": True,
    "size": "small",
    "tags": ["a", "b"],
    "notes": [
        {"id": 1, "pinned": True, "by": {"name": "Ida", "age": 3}, "text": "x"},
        {"id": 2, "pinned": False, "by": {"name": "Bo", "age": 4}, "text": ""},
        {"id": 3, "pinned": False, "by": {"name": "Cy", "age": 5}, "text": "z"},
    ],
}
SIZE = {"size": {"type": "enum", "values": ["small", "large"], "default": "small"}}


class Phone:
    def __init__(self):
        self.state = {"apps": {"pad": PAD}, "os": {}}

    async def get_state(self):
        return self.state

    async def set_state(self, patch, **_):
        self.state = merge(self.state, patch)


@pytest.fixture
def built(tmp_path, monkeypatch):
    def build(**keys):
        spec = TaskSpec.model_validate({"name": "Do", "apps": ["pad"], "templates": ["Do it."], **keys})
        suite = Suite(find_layout(tmp_path), "from_spec")
        suite.publish(suite.draft(spec))
        assert not (suite.folder / "app.py").exists()
        monkeypatch.syspath_prepend(suite.folder.parent)
        return importlib.import_module("from_spec.defs.Do").Do

    yield build
    for name in [each for each in sys.modules if each.partition(".")[0] == "from_spec"]:
        del sys.modules[name]


def started(task):
    phone = Phone()
    asyncio.run(task._post_sample(phone))
    return phone.state["apps"]["pad"]


@pytest.mark.parametrize(
    ("keys", "changed"),
    [
        ({"criteria": {"dark": True}}, {"dark": False}),
        ({"criteria": {"size": "{size}"}, "parameters": SIZE}, {"size": "large"}),
        ({"criteria": {"dark": True}, "invert": False}, {}),
        ({"criteria": {"dark": False}, "start": {"dark": False}}, {"dark": False}),
        ({"criteria": {"size": "huge"}, "start": {"dark": False}}, {"dark": False}),
        ({"criteria": {"notes[text=new].pinned": True}}, {}),
        ({"contains": [{"path": "tags", "value": "a"}]}, {"tags": ["b"]}),
        ({"contains": [{"path": "tags", "value": "c", "present": False}]}, {"tags": ["a", "b", "c"]}),
        ({"contains": [{"path": "later", "value": "c", "present": False}]}, {"later": ["c"]}),
        ({"contains": [{"path": "notes", "value": 1, "key": "id"}]}, {"notes": PAD["notes"][1:]}),
        ({"contains": [{"path": "notes", "value": 9, "key": "id", "present": False}]}, {}),
        ({"criteria": {"size": "huge"}, "start": {"notes[id=1]": None}}, {"notes": PAD["notes"][1:]}),
    ],
)
def test_the_start_has_the_goals_unmet_and_then_what_the_spec_sets(built, keys, changed):
    assert started(built(**keys)()) == PAD | changed


def test_a_goal_in_a_record_starts_unmet_and_an_object_is_merged(built):
    task = built(criteria={"notes[id=1].pinned": True}, start={"notes[id=1].by": {"name": "a { b"}})()
    assert started(task)["notes"][0] == PAD["notes"][0] | {"pinned": False, "by": {"name": "a { b", "age": 3}}


def test_a_parameter_follows_another(built):
    follower = {"type": "string", "default": "s", "follows": "size", "table": {"s": "small", "l": "large"}}
    task = built(parameters=SIZE | {"key": follower}, criteria={"size": "{size}"})(size="large")
    assert (started(task)["size"], task.p.key) == ("small", "l")


@pytest.mark.parametrize(
    ("tests", "names"),
    [
        ({}, {"Ida", "Bo", "Cy"}),
        ({"having": ["text"]}, {"Ida", "Cy"}),
        ({"only": {"id": [2, 3], "by.age": [3, 4]}}, {"Bo"}),
        ({"without": {"by.name": ["Cy"]}, "having": ["text"]}, {"Ida"}),
    ],
)
def test_a_group_draws_only_the_records_that_pass(built, tests, names):
    group = {"source": "apps.pad.notes", "fields": {"author": "by.name"}, **tests}
    sampler = built(parameters={"_note": group}, criteria={"dark": False}).parameters["_note"]["sampler"]
    assert {sampler(Phone().state, Random(seed))["author"] for seed in range(30)} == names
