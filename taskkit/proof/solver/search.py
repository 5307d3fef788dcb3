"""A best-first search over trails: the likeliest move of any page seen so far is tried next."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

from taskkit.appmodel.crawl.agenda import Agenda
from taskkit.phone.records import Control
from taskkit.phone.steps import Step
from taskkit.proof.bench import Bench
from taskkit.proof.solver.clues import Clues
from taskkit.proof.solver.trail import Move, Trail

MAX_COST = 11.0
_HOPELESS = -3.5
_TRUST_IN_A_GAIN = 6
_MOST_GAINS = 6
_MOST_SIBLINGS = 8
_VANTAGE = 1.0
_PER_CHECK = 2.5
_PER_STRAY_CHANGE = 2.0
_LOOKS_KNOWN = 2.5
_IN_VAIN = 1.5
_PER_REPEAT = 1.0
_SIBLING = 0.2


@dataclass(frozen=True)
class Standing:
    is_done: bool
    clues: Clues
    met: float = 0
    """How many checks hold, with a part for those that nearly do."""
    strays: int = 0
    """How many changes the task does not allow. A draft may be one until it is sent."""
    actuals: tuple[str, ...] = ()
    """What each unmet check finds."""

    def stirs(self, before: Standing) -> bool:
        """Whether a check that is still unmet finds something else now."""
        return self.clues.fields == before.clues.fields and self.actuals != before.actuals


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


@dataclass(frozen=True)
class _Attempt:
    rank: float
    cost: float
    origin: _Place
    move: Move

    @cached_property
    def kind(self) -> object:
        """What it shares with the same move on another row, while as much is left to do."""
        step, trail = self.move.steps[0], self.origin.trail
        what = str(self.move.steps) if step.id.startswith("system.") else step.id
        # After a choice or a text, the same control does something new.
        after = [each.picked or each.typed for each in trail.recent_moves if each.picked or each.typed]
        return what, trail.route.partition("?")[0], self.origin.standing.met, frozenset(after)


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
        self._looks: dict[str, float] = {}
        """The lowest cost at which a page was reached."""
        self._taken = Counter[object]()
        """A move that was taken on other rows, or at the end of other ways, is less likely to bring news."""
        self._found: set[str | None] = set()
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
        for attempt in self._agenda.best_first(self._may_go_on):
            self._taken[attempt.kind] += 1
            place = await self._take(attempt.origin, attempt.move, attempt.cost)
            if place and place.standing.is_done:
                return place.trail
        return None

    def _may_go_on(self) -> bool:
        return self._bench.trials < min(self._limit, self._last_trial) and not self._aim.is_hopeless

    def _urgency(self, attempt: _Attempt) -> tuple[bool, float]:
        """A gain can be a dead end, as a form sent half filled is. So when none follows, look back too."""
        waited = self._bench.trials - self._gained_at
        looks_back = waited > _TRUST_IN_A_GAIN and waited % 3 == 1
        is_earlier = self.best is not None and attempt.origin.standing.met < self.best.met
        return not (looks_back and is_earlier), attempt.rank + _PER_REPEAT * self._taken[attempt.kind]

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
        if standing and has_gained and not is_led and _does_harm(trail, before, standing):
            has_gained, standing = False, replace(standing, met=before.met)
        if standing and has_gained and before.clues.fields and await self._is_arbitrary(trail, standing):
            return None
        if standing and self._shortcut and not (is_led or standing.is_done) and standing.met != before.met:
            trials, further = self._bench.trials, await self._shortcut(trail, before, standing)
            self._limit += self._bench.trials - trials
            if further:
                self._seen.discard(view.key)
                return await self._take(origin, replace(move, steps=tuple(further)), cost, is_led=True)
        if standing and not has_gained and standing.stirs(before):
            self._offer_siblings(origin, move)
        if standing is None or (standing.met < before.met and not is_led):
            return None
        if has_gained:
            move = replace(move, is_partial=standing.clues.fields == before.clues.fields)
            trail = Trail(view, move, origin.trail, gained=True)
        may_look_known = is_unseen_choice or is_led or bool(move.typed)
        place = self._priced(_Place(trail, standing, cost), before, may_look_known=may_look_known)
        if is_new and not standing.is_done:
            self._offer(place)
        return place

    def _priced(self, place: _Place, before: Standing, *, may_look_known: bool) -> _Place:
        """Progress makes a place cheap, and buys the search more trials."""
        trail, standing, cost = place.trail, place.standing, place.cost
        if trail.gained:
            cost = min(cost, 1.0)
        elif _is_sent_in_vain(trail, before):
            cost += _IN_VAIN
        if self._brings_into_view(trail, standing.clues):
            cost = min(cost, 1.0)
            self._limit = max(self._limit, self._bench.trials + self._patience // 4)
        if self.best and standing.met > self.best.met:
            self._gained_at = self._bench.trials
            self.best, self._limit = standing, max(self._limit, self._bench.trials + self._patience)
        look = repr([trail.view.look, standing.met, standing.strays, standing.actuals])
        if cost < self._looks.get(look, math.inf):
            self._looks[look] = cost
        elif not may_look_known:
            cost += _LOOKS_KNOWN
        return replace(place, cost=cost)

    def _brings_into_view(self, trail: Trail, clues: Clues) -> bool:
        """Whether a search is the first to list what the task names."""
        name = trail.move.typed
        is_named = any(each.text == name and each.is_said and each.role for each in clues.values)
        is_listed = any(name in each.lines for each in trail.view.controls if not each.field)
        if is_first := bool(name) and is_named and is_listed and name not in self._found:
            self._found.add(name)
        return is_first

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

    def _offer_siblings(self, origin: _Place, move: Move) -> None:
        """A control set the right thing to a wrong value, so one like it may set the right value."""
        page = origin.trail.view.page
        own = page.control_of(move.steps[0]) if len(move.steps) == 1 and not move.typed else None
        like = [each.step for each in page.usable if own and _are_side_by_side(own, each)]
        for step in filter(None, like[:_MOST_SIBLINGS]):
            rank = _SIBLING - _PER_CHECK * origin.standing.met
            self._agenda.add(_Attempt(rank, origin.cost, origin, Move((step,))))

    def _offer(self, place: _Place) -> None:
        standing = place.standing
        is_drafting = any(move.typed for move in place.trail.recent_moves)
        handicap = _PER_STRAY_CHANGE * min(standing.strays, 2) * (0.25 if is_drafting else 1.0)
        handicap += 2 * _PER_CHECK * bool(standing.strays and not (standing.clues.fields or is_drafting))
        trail = place.trail
        gains = standing.met + sum(hop.move.is_partial for hop in trail.hops)
        looks_unchanged = trail.origin is not None and trail.origin.view.key == trail.view.key
        for price, move in self._guide.moves(trail, standing.clues):
            if looks_unchanged and trail.move.is_choice and trail.move.terms and not move.confirms:
                continue  # all else can be done from the page before
            if (cost := place.cost + price) <= MAX_COST and move.score > _HOPELESS:
                rank = round(cost + handicap - _PER_CHECK * gains, 6)
                self._agenda.add(_Attempt(rank, cost, place, move))


def _does_harm(trail: Trail, before: Standing, after: Standing) -> bool:
    """Playing a song puts it in the queue too. What no draft explains will not be undone."""
    return after.strays > before.strays + 1 and not trail.move.typed


def _is_sent_in_vain(trail: Trail, before: Standing) -> bool:
    """Whether a draft was confirmed and kept, and no check is the better for it."""
    assert trail.origin is not None
    is_kept = trail.view.state_key != trail.origin.view.state_key
    is_typed = any(each.typed for each in trail.recent_moves)
    return bool(before.clues.fields) and trail.move.confirms and is_typed and is_kept


def _are_side_by_side(one: Control, other: Control) -> bool:
    sizes = (abs(a - b) <= 2 for a, b in zip(one.box[1:], other.box[1:], strict=True))
    return all(sizes) and one.kind == other.kind
