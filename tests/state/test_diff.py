from copy import deepcopy
from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskkit.base.errors import TaskkitError
from taskkit.state.diff import MAX_DEPTH, Change, diff, identity_key
from taskkit.state.item_pairs import common_subsequence
from taskkit.state.paths import Filter, Key, parse
from taskkit.state.values import same
from tests.state.strategies import states, values


def paths(before, after):
    return sorted(change.path for change in diff({"v": before}, {"v": after}))


def without_nulls(value):
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    return [without_nulls(item) for item in value] if isinstance(value, list) else value


def records(*names):
    return [{"id": name} for name in names]


def rows(*numbers):
    return [{"n": number} for number in numbers]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (2, 2.0, []),
        ({"k": None}, {}, []),
        ({"k": [False]}, {"k": [0]}, ["v.k[+=0]", "v.k[-=False]"]),
        (None, [], ["v"]),
        (["p", "q"], ["q", "r"], ["v[+=r]", "v[-=p]"]),
        (["p", "q"], ["q", "p"], ["v._order"]),
        (["p", "q", "r"], ["r", "p"], ["v._order", "v[-=q]"]),
        (["p", "q", "p"], ["q", "p"], ["v[-=p]"]),
        (records(1, 2), records(3, 1), ["v[id=2]", "v[id=3]"]),
        (records(1, 2), records(2, 3, 1), ["v._relative_order", "v[id=3]"]),
        (records(1, 1), records(1), ["v[id=1]"]),
        ([{"id": 1, "n": 1}, {"id": 1, "n": 2}], [{"id": 1, "n": 0}, {"id": 1, "n": 2}], ["v[id=1].n"]),
        ([{"id": 1}, {"n": 1}], [{"id": 1}, {"n": 2}], ["v[1].n"]),
        (rows(1, 2, 3), rows(1, 9, 2, 3), ["v[1]"]),
        (rows(1, 2, 3), rows(2, 3), ["v[0]"]),
        (rows(1, 2, 3), rows(0, 1, 2), ["v[0]", "v[2]"]),
        (rows(1, 2), rows(2, 1), ["v[0].n", "v[1].n"]),
    ],
)
def test_paths_of_changes(before, after, expected):
    assert paths(before, after) == expected


def test_a_long_list_of_like_items_is_aligned():
    before = rows(1, 2, 3) * 2000
    assert paths(before, rows(0) + before[:-1]) == ["v[0]", "v[5999]"]


@given(st.lists(st.integers(0, 2), max_size=7), st.lists(st.integers(0, 2), max_size=7))
def test_the_common_subsequence_is_a_longest_one(before, after):
    def subsequences(items):
        return {chosen for size in range(len(items) + 1) for chosen in combinations(items, size)}

    pairs = common_subsequence(before, after)
    assert all(before[old] == after[new] for old, new in pairs)
    assert all(a < c and b < d for (a, b), (c, d) in pairwise(pairs))
    assert len(pairs) == max(map(len, subsequences(before) & subsequences(after)))


def test_a_change_holds_its_values_and_its_true_segments():
    [change] = diff({"a.b": [{"uid": 7, "n": 1}]}, {"a.b": [{"uid": 7, "n": 2}]})
    assert change == Change("a.b[uid=7].n", 1, 2)
    assert change.segments == (Key("a.b"), Filter("uid", "7"), Key("n"))
    assert Change("x.y", 1, 2).segments == (Key("x"), Key("y"))


def test_the_identity_key_goes_by_priority():
    assert identity_key(["text", {"key": 1, "wxid": 2}, {"id": 3}]) == "wxid"
    assert identity_key(rows(1)) is None


@pytest.mark.parametrize("depth", [MAX_DEPTH + 5, 50_000])
def test_nesting_past_the_limit_is_refused(depth):
    before, after = 1, 2
    for _ in range(depth):
        before, after = {"k": before}, {"k": after}
    with pytest.raises(TaskkitError, match="limit"):
        diff(before, after)


@given(states)
def test_a_copy_has_no_changes(state):
    assert diff(state, deepcopy(state)) == []


@given(states, states)
def test_no_difference_goes_unreported(before, after):
    untouched = deepcopy((before, after))
    changes = diff(before, after)
    assert bool(changes) == (not same(without_nulls(before), without_nulls(after)))
    assert all(parse(change.path) == change.segments for change in changes)
    assert same((before, after), untouched)


@given(st.lists(values, max_size=6), values, st.integers(0, 6))
def test_one_insertion_is_one_change(items, item, position):
    [change] = diff(items, [*items[:position], item, *items[position:]])
    assert change.before is None
    assert same(change.after, item)
