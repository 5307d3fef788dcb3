"""A solution's steps with its first deed put last."""

from __future__ import annotations

from taskkit.nav.routes import screens_at
from taskkit.phone.steps import Step
from taskkit.proof.episode import open_episode
from taskkit.proof.runs import Run
from taskkit.proof.spellings import spells
from taskkit.proof.step_roles import Move, moves_of, walking_ids
from taskkit.state.edits import scalars

MAX_STEPS_BACK = 8


async def first_deed_last(run: Run) -> list[Step] | None:
    """None if there is only one deed, or if the others cannot be done without the first."""
    moves = moves_of(run)
    deeds = [move.index for move in moves if move.is_deed]
    if len(deeds) < 2:
        return None
    stop = deeds[0] + 1
    if any(_is_passed_on(run, move, moves[move.index + 1 :]) for move in moves):
        return None
    start = _start_of_deed(run, moves, stop)
    steps = [*run.steps[:start], *run.steps[stop:]]
    trail = [moment.route for moment in run.moments[: start + 1]]
    instance = run.episode
    async with open_episode(instance.session, instance.ref, instance.seed) as episode:
        if not (await episode.phone.replay(steps)).ok:
            return None
        for _ in range(MAX_STEPS_BACK):
            here = await episode.phone.route()
            if here and here in trail:
                rejoin = max(index for index, route in enumerate(trail) if route == here)
                return [*steps, *run.steps[rejoin:stop]]
            app = trail[-1].get("app")
            step = (
                _way_back(run, here, trail) if here.get("app") == app else Step("system.open", {"app": app})
            )
            if not app or not (await episode.phone.replay([step])).ok:
                return None
            steps.append(step)
    return None


def _is_passed_on(run: Run, move: Move, later: list[Move]) -> bool:
    """Whether a later step types what this one brought about, such as a number drawn at random."""
    typed = "".join("".join(each.typed or "" for each in later).split())
    changes = run.episode.changes(run.moments[move.index + 1], run.moments[move.index]) if typed else []
    made = ("".join(str(value).split()) for change in changes for _, value in scalars(change.after))
    return any(len(text) > 2 and text in typed and not spells(run.episode.instruction, text) for text in made)


def _way_back(run: Run, here: dict[str, str], trail: list[dict[str, str]]) -> Step:
    """A control that leads to a page of the trail, as a tab does, since Back would leave the app."""
    graph = run.episode.session.graph(here["app"])
    if graph is None:
        return Step("system.back")
    pages = [route["path"] for route in trail if route.get("app") == here["app"]]
    targets = {node.id for page in pages for node in screens_at(graph, page)[:1]}
    edges = (edge for node in screens_at(graph, here["path"])[:1] for edge in graph.edges_from(node.id))
    walkable = walking_ids(run.episode)
    direct = (edge.id for edge in edges if edge.target in targets and edge.id in walkable and not edge.params)
    return Step(next(direct, "system.back"))


def _start_of_deed(run: Run, moves: list[Move], stop: int) -> int:
    """Where the steps begin that serve only this deed: on its page, or on the one that it returns to."""
    after = run.moments[stop].route
    start = max((index for index in range(stop) if run.moments[index].route == after), default=0)
    while start and moves[stop - 1].stays and moves[start - 1].stays and not moves[start - 1].only_walks:
        start -= 1
    return start
