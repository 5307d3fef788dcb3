"""Small random graphs, and slow but plainly right answers about them. No search of taskkit is used here."""

from hypothesis import strategies as st

from taskkit.nav.declaration import Action
from taskkit.nav.model import Edge, NavGraph, Node

SCREENS = "abcde"
BACK = "system.back"


def graph_from(links, actions=()):
    """Links are (source, target, mode, availability), and actions (screen, id). The entry is `a`."""
    edges = [
        Edge(source, target, f"e{n}", mode=mode, availability=availability)
        for n, (source, target, mode, availability) in enumerate(links)
    ]
    nodes = [Node(s, s, actions=[Action(id=name) for at, name in actions if at == s]) for s in SCREENS]
    return NavGraph("t", "a", nodes, edges)


def graphs(max_edges):
    link = st.tuples(
        st.sampled_from([*SCREENS * 3, "a", "*", "gone"]),
        st.sampled_from([*SCREENS[::-1] * 3, "gone"]),
        st.sampled_from(["push", "push", "replace"]),
        st.sampled_from([None] * 5 + ["requires_prior_visit"]),
    )
    actions = st.lists(st.tuples(st.sampled_from(SCREENS), st.sampled_from("xyz")), unique=True, max_size=5)
    return st.builds(graph_from, st.lists(link, min_size=max_edges // 2, max_size=max_edges), actions)


def ids(path):
    return tuple(step.id for step in path)


def loopless_paths(graph, goals, shown="a"):
    if shown[-1] in goals:
        return [()]
    return [
        (edge.id, *rest)
        for edge in graph.edges
        if edge.source in (shown[-1], "*") and edge.target not in (*shown, "gone") and not edge.availability
        for rest in loopless_paths(graph, goals, shown + edge.target)
    ]


def next_states(graph, stack, visited, back=True):
    """By step id, the phone's stack and visited screens after that step."""
    states = {BACK: (stack[:-1], visited)} if back and len(stack) > 1 else {}
    for edge in graph.edges:
        unlocked = not edge.availability or edge.target in visited
        if edge.source in (stack[-1], "*") and edge.target != "gone" and unlocked:
            below = stack[:-1] if edge.mode == "replace" else stack
            states[edge.id] = (below + edge.target, visited | {edge.target})
    return states


def states_by_length(graph, targets, back, longest):
    """For each length, the walks that first reach a (stack, visited, targets left) with that many steps."""

    def left_after(left, screen):
        return left_after(left[1:], screen) if left and screen in left[0] else left

    level = {("a", frozenset("a"), left_after(tuple(targets), "a")): [()]}
    seen = set()
    for _ in range(longest + 1):
        yield level
        seen |= level.keys()
        previous, level = level, {}
        for (stack, visited, left), walks in previous.items():
            for step, (new_stack, new_visited) in next_states(graph, stack, visited, back).items():
                state = (new_stack, new_visited, left_after(left, new_stack[-1]))
                if state not in seen:
                    level.setdefault(state, []).extend((*walk, step) for walk in walks)


def shortest_walks(graph, targets, back, longest):
    for level in states_by_length(graph, targets, back, longest):
        if finished := [walk for (_, _, left), walks in level.items() if not left for walk in walks]:
            return finished
    return []


def coverable(graph, cover, back, longest):
    """The ids of the edges or actions that some walk of at most `longest` steps takes."""
    found = set()
    for level in states_by_length(graph, [], back, longest - 1):
        for stack, visited, _ in level:
            if cover == "edges":
                found |= next_states(graph, stack, visited, back=False).keys()
            else:
                found |= {action.id for action in graph.node(stack[-1]).actions}
    return found


def replay(graph, steps, back=True):
    """Fails on a step that a phone could not take."""
    stack, visited = "a", frozenset("a")
    for step in steps:
        assert step.source in (stack[-1], "*")
        if step.mode == "action":
            assert step.id in ids(graph.node(stack[-1]).actions)
        else:
            stack, visited = next_states(graph, stack, visited, back)[step.id]
        assert step.target == stack[-1]
