"""Putting together what the graphs, a crawl and earlier solutions know about where to go."""

from __future__ import annotations

from collections.abc import Sequence

from taskkit.phone.steps import Step
from taskkit.proof.solver.clues import Clues
from taskkit.proof.solver.next_steps import priced_moves
from taskkit.proof.solver.remaining_work import RemainingWork
from taskkit.proof.solver.signposts import Signposts, map_of
from taskkit.proof.solver.terms import terms_of
from taskkit.proof.solver.trail import Move, Trail
from taskkit.workspace.session import Session

_SERVED = 4.0


class Guide:
    def __init__(
        self,
        session: Session,
        leads: Sequence[Step] = (),
        known: Sequence[str] = (),
        served: Sequence[str] = (),
    ) -> None:
        """`served` are the apps in which operations have done their part."""
        self._served = served
        self._session = session
        self._leads = leads
        self._known = known
        self._signposts: dict[tuple[str, str], Signposts | None] = {}

    def moves(self, trail: Trail, clues: Clues) -> list[tuple[float, Move]]:
        signposts = self._signposts_of(trail.app, clues) if trail.app else None
        scores = {app: own - _SERVED * (app in self._served) for app, own in _app_scores(clues).items()}
        moves = priced_moves(RemainingWork(trail, clues, signposts, self._leads), scores)
        is_served = trail.app in self._served and len(self._served) < len(clues.apps)
        return [(price + _SERVED * (is_served and m.steps[0].id != "system.open"), m) for price, m in moves]

    def _signposts_of(self, app: str, clues: Clues) -> Signposts | None:
        key = (app, repr([sorted(clues.weights.items()), sorted(clues.idle)]))
        if key not in self._signposts:
            graph = self._session.graph(app)
            self._signposts[key] = Signposts(map_of(graph), clues, self._known) if graph else None
        return self._signposts[key]


def _app_scores(clues: Clues) -> dict[str, float]:
    """An app that the first unmet check names comes first. Else the last, where results usually go."""
    named = [terms_of(field) for field in clues.fields] or [frozenset()]
    return {
        app: 4.0 + 3.0 * (terms_of(app) <= named[0]) + 2.0 * (app == clues.apps[-1]) for app in clues.apps
    }
