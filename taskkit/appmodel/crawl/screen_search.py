"""A short search on one screen for what a goal needs: a panel opened, a field filled, an untagged control."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from taskkit.appmodel.crawl.agenda import Agenda
from taskkit.appmodel.crawl.fallback_steps import Move, likeness, other_actions, typings, untagged_taps
from taskkit.appmodel.crawl.goals import Goal
from taskkit.appmodel.crawl.observer import Observer
from taskkit.appmodel.crawl.walk import Walk
from taskkit.nav.routes import path_values

MAX_MOVES_TRIED = 30
MAX_DEPTH = 3


class _Attempt(NamedTuple):
    cost: float
    depth: int
    walk: Walk
    move: Move


async def seek(observer: Observer, start: Walk, goal: Goal) -> Walk | None:
    """Try the likeliest moves first, and go on from those that change the page without leaving it."""
    agenda = Agenda[_Attempt](lambda attempt: attempt.cost)
    seen = [start.sight]

    def offer(walk: Walk, last: Move | None, cost: float, depth: int) -> None:
        for extra, move in _priced_moves(walk, last, goal):
            agenda.add(_Attempt(cost + extra, depth, walk, move))

    offer(start, None, 0, 1)
    for cost, depth, walk, move in agenda.at_most(MAX_MOVES_TRIED):
        sight = await observer.see(walk.way, move.steps, before=walk.sight)
        if sight.route != walk.sight.route and (target := goal.arrival(sight)):
            return walk.then(move.steps, target, sight)
        stays = sight.route and path_values(start.node.route_path, sight.route.partition("?")[0]) is not None
        if not stays or (move.kind != "action" and any(map(sight.shows_the_same, seen))):
            continue
        seen.append(sight)
        onward = walk.then(move.steps, start.node, sight)
        if found := await goal.finish(onward):
            return found
        if depth < MAX_DEPTH:
            offer(onward, move, cost, depth + 1)
    return None


def _priced_moves(walk: Walk, last: Move | None, goal: Goal) -> Iterator[tuple[float, Move]]:
    wanted = " ".join([*goal.hints, goal.id])
    earlier = walk.origin if last else None
    typed_before = {move.steps for move in typings(earlier, goal.hints)} if earlier else set()
    for rank, move in enumerate(typings(walk, goal.hints)):
        if move.steps not in typed_before:
            yield 1 + rank / 4, move
    old = {str(move) for move in _touches(earlier, goal)} if earlier else set()
    touches = [move for move in _touches(walk, goal) if move != last]
    for position, move in enumerate(touches):
        fit = likeness(move.label, wanted)
        # A page ends with the button that confirms it.
        confirms = last is not None and position >= len(touches) - 2
        if last and str(move) not in old:
            yield 0.6 - fit / 2, move
        elif last is None or fit or confirms:
            yield (0.5 if confirms else 2 if move.label else 1.5) - 1.5 * fit * (not confirms), move


def _touches(walk: Walk, goal: Goal) -> list[Move]:
    return [*other_actions(walk, goal.id), *untagged_taps(walk)]
