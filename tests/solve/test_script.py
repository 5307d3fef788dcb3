"""Joining the solutions of several seeds."""

from types import SimpleNamespace

import pytest

from taskkit.proof.solution import Unsolved
from taskkit.proof.solver.record_ids import id_of
from taskkit.proof.solver.script import Meeting, Script


def test_a_text_that_differs_between_seeds_is_left_to_the_check_whatever_operation_sends_it():
    rain = Meeting("sent", "talk.send_to_contact", {"contact": "{to}", "text": "umbrella"}, is_whole=True)
    sun = Meeting("sent", "talk.send_to_chat", {"chat": "{to}", "text": "lovely"}, is_whole=True)
    joined = Script([], [rain], []).joined(Script([], [sun], []))
    assert [each.arguments for each in joined.meetings] == [{"contact": "{to}"}, {"chat": "{to}"}]
    assert joined.takes_from_the_judge


STATE = {"os": {"providers": {}}, "apps": {"shop": {"items": [
    {"id": "i1", "name": "Kettle]", "kind": "home"}, {"id": "i2", "name": "Lamp", "kind": "home"}
]}}}  # fmt: skip


def opening(item):
    return {"id": "item.open", "params": {"itemId": item}}


def with_names(**params):
    task, start = SimpleNamespace(apps=["shop"]), SimpleNamespace(state=STATE)
    typing = {"id": "system.type", "params": {"value": "i1"}}
    return Script([[opening("i1")]], [], [typing]).by_names(
        SimpleNamespace(task=task, baseline=start, params=params)
    )


def test_the_id_of_a_record_that_a_parameter_names_is_looked_up_in_the_kept_code_too():
    script = with_names(item="Kettle]")
    look = SimpleNamespace(id_of=lambda *where: id_of(STATE, *where[:2], where[2].format(item="Lamp")))
    code = {}
    exec("def solution(task, look):\n" + "".join(f"    {each}\n" for each in script.lines()), code)
    assert [*script.steps(None, look)] == [*code["solution"](None, look)] == [opening("i2"), *script.ending]
    assert script.ending[0]["params"] == {"value": "i1"}


def test_a_value_that_two_records_share_names_neither():
    assert with_names(kind="home").visits == [[opening("i1")]]


def test_a_name_that_no_record_has_leaves_the_instance_unsolved():
    with pytest.raises(Unsolved, match="has the name 'Rope'"):
        id_of(STATE, "apps.shop.items", "name", "Rope")
