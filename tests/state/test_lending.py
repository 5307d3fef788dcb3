"""A lent state behaves as a deep copy, however it is reached into."""

import copy
import json
import pickle

import pytest

from taskkit.state.diff import diff
from taskkit.state.lazy_copy import lend, settled


def phone_state():
    return {
        "os": {"settings": {"wifi": {"on": True}}, "tasks": []},
        "apps": {"notes": {"items": [{"id": "n1"}], "user": {"name": "Ida"}}, "clock": {"alarms": [7]}},
    }


WAYS_IN = {
    "index": lambda held: [held[key] for key in held],
    "get": lambda held: [held.get(key) for key in held],
    "setdefault": lambda held: [held.setdefault(key, None) for key in held],
    "pop": lambda held: [held.pop(key) for key in list(held)],
    "popitem": lambda held: [held.popitem()[1] for _ in list(held)],
    "values": lambda held: held.values(),
    "reversed": lambda held: reversed(held.values()),
    "items": lambda held: [value for _, value in held.items()],
    "dict": lambda held: dict(held).values(),
    "unpacking": lambda held: {**held}.values(),
    "keywords": lambda held: (lambda **named: named)(**held).values(),
    "union": lambda held: [*(held | {}).values(), *({} | held).values()],
    "copy": lambda held: held.copy().values(),
    "copy.copy": lambda held: copy.copy(held).values(),
    "deepcopy": lambda held: copy.deepcopy(held).values(),
    "its type": lambda held: type(held)(pair for pair in held.items()).values(),
}


def wreck(value, way_in):
    if isinstance(value, dict | list):
        for inner in list(way_in(value) if isinstance(value, dict) else value):
            wreck(inner, way_in)
        value.clear()


@pytest.mark.parametrize("way", WAYS_IN)
def test_no_change_reaches_the_lender(way):
    state = phone_state()
    wreck(lend(state), WAYS_IN[way])
    assert state == phone_state()


def test_a_change_stays_in_its_own_loan_and_shows_in_a_diff():
    state = phone_state()
    one, other = lend(state), lend(state)
    one["apps"]["notes"]["items"].append({"id": "n2"})
    assert [change.path for change in diff(other, one)] == ["apps.notes.items[id=n2]"]
    assert other == phone_state()


def test_what_was_not_reached_for_is_not_copied():
    state = phone_state()
    loan = lend(state)
    loan["apps"]["notes"]["user"]["name"] = "Bo"
    apps = settled(loan)["apps"]
    assert apps["clock"] is state["apps"]["clock"]
    assert apps["notes"]["items"] is state["apps"]["notes"]["items"]
    assert (type(apps["notes"]), apps["notes"]["user"]) == (dict, {"name": "Bo"})


def test_a_loan_is_written_out_as_a_plain_dict():
    assert json.dumps(lend(phone_state())) == json.dumps(phone_state())
    sent = pickle.loads(pickle.dumps(lend(phone_state())))
    assert (sent, type(sent["apps"])) == (phone_state(), dict)
