from copy import deepcopy

import pytest
from hypothesis import given

from taskkit.state.merge import merge
from taskkit.state.values import same
from tests.state.strategies import states

STATE = {"s": {"a": 1, "b": 2}, "l": [{"id": 1, "on": True}, {"id": 2.0, "on": True}]}


@pytest.mark.parametrize(
    ("patch", "key", "value"),
    [
        ({"s": {"b": None, "c": 3}}, "s", {"a": 1, "b": None, "c": 3}),
        ({"s": 4}, "s", 4),
        ({"l": [9]}, "l", [9]),
        ({"l[]": {"id": 3}}, "l", [*STATE["l"], {"id": 3}]),
        ({"new[]": [1, 2]}, "new", [1, 2]),
        ({"l[id=2]": None}, "l", STATE["l"][:1]),
        ({"l[on=true]": {"on": False}}, "l", [{"id": 1, "on": False}, {"id": 2, "on": False}]),
        ({"l[on=True]": None}, "l", STATE["l"]),
        ({"s[a=1]": None}, "s", STATE["s"]),
    ],
)
def test_patch(patch, key, value):
    assert merge(STATE, patch) == STATE | {key: value}


def test_the_result_shares_nothing():
    patch = {"t": [1]}
    merged = merge(STATE, patch)
    assert merged["t"] is not patch["t"]
    assert merged["l"][0] is not STATE["l"][0]


@given(states, states)
def test_a_plain_patch_is_pure_and_can_be_repeated(state, patch):
    untouched = deepcopy((state, patch))
    merged = merge(state, patch)
    assert same((state, patch), untouched)
    assert same(merge(merged, patch), merged)
    assert all(same(merged[key], state[key]) for key in state.keys() - patch.keys())
    assert all(same(merged[key], value) for key, value in patch.items() if not isinstance(value, dict))
