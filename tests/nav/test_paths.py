from collections import Counter
from itertools import islice

from hypothesis import given
from hypothesis import strategies as st

from taskkit.nav.graph import Edge, NavGraph, Node
from taskkit.nav.paths import ShortestPaths

SCREENS = "abcde"
LINKS = st.lists(
    st.tuples(
        st.sampled_from([*SCREENS, "*", "gone"]),
        st.sampled_from([*SCREENS, "gone"]),
        st.sampled_from([None, None, None, "requires_prior_visit"]),
    ),
    min_size=5,
    max_size=18,
)


def brute_force(edges, start, goal, prior_visits):
    usable = [e for e in edges if e.target != "gone" and (prior_visits or e.availability is None)]
    walks = [(start, ())]
    for _ in SCREENS:
        if arrived := [walk for end, walk in walks if end == goal]:
            return arrived
        walks = [(e.target, (*walk, e.id)) for end, walk in walks for e in usable if e.source in (end, "*")]
    return []


@given(LINKS, st.sampled_from(SCREENS), st.booleans())
def test_counts_and_paths_equal_brute_force(links, start, prior_visits):
    edges = [
        Edge(source, target, str(n), availability=when) for n, (source, target, when) in enumerate(links)
    ]
    shortest = ShortestPaths(NavGraph("t", "a", map(Node, SCREENS), edges), start, prior_visits=prior_visits)
    for goal in SCREENS:
        expected = brute_force(edges, start, goal, prior_visits)
        assert Counter(tuple(edge.id for edge in path) for path in shortest.paths(goal)) == Counter(expected)
        assert shortest.count(goal) == len(expected)
        assert shortest.distance(goal) == (len(expected[0]) if expected else None)


def test_a_deep_graph_with_countless_paths_is_counted_exactly_and_listed_lazily():
    depth = 3000
    edges = [Edge(str(n), str(n + 1), name) for n in range(depth) for name in "ab"]
    shortest = ShortestPaths(NavGraph("t", "0", [Node(str(n)) for n in range(depth + 1)], edges))
    assert shortest.count(str(depth)) == 2**depth
    listed = ["".join(edge.id for edge in path) for path in islice(shortest.paths(str(depth)), 3)]
    assert listed == [start.ljust(depth, "a") for start in ("aa", "ba", "ab")]
