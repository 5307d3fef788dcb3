from hypothesis import given
from hypothesis import strategies as st

from taskkit.nav.tours import plan_tour
from tests.nav.brute_force import BACK, coverable, graph_from, graphs, ids, replay


@given(graphs(12), st.sampled_from(["edges", "actions"]), st.none() | st.integers(1, 6), st.booleans())
def test_a_tour_covers_just_what_some_walk_can(graph, cover, max_length, no_back):
    tour = plan_tour(graph, cover, max_length=max_length, back=not no_back)
    everything = set(ids(graph.edges if cover == "edges" else [action for _, action in graph.actions()]))
    covered = everything & {step.id for walk in tour.walks for step in walk.steps}
    for walk in tour.walks:
        replay(graph, walk.steps, not no_back)
        assert 0 < len(walk.steps) <= (max_length or len(walk.steps))
    # Brute force cannot try every length, but the replay shows that nothing more is claimed than is true.
    assert covered >= coverable(graph, cover, not no_back, max_length or 7)
    assert {item.step.id for item in tour.uncovered} == everything - covered
    assert (tour.total, tour.covered) == (len(everything), len(covered))


@given(graphs(12))
def test_one_walk_is_enough_where_back_undoes_every_step(graph):
    pushes = graph_from([(edge.source, edge.target, "push", None) for edge in graph.edges])
    tour = plan_tour(pushes)
    assert len(tour.walks) <= 1
    assert tour.length <= 2 * tour.covered


def test_a_step_with_no_way_back_comes_last():
    graph = graph_from([("a", "e", "replace", None), ("a", "b", "push", None), ("b", "c", "push", None)])
    assert [ids(walk.steps) for walk in plan_tour(graph).walks] == [("e1", "e2", BACK, BACK, "e0")]


def test_each_uncovered_edge_has_its_reason():
    links = [("a", "b", None), ("b", "c", None), ("a", "gone", None), ("d", "a", None)]
    graph = graph_from([(a, b, "push", when) for a, b, when in [*links, ("a", "e", "requires_prior_visit")]])
    assert [item.reason for item in plan_tour(graph, max_length=1).uncovered] == [
        "it takes a walk of 2 steps",
        "its target is no declared screen",
        "its screen cannot be reached",
        "no walk reaches its screen after a visit to its target",
    ]
