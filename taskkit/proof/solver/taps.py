"""The controls of a page as moves, each scored by how much speaks for it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from taskkit.phone.records import Control
from taskkit.phone.steps import Step
from taskkit.proof.cues import leaves_a_choice
from taskkit.proof.effects import names_an_id
from taskkit.proof.solver.clues import Value
from taskkit.proof.solver.remaining_work import RemainingWork
from taskkit.proof.solver.terms import Terms, fit, joint, terms_of
from taskkit.proof.solver.trail import Move
from taskkit.proof.solver.value_controls import labels_of, likeness, step_for
from taskkit.proof.spellings import is_distinctive, spells

_ANY_ROWS = 2
_TAB_BAR = 900
_IN_ITS_ROW = 0.85
_ROWS_OF_A_LIST = 8
# Longer texts are content, which shares words with an instruction without being a way to anything.
_LABEL_TERMS = 9


def taps(remaining: RemainingWork) -> Iterator[Move]:
    page = remaining.page
    usable = [control for control in page if not (control.disabled or control.takes_text)]
    kinds = Counter(_kind(control) for control in usable)
    twins: Counter[tuple[str, float]] = Counter()
    taken = [hop.move.steps[0] for hop in remaining.trail.hops[1:]]
    for control in usable:
        if (tag := control.id) in remaining.clues.idle:
            continue
        value, alike = _value_shown(remaining, control)
        terms, worth = _wording(remaining, control)
        score = 6 * worth + 5 * alike + _as_a_button(remaining, control, terms)
        score += 0 if alike else _quoted(remaining, control)
        score -= 2.0 * bool(control.gesture != "tap" and not remaining.wants_a_menu)
        pull = 6 * _pull(remaining, control, terms)
        kind = _kind(control)
        if alike < 0.5 and kinds[kind] > (1 if tag else _ROWS_OF_A_LIST):  # some row, not the one named
            if tag and (remaining.needs_a_search or any(each.is_stored for each in remaining.sought)):
                score, pull = score - 1.0 * bool(control.params), pull * 0.35
            if control.step in taken and remaining.trail.recent[0].move.is_partial:
                continue
            rank = twins[kind, round(score, 1)]
            twins[kind, round(score, 1)] += 1
            if rank >= (_ANY_ROWS if tag or not control.lines else _ROWS_OF_A_LIST):
                continue
            score -= rank * (0.8 if tag else 0.1)
        elif kinds[kind] > 1 and alike:  # the results of a search all have the name
            is_done = control.step in taken and remaining.trail.recent[0].move.is_partial
            rank = twins[kind, -1.0]
            twins[kind, -1.0] += not is_done
            score -= 4.0 if is_done else rank * (0.5 if alike == 1 else 1.2)
        name = value.text if value and alike >= 0.5 else None
        if step := step_for(control, page, name):
            confirms = "#confirm" in terms and has_few_words(control) and not _cancels(control, terms)
            is_choice = score > 5 and control.kind != "trigger"
            move = Move((step,), score + pull, terms, name, confirms=confirms, is_choice=is_choice)
            yield replace(move, rival=None if name else _rival(remaining, control))
            yield from _other_gestures(remaining, control, replace(move, score=score))


def _rival(remaining: RemainingWork, control: Control) -> Step | None:
    taken = [hop.move.steps for hop in remaining.trail.hops]
    like = (each for each in remaining.page if each.id == control.id and each.params != control.params)
    unnamed = (
        each.step for each in like if _value_shown(remaining, each)[1] < 0.5 and (each.step,) not in taken
    )
    is_a_row = control.id and any(map(names_an_id, zip(control.params)))
    return next(unnamed, None) if is_a_row and not leaves_a_choice(remaining.clues.instruction) else None


def _other_gestures(remaining: RemainingWork, control: Control, tap: Move) -> Iterator[Move]:
    """On the row that is named, a long press or a swipe may bring out a menu."""
    step = tap.steps[0]
    if not tap.picked or step.id != "system.tap" or "gesture" in step.params or not control.lines:
        return
    held = step.given(gesture="longPress")
    yield replace(tap, steps=(held,), score=tap.score + (0.5 if remaining.wants_a_menu else -4))
    if "#delete" in remaining.clues.weights and control.point:
        ends = {"from": [800, control.point[1]], "to": [200, control.point[1]]}
        yield replace(tap, steps=(Step("system.swipe", ends),), score=tap.score - 1.5)


def _kind(control: Control) -> str:
    return control.id or control.shape


def _value_shown(remaining: RemainingWork, control: Control) -> tuple[Value | None, float]:
    row, keys = _named_beside(control, remaining.page), {*map(str, control.params.values())}

    def strength(value: Value) -> float:
        of_its_row = [
            value.text in control.row or bool(keys & value.ids),
            *(likeness(each, value) for each in row),
        ]
        own = max(likeness(control, value), _IN_ITS_ROW * max(of_its_row))
        return own * (0.25 if value.text in remaining.picked else 1.0)

    best = max(remaining.clues.values, key=strength, default=None)
    return best, strength(best) if best else 0.0


def _named_beside(control: Control, page: Sequence[Control]) -> list[Control]:
    """The rows that a button without words of its own lies on."""
    middle = control.box.y + control.box.height / 2
    rows = (each for each in page if each.lines and each.box.y <= middle <= each.box.y + each.box.height)
    return [] if control.lines else [each for each in rows if each.box.width > 2 * control.box.width]


def _wording(remaining: RemainingWork, control: Control) -> tuple[Terms, float]:
    shown = [terms_of(label[:40]) for label in labels_of(control) or [""]]
    coded = [terms_of(control.icon)]
    if tag := control.id:
        keys = " ".join(value for value in control.params.values() if isinstance(value, str))
        declared = remaining.signposts.map.labels.get(tag, "") if remaining.signposts else ""
        coded += [terms_of(f"{tag} {keys[:40]}")]
        shown += [terms_of(declared)]
    fits = [
        max(fit(terms, remaining.weights) * min(1, _LABEL_TERMS / (len(terms) or 1)) for terms in shown),
        max(fit(terms, remaining.weights) for terms in coded),
    ]
    return frozenset().union(*shown[:1], *shown[-1:], *coded), joint(*fits)


def _quoted(remaining: RemainingWork, control: Control) -> float:
    """The instruction may have a control's very words."""
    words = control.first_words
    if not (is_distinctive(words) and spells(remaining.clues.instruction, words)):
        return 0.0
    worth = [remaining.weights.get(term, 0.0) for term in terms_of(words)]
    return min(1.5 * sum(worth), 4.0)


def _as_a_button(remaining: RemainingWork, control: Control, terms: Terms) -> float:
    """What it is for in any app: to confirm, to cancel, to search, or to lead to more."""
    trail = remaining.trail
    is_short = has_few_words(control)
    score = 0.0
    if _cancels(control, terms):
        return -4.0
    if "#confirm" in terms and is_short:
        score += 4.5 if remaining.typed else 3.0 if remaining.has_draft else 1.0
    if "#search" in terms and remaining.clues.wants_a_search and not remaining.typed:
        score += 6.0
    elif "#search" in terms and is_short and (remaining.typed or remaining.out_of_sight):
        score += 4.0 if remaining.needs_a_search else 2.5
    is_a_tab = is_short and control.lines and control.point and control.point[1] > _TAB_BAR
    if is_a_tab and not remaining.clues.fields:  # what is only to be read may be on any
        score += 2.5
    if "#all" in terms and is_short and remaining.out_of_sight:  # a filter may hide it
        score += 8.0
    if not control.lines:
        score += 0.8 + 3.0 * bool(remaining.typed and not terms and _is_in_a_corner(control))
    if is_short and terms & {"#more", "#me", "#settings"}:
        score += 2.0 if "#settings" in remaining.clues.weights else 1.0
    if trail.origin and trail.origin.route == trail.route and not trail.gained:
        before = {_look(other) for other in trail.origin.view.controls}
        if _look(control) not in before:
            score += 1.5
        elif trail.move.typed is None and is_short and "#confirm" not in terms:
            score -= 1.0
    return score


def _cancels(control: Control, terms: Terms) -> bool:
    """Its own words come first: the declaration may say of a Save button that it saves and goes back."""
    words = "".join(control.lines)
    is_bare = has_few_words(control) and (words.isascii() or len(words) <= 2)
    return is_bare and "#cancel" in (terms_of(words) if words else terms)


def _is_in_a_corner(control: Control) -> bool:
    """Where a form has the nameless button that saves or sends it."""
    return control.point is not None and control.point[0] > 800 and not 130 < control.point[1] < 500


def has_few_words(control: Control) -> bool:
    return sum(map(len, control.lines)) <= (16 if control.first_words.isascii() else 6)


def _look(control: Control) -> tuple[object, ...]:
    return (control.first_words, control.name, control.drawing, control.disabled)


def _pull(remaining: RemainingWork, control: Control, terms: Terms) -> float:
    """Of the edge that a control takes: by its tag, or else by the words that they share."""
    if own := [pull for edge, pull in remaining.edges.items() if edge.id == control.id]:
        return max(own)
    if control.id or not remaining.signposts:
        return 0.0
    tagged = {other.id for other in remaining.page}
    best = 0.0
    for edge, pull in remaining.edges.items():
        if pull > 0.05 and edge.id not in tagged:
            shared = fit(terms, dict.fromkeys(remaining.signposts.map.edge_terms(edge), 1.0))
            shared = max(shared, 0.5 * ("#more" in terms))  # its control may be in a menu
            best = max(best, pull * (min(1.3 * shared, 1.0) if terms else 0.4 * bool(control.drawing)))
    return best
