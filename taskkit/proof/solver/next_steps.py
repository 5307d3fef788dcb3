"""All that can be done at the end of a trail: taps, typing, and the phone's own keys."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from taskkit.phone.records import Control
from taskkit.phone.steps import Step
from taskkit.proof.solver.clues import Value
from taskkit.proof.solver.remaining_work import RemainingWork
from taskkit.proof.solver.sliders import touches_of_tracks
from taskkit.proof.solver.taps import taps
from taskkit.proof.solver.terms import fit, terms_of
from taskkit.proof.solver.trail import Move

BACK = Step("system.back")
ENTER = Step("system.enter")
# The odds that the right move is on another page, and what each further step costs.
_ELSEWHERE = math.exp(2.0)
_STEP_COST = 0.15
_SURE = 7.0
_LIKELY = 2.0
_MOST_ROWS = 6


def priced_moves(remaining: RemainingWork, app_scores: dict[str, float]) -> list[tuple[float, Move]]:
    """Each move with its cost: minus the logarithm of the chance that it is the right one."""
    found = [*_openings(remaining, app_scores)]
    if remaining.trail.app in app_scores or (remaining.trail.app and not app_scores):
        found += [*taps(remaining), *_typings(remaining), *_dials(remaining), *_keys(remaining)]
        found += [*_endings(remaining), *_drags(remaining)]
    moves = _with_form_first(remaining, [_softened(_in_context(remaining, move)) for move in found])
    if (last := remaining.trail.move).is_partial and remaining.trail.view.offers(last.steps[0]):
        moves.append(Move(last.steps, 1.5 * _SURE, is_prescribed=True))  # as a quantity is raised
    best = {str(move.steps): move for move in sorted(moves, key=_score)}
    total = math.log(_ELSEWHERE + sum(math.exp(move.score) for move in best.values()))
    ranked = enumerate(sorted(best.values(), key=_score, reverse=True))
    return [(min(total - move.score, _highest_price(rank, move)) + _STEP_COST, move) for rank, move in ranked]


def _highest_price(rank: int, move: Move) -> float:
    """Neither a crowd of like rows nor one misleading sign shuts out a page's next best moves."""
    if move.is_prescribed:
        return 0.3 * (1 + rank)
    return 1.0 + 0.8 * rank if move.score > _LIKELY else math.inf


def _score(move: Move) -> float:
    return move.score


def _softened(move: Move) -> Move:
    """Many signs for one control often have one cause, and must not shut out the others."""
    return replace(move, score=min(move.score, _SURE + 0.5 * (move.score - _SURE)))


def _with_form_first(remaining: RemainingWork, moves: list[Move]) -> list[Move]:
    """However well the page's other words fit, a draft is likely to need confirming."""
    top = max(map(_score, moves), default=0.0)
    if not remaining.has_draft:
        return moves
    return [
        replace(m, score=max(m.score, top - 1.0), is_prescribed=m.is_prescribed or remaining.is_filled_in)
        if m.confirms and m.score > 1
        else m
        for m in moves
    ]


def _in_context(remaining: RemainingWork, move: Move) -> Move:
    step, trail = move.steps[0], remaining.trail
    credit = max(
        (each.credit(trail.steps[-1] if trail.origin else None, step) for each in remaining.recipes),
        default=0.0,
    )
    if step != BACK and any(hop.move.steps == move.steps for hop in trail.hops) and credit < 1:
        is_recent = any(other.steps == move.steps for other in [trail.move, *trail.recent_moves])
        # Two things are often to be done to one record.
        is_its_record = move.picked and step.params and not trail.recent[0].move.is_partial
        return replace(move, score=move.score + (-4.0 if is_recent else 3.0 if is_its_record else -1.0))
    is_led = step in remaining.leads or any(
        lead.id == step.id and (move.typed or not step.id.startswith("system.")) for lead in remaining.leads
    )
    # A recipe is worth following from the row that the task names, or from the next one of several.
    if credit == 1 and (trail.recent[0].move.is_partial or any(each.picked for each in trail.recent_moves)):
        return replace(move, score=move.score + 6.0, is_prescribed=move.score > -1)
    return replace(move, score=move.score + max(3.0 * (is_led and step != BACK), 2.0 * credit))


def _endings(remaining: RemainingWork) -> Iterator[Move]:
    """The rest of an operation, best once the search has found its record."""
    score = _SURE if any(hop.move.picked for hop in remaining.trail.recent) else _LIKELY
    for recipe in remaining.recipes:
        for steps in recipe.endings(remaining.page):
            yield Move(tuple(steps), _SURE if steps == recipe.steps else score)


def _openings(remaining: RemainingWork, app_scores: dict[str, float]) -> Iterator[Move]:
    trail = remaining.trail
    if trail.app is None or (trail.gained and len(app_scores) > 1):
        for app, score in app_scores.items():
            if app != trail.app:
                yield Move((Step("system.open", {"app": app}),), score)


def _typings(remaining: RemainingWork) -> Iterator[Move]:
    texts = {value.text for value in remaining.clues.values}
    fields = [control for control in remaining.page if control.takes_text and control.is_usable]
    for position, control in enumerate(fields):
        if control.value in remaining.typed & texts:
            continue
        for rank, value in enumerate(remaining.clues.values):
            if value.text != control.value and (value.is_said or value.facts):
                score = _typing_score(remaining, control, value) - 0.3 * position - 0.15 * rank
                yield Move((control.typing(value.text, is_alone=len(fields) == 1),), score, typed=value.text)


def _typing_score(remaining: RemainingWork, control: Control, value: Value) -> float:
    terms = terms_of(f"{control.name or control.beside} {control.id or ''}")
    if "#search" in terms or "#search" in terms_of(remaining.trail.route):
        came_for_it = "#search" in remaining.trail.move.terms or "#search" in remaining.clues.weights
        is_asked = value in remaining.out_of_sight or (remaining.clues.wants_a_search and value.is_expected)
        score = 4.0 if is_asked else 1.0 if value in remaining.sought else -2.0
        return score + 3.0 * came_for_it - 4.0 * (value.text in remaining.typed)
    wanted = remaining.clues.weights.keys()
    if not remaining.clues.fields:
        return -9.0  # there is only something to read
    if value.is_stored and wanted & {"#delete", "#restore", "#mark"}:
        return -9.0  # a new record of the same name might pass for the old one
    if any(each.is_exact and each.types for each in remaining.clues.recipes):
        return -2.0  # an operation knows where it belongs
    if value.facts and control.value:
        return -9.0  # a result is added, and overwrites nothing
    score = 4.5 + 2.5 * value.is_expected + 3 * fit(terms, remaining.weights)
    score += 4 * fit(value.role, dict.fromkeys(terms, 1.0)) + 0.5 * len(value.facts[:3])
    is_used = value.text in remaining.typed or value.text in remaining.picked
    return score - 5.0 * is_used - 1.5 * value.is_stored - 2.0 * value.is_number


def _dials(remaining: RemainingWork) -> Iterator[Move]:
    """Wheels set to a time, and sliders set to a number."""
    if remaining.trail.view.wheels >= 2:
        for time in remaining.clues.times:
            first = remaining.trail.view.wheels - 2
            steps = (
                Step("system.pick", {"wheel": first + at, "value": part}) for at, part in enumerate(time)
            )
            yield Move(tuple(steps), 8.0, typed=str(time))
    if remaining.clues.wants_a_number:
        yield from (Move((each,), 5.0) for each in touches_of_tracks(remaining.page))
    numbers = [value.text for value in remaining.clues.values if value.is_number and value.is_expected]
    for control in remaining.page:
        if control.id and not control.field and type(control.params.get("value")) in (int, float):
            worth = 4 + 6 * fit(terms_of(control.id), remaining.weights)
            yield from (Move((Step(control.id, {"value": n}),), worth, typed=n) for n in numbers)


def _drags(remaining: RemainingWork) -> Iterator[Move]:
    """Each row of a short list to each higher place."""
    lists = defaultdict[str, list[list[int]]](list)
    for each in remaining.page if remaining.clues.wants_an_order else ():
        lists[each.id or each.shape] += [each.point] if each.point else []
    for rows in (each for each in lists.values() if len(each) <= _MOST_ROWS):
        for upper, lower in combinations(rows, 2):
            if upper[0] == lower[0]:
                yield Move((Step("system.drag", {"from": lower, "to": upper}),), _SURE - 2.0)


def _keys(remaining: RemainingWork) -> Iterator[Move]:
    trail = remaining.trail
    if not remaining.page:  # a reader or a player shows its controls once it is touched
        yield Move((Step("system.tap", {"point": [500, 500]}),), _SURE)
    if trail.move.typed and trail.view.keyboard:
        yield Move((ENTER,), 4.0)
    earlier = [hop for hop in trail.hops[:-1] if hop.app == trail.app]
    if any(hop.view.state_key != trail.view.state_key for hop in earlier) or remaining.typed:
        score = 3.0 if trail.gained or trail.move.typed or trail.move.steps == (BACK,) else 0.5
        score += 3.0 * (
            trail.recent[0].move.is_partial and all(m.steps == (BACK,) for m in trail.recent_moves)
        )
        if remaining.signposts and len(trail.recent) < len(trail.hops) and not remaining.typed:
            routes = [hop.route for hop in earlier]
            score += 3 * remaining.signposts.pull_back(trail.route, routes, remaining.passed)
        yield Move((BACK,), score)
