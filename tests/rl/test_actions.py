import json
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskkit.episodes.actions import TYPES, InvalidAction, read_action
from taskkit.episodes.replies import actions_in
from taskkit.phone.agent import Element
from taskkit.rl.spaces import Actions

ELEMENTS = [
    Element("control", "OK", [0, 0, 200, 100], [100, 50]),
    Element("wheel", "", [0, 400, 500, 600], [250, 500]),
]
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(), st.lists, max_leaves=4
)
KEYS = st.sampled_from(
    ["point", "point1", "point2", "value", "element", "direction", "duration", "clear", "return"]
)


@pytest.mark.parametrize(
    ("action", "read"),
    [
        ({"type": "click", "point": np.array([1, 2])}, {"type": "CLICK", "point": [1, 2]}),
        ('{"action": "DOUBLE_TAP", "point": ["1.5", 2.0]}', {"type": "DOUBLE_TAP", "point": [1.5, 2]}),
        (SimpleNamespace(action_type="WAIT", data={}), {"type": "WAIT", "value": 1}),
        (
            {"type": "TYPE", "element": np.int64(0), "value": 7},
            {"type": "TYPE", "point": [100, 50], "value": "7"},
        ),
        ({"type": "SWIPE", "direction": "up"}, {"type": "SWIPE", "point1": [500, 500], "point2": [500, 120]}),
        (
            {"type": "SWIPE", "element": 1, "direction": "down"},
            {"type": "SWIPE", "point1": [250, 500], "point2": [250, 580]},
        ),
        ({"type": "COMPLETE", "return": "done", "thought": "so"}, {"type": "COMPLETE", "return": "done"}),
    ],
)
def test_an_action_becomes_plain_and_by_coordinates(action, read):
    assert read_action(action, ELEMENTS) == read
    assert action in Actions()


@given(st.sampled_from(TYPES), st.dictionaries(KEYS, VALUES | st.just([5, 5])))
def test_whatever_is_given_is_refused_or_reads_the_same_from_its_json(kind, fields):
    try:
        action = read_action({"type": kind, **fields}, ELEMENTS)
    except InvalidAction:
        return
    assert read_action(json.dumps(action, allow_nan=False, ensure_ascii=False).encode().decode()) == action


def test_actions_are_found_among_a_models_words():
    said = 'I see {"kind": "control"}. {"thought": {"type": "BACK"}}'
    said += ' {broken {"type": "TYPE", "value": "{\\"type\\": \\"HOME\\"}"}'
    assert [action["type"] for action in actions_in(said)] == ["BACK", "TYPE"]
