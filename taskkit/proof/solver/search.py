"""A best-first search over trails: the likeliest move of any page seen so far is tried next."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

from taskkit.appmodel.crawl.agenda import Agenda
from taskkit.phone.steps import Step
from taskkit.proof.bench import Bench
from taskkit.proof.solver.clues import Clues
from taskkit.proof.solver.trail import Move, Trail

MAX_COST = 11.0
_HOPELESS = -3.5
_TRUST_IN_A_GAIN = 6
_MOST_GAINS = 6
_VANTAGE = 1.0
_PER_CHECK = 2.5
_PER_STRAY_CHANGE = 2.0


@dataclass(frozen=True)
class Standing:
    is_done: bool
    clues: Clues
    met: float = 0
    """How many checks hold, with a part for those that nearly do."""
    strays: int = 0
    """How many changes the task does not allow. A draft may be one until it is sent."""


class Aim(Protocol):
    @property
    def is_hopeless(self) -> bool: ...

    async def rate(self, trail: Trail) -> Standing | None:
        """None if there is no use in going on from there."""


class Guiding(Protocol):
    def moves(self, trail: Trail, clues: Clues) -> list[tuple[float, Move]]:
        """Each with its price."""


Shortcut = Callable[[Trail, Standing, Standing], Awaitable[Sequence[Step]]]
"""Steps that may do more than a trail's last move, given the standing before that move and after it."""


@dataclass(frozen=True)
class _Place:
    trail: Trail
    standing: Standing
    cost: float


class _Attempt(NamedTuple):
    rank: float
    cost: float
    origin: _Place
    move: Move


class Search:
    """`patience` is how many trials may pass without a further check being met."""

    def __init__(
        self, bench: Bench, guide: Guiding, aim: Aim, patience: int, shortcut: Shortcut | None = None
    ) -> None:
        self._shortcut = shortcut
        self._bench = bench
        self._guide = guide
        self._aim = aim
        self._patience = patience
        self._agenda = Agenda(self._urgency)
        self._seen: set[str] = set()
        self._tried: set[str] = set()
        self._left_by: dict[tuple[str, str], str] = {}
        """The route on which a step was first taken, by that step and the state."""
        self._limit = self._gained_at = self._last_trial = 0
        self.best: Standing | None = None

    async def run(
        self, start: Trail, leads: Sequence[Sequence[Step]] = (), vantages: Sequence[Sequence[Step]] = ()
    ) -> Trail | None:
        """Each of `leads` is followed first, as far as it can be. `vantages` lead to other starts."""
        self._limit = self._bench.trials + self._patience
        self._last_trial = self._bench.trials + _MOST_GAINS * self._patience
        self.best = await self._aim.rate(start)
        if self.best is None or self.best.is_done:
            return start if self.best else None
        root = _Place(start, self.best, 0.0)
        self._seen.add(start.view.key)
        self._offer(root)
        for lead in leads:
            if found := await self._follow(root, lead):
                return found
        for way in filter(None, vantages):
            self._agenda.add(
                _Attempt(_VANTAGE - _PER_CHECK * root.standing.met, _VANTAGE, root, Move(tuple(way)))
            )
        for _, cost, origin, move in self._agenda.best_first(self._may_go_on):
            place = await self._take(origin, move, cost)
            if place and place.standing.is_done:
                return place.trail
        return None

    def _may_go_on(self) -> bool:
        return self._bench.trials < min(self._limit, self._last_trial) and not self._aim.is_hopeless

    def _urgency(self, attempt: _Attempt) -> tuple[bool, float]:
        """A gain can be a dead end, as a form sent half filled is. So when none follows, look back too."""
        waited = self._bench.trials - self._gained_at
        looks_back = waited > _TRUST_IN_A_GAIN and waited % 2 == 1
        is_earlier = self.best is not None and attempt.origin.standing.met < self.best.met
        return not (looks_back and is_earlier), attempt.rank

    async def _follow(self, place: _Place, lead: Sequence[Step]) -> Trail | None:
        for step in lead:
            self._limit += 1
            typed = str(step.params["value"]) if "value" in step.params else None
            onward = await self._take(place, Move((step,), typed=typed), place.cost, is_led=True)
            if onward is None or onward.standing.is_done:
                return onward.trail if onward else None
            place = onward
        return None

    async def _take(self, origin: _Place, move: Move, cost: float, *, is_led: bool = False) -> _Place | None:
        steps = [*origin.trail.steps, *move.steps]
        if (str(steps) in self._tried or self._is_a_detour(origin.trail, move)) and not is_led:
            return None
        self._tried.add(str(steps))
        view = await self._bench.see(steps)
        # A choice may show only as a colour, which a view does not hold.
        is_unseen_choice = move.is_choice and view.key == origin.trail.view.key and origin.trail.is_fresh
        is_new = view.key not in self._seen or is_unseen_choice
        if view.failed or not (is_new or is_led):
            return None
        self._seen.add(view.key)
        trail = Trail(view, move, origin.trail)
        standing, before = await self._aim.rate(trail), origin.standing
        has_gained = standing is not None and standing.met > before.met
        if standing and has_gained and before.clues.fields and await self._is_arbitrary(trail, standing):
            return None
        if standing and self._shortcut and not (is_led or standing.is_done) and standing.met != before.met:
            trials, further = self._bench.trials, await self._shortcut(trail, before, standing)
            self._limit += self._bench.trials - trials
            if further:
                self._seen.discard(view.key)
                return await self._take(origin, replace(move, steps=tuple(further)), cost, is_led=True)
        if standing is None or (standing.met < before.met and not is_led):
            return None
        if has_gained:
            move = replace(move, is_partial=standing.clues.fields == before.clues.fields)
            trail, cost = Trail(view, move, origin.trail, gained=True), min(cost, 1.0)
        if self.best and standing.met > self.best.met:
            self._gained_at = self._bench.trials
            self.best, self._limit = standing, max(self._limit, self._bench.trials + self._patience * 2 // 3)
        place = _Place(trail, standing, cost)
        if is_new and not standing.is_done:
            self._offer(place)
        return place

    async def _is_arbitrary(self, trail: Trail, standing: Standing) -> bool:
        """Whether it gained by one row where another would do. The task may mean neither."""
        choice = next((hop for hop in reversed(trail.recent[1:]) if hop.move.rival), None)
        if choice is None:
            return False
        steps = [
            step
            for hop in trail.hops
            for step in ((hop.move.rival,) if hop is choice else hop.move.steps)
            if step
        ]
        view = await self._bench.see(steps)
        other = None if view.failed else await self._aim.rate(Trail(view, trail.move, trail.origin))
        return other is not None and other.met == standing.met and view.state_key != trail.view.state_key

    def _is_a_detour(self, trail: Trail, move: Move) -> bool:
        """A tab leads to the same page from wherever it is tapped."""
        step, *others = move.steps
        if others or not any(
            c.kind == "trigger" and not c.params and c.step == step for c in trail.view.controls
        ):
            return False
        first = self._left_by.setdefault((str(step), trail.view.state_key), trail.route)
        return first != trail.route and not step.id.startswith("system.")

    def _offer(self, place: _Place) -> None:
        standing = place.standing
        is_drafting = any(move.typed for move in place.trail.recent_moves)
        handicap = _PER_STRAY_CHANGE * min(standing.strays, 2) * (0.25 if is_drafting else 1.0)
        trail = place.trail
        gains = standing.met + sum(hop.move.is_partial for hop in trail.hops)
        looks_unchanged = trail.origin is not None and trail.origin.view.key == trail.view.key
        for price, move in self._guide.moves(trail, standing.clues):
            if looks_unchanged and trail.move.is_choice and trail.move.terms and not move.confirms:
                continue  # all else can be done from the page before
            if (cost := place.cost + price) <= MAX_COST and move.score > _HOPELESS:
                rank = round(cost + handicap - _PER_CHECK * gains, 6)
                self._agenda.add(_Attempt(rank, cost, place, move))
