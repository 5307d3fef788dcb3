import pickle
from collections import Counter
from itertools import pairwise, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskkit.base.errors import TaskkitError
from taskkit.nav import loopless
from taskkit.nav.model import Edge, NavGraph, Node
from taskkit.nav.screen_steps import Moves
from taskkit.nav.selection import Selection
from taskkit.nav.trajectories import to_targets
from tests.nav.brute_force import (
    BACK,
    SCREENS,
    graph_from,
    graphs,
    ids,
    loopless_paths,
    replay,
    shortest_walks,
)

GOALS = st.sets(st.sampled_from(SCREENS[1:]), min_size=1, max_size=2)
COMPLETE = graph_from([(a, b, "push", None) for a, b in product(SCREENS, repeat=2)])


def layers(depth):
    rows = [["start"], *([f"{n}a", f"{n}b"] for n in range(depth)), ["end"]]
    edges = [Edge(a, b, f"to.{b}") for upper, lower in pairwise(rows) for a, b in product(upper, lower)]
    return NavGraph("t", "start", [Node(name) for row in rows for name in row], edges)


@given(graphs(20), GOALS)
def test_shortest_first_gives_every_loopless_path_in_order(graph, goals):
    found = list(map(ids, loopless.shortest_first(Moves(graph, prior_visits=False), "a", goals)))
    assert Counter(found) == Counter(loopless_paths(graph, goals))
    assert found == sorted(found, key=len)


@given(graphs(20), GOALS, st.integers(0, 5))
def test_simple_paths_are_counted_and_numbered_by_length(graph, goals, depth):
    simple = loopless.SimplePaths(Moves(graph, prior_visits=False), "a", goals, depth)
    found = [ids(simple.path_at(index)) for index in range(simple.count)]
    assert Counter(found) == Counter(path for path in loopless_paths(graph, goals) if len(path) <= depth)
    assert found == sorted(found, key=len)


@given(graphs(20), st.integers(1, 6))
def test_the_k_shortest_flag_a_cut(graph, k):
    lengths = sorted(map(len, loopless_paths(graph, "e")))
    if not lengths:
        with pytest.raises(TaskkitError, match="cannot be reached"):
            to_targets(graph, ["e"], Selection(k=k))
        return
    way = to_targets(graph, ["e"], Selection(k=k))
    assert list(map(len, way.paths)) == lengths[:k]
    assert (way.truncated, way.count) == ((True, None) if len(lengths) > k else (False, len(lengths)))


@given(graphs(12), st.lists(st.sampled_from(SCREENS[::-1]), min_size=2, max_size=4), st.booleans())
def test_walks_through_several_targets_equal_those_of_a_simulated_stack(graph, targets, no_back):
    expected = shortest_walks(graph, targets, not no_back, longest=8)
    try:
        way = to_targets(graph, targets, Selection(), back=not no_back)
    except TaskkitError:
        assert not expected
        return
    for path in way:
        replay(graph, path, not no_back)
        assert [stop.node for stop in way.stops(path)] == targets
    assert Counter(ids(path) for path in way if len(path) <= 8) == Counter(expected)
    assert way.count == len(way.paths)


def test_a_longer_first_leg_is_taken_where_a_replace_would_lose_the_way_back():
    links = [("a", "b", "replace"), ("a", "c", "push"), ("c", "b", "replace"), ("a", "d", "push")]
    graph = graph_from([(*link, None) for link in links])
    assert ids(to_targets(graph, ["b", "d"], Selection()).steps) == ("e1", "e2", BACK, "e3")
    with pytest.raises(TaskkitError, match="d cannot be reached after b"):
        to_targets(graph, ["b", "d"], Selection(), back=False)


def test_a_detour_is_made_to_unlock_an_edge():
    graph = graph_from(
        [("a", "b", "push", None), ("a", "c", "replace", None), ("c", "b", "push", "requires_prior_visit")]
    )
    assert ids(to_targets(graph, ["c", "b"], Selection()).steps) == ("e0", BACK, "e1", "e2")


def test_18_layers_have_262144_tied_paths():
    assert to_targets(layers(18), ["end"], Selection(limit=0)).count == 262_144
    assert to_targets(layers(18), ["end"], Selection(max_depth=25)).count == 262_144
    assert to_targets(layers(18), ["end", "start"], Selection()).count == 262_144


def test_countless_paths_stream_and_are_sampled_but_are_not_held():
    way = to_targets(layers(80), ["end"], Selection())
    assert (way.count, len(next(way.json_lines())["steps"])) == (2**80, 81)
    with pytest.raises(TaskkitError, match="limit of 1,000,000"):
        way.to_json()
    drawn, again, other = (to_targets(layers(80), ["end"], Selection(sample=9, seed=s)) for s in (1, 1, 2))
    assert drawn == again == pickle.loads(pickle.dumps(drawn)) != other
    assert len(set(drawn.paths)) == 9


# A walk that picked evenly at each fork would take the lone way through b far too often.
LOPSIDED = graph_from([(a, b, "push", None) for a, b in ["ab", "be", "ac", "ac", "ce", "ce", "ce", "ad"]])


@pytest.mark.parametrize(
    ("graph", "targets", "depth", "count"),
    [(LOPSIDED, ["e"], None, 7), (LOPSIDED, ["e", "d"], None, 7), (COMPLETE, ["e"], 3, 10)],
)
def test_sampling_is_uniform(graph, targets, depth, count):
    draws = 700
    seen = Counter(
        ids(to_targets(graph, targets, Selection(max_depth=depth, sample=1, seed=seed)).steps)
        for seed in range(draws)
    )
    chi_squared = sum((times - draws / count) ** 2 / (draws / count) for times in seen.values())
    assert len(seen) == count
    assert chi_squared < 22.5  # p = 0.001 at 6 degrees of freedom, and stricter at 9


def test_paths_too_many_to_count_are_still_listed_but_not_sampled(monkeypatch):
    monkeypatch.setattr(loopless, "MAX_COUNTING_WORK", 5)
    way = to_targets(COMPLETE, ["e"], Selection(max_depth=3, limit=4))
    assert (way.count, way.truncated, list(map(len, way))) == (None, True, [1, 2, 2, 2])
    assert len(to_targets(COMPLETE, ["e"], Selection(max_depth=3)).paths) == 10
    with pytest.raises(TaskkitError, match="cannot be sampled evenly"):
        to_targets(COMPLETE, ["e"], Selection(max_depth=3, sample=1))
