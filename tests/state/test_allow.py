import pytest
from hypothesis import given

from taskkit.state.allow import unexcused
from taskkit.state.diff import diff
from tests.state.strategies import states

FERN = {"id": 1, "name": "Fern", "wet": False}
IVY = {"id": 2, "name": "Ivy", "wet": False}
WET_FERN = FERN | {"wet": True}


def left(before, after, *allowed):
    return [change.path for change in unexcused(diff({"p": before}, {"p": after}), allowed)]


@pytest.mark.parametrize(
    "path", ["p", "p[id=1]", "p[name=Fern].wet", "p[0].wet", "p.0", "p[].wet", "p[*].wet", "*[].*"]
)
def test_ways_to_allow_an_edit(path):
    assert left([FERN, IVY], [WET_FERN, IVY], path) == []


@pytest.mark.parametrize("path", ["", "pp", "p[id=2]", "p[name=Fer]", "p[1]", "p[0].we", "p.*", "p[+1]"])
def test_near_misses_do_not_allow_it(path):
    assert left([FERN, IVY], [WET_FERN, IVY], path) == ["p[id=1].wet"]


def test_a_filter_finds_its_item_in_the_final_state_then_the_initial_one():
    renamed = FERN | {"name": "Moss"}
    assert left([FERN], [renamed], "p[name=Moss]") == left([FERN], [renamed], "p[name=Fern]") == []
    assert left([FERN, IVY], [IVY], "p[name=Fern]") == []
    assert left([FERN, IVY], [IVY], "p[name=Fern].wet") == ["p[id=1]"]


def test_a_new_record_is_excused_only_by_a_path_that_picks_it_out():
    assert left([FERN], [FERN, IVY], "p[name=Ivy].wet") == []
    assert left(None, [IVY], "p[name=Ivy].wet") == []
    assert left([FERN], [FERN, IVY], "p[].wet") == ["p[id=2]"]


def test_a_new_parent_is_excused_but_not_what_else_it_holds():
    assert left(None, {"a": {"b": 1}}, "p.a.b") == []
    assert left(None, {"a": {"b": 1, "c": 2}}, "p.a.b") == ["p.a.c"]
    assert left(None, {"z": 1}, "p.a.b") == ["p"]
    assert left(None, 5, "p.a") == ["p"]


def test_a_quota_counts_new_items_and_nothing_else():
    assert left([], [FERN, IVY], "p[+1]") == ["p[id=2]"]
    assert left(None, [FERN, IVY], "p[+2]") == []
    assert left({}, {"x": 1, "y": 2}, "p[+1]") == ["p.y"]
    assert left([FERN], [IVY], "p[+1]") == ["p[id=1]"]
    assert left([FERN], [FERN | {"note": "dry"}], "p[+1]") == ["p[id=1].note"]
    assert left([{"n": 1}], [{"n": 0}, {"n": 1}], "p[+1]") == []
    assert left([], [FERN, IVY], "p[+1]", "p[id=1]") == []


def test_plain_values_are_allowed_by_value_or_position():
    assert left(["a"], ["b", True], "p[-=a]", "p[+=true]") == ["p[+=b]"]
    assert left([1, 2], [1, 3], "p[1]") == []
    assert left([1, 2], [2, 1, 3], "p[+1]") == ["p._order"]


@pytest.mark.parametrize("key", ["Hello.", ".hidden", "so..far", "all.*"])
def test_a_key_with_an_odd_dot_is_excused_by_its_own_path(key):
    changes = diff({"notes": {key: 1}}, {"notes": {key: 2}})
    assert unexcused(changes, [changes[0].path]) == []
    assert unexcused(changes, ["notes.other"]) == changes


def test_a_key_with_dots_is_one_key():
    before, after = {"a.b": {"n": 1}}, {"a.b": {"n": 2}}
    assert left(before, after, "p.a.b") == left(before, after, "p.*.n") == []
    assert left(before, after, "p.a") == ["p.a.b.n"]


@given(states, states)
def test_changes_are_excused_by_their_own_paths_and_not_by_none(before, after):
    changes = diff(before, after)
    assert unexcused(changes, []) == changes
    assert unexcused(changes, [change.path for change in changes]) == []
