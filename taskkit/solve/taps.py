"""The controls of a page as moves, each scored by how much speaks for it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from taskkit.phone.steps import Step
from taskkit.phone.survey import Sighting, Tag
from taskkit.solve.clues import Value
from taskkit.solve.naming import labels_of, likeness, step_for, tags_of, touch
from taskkit.solve.outlook import Outlook
from taskkit.solve.terms import Terms, fit, joint, terms_of
from taskkit.solve.trail import Move

SWIPE_UP = Step("system.swipe", {"direction": "up"})
_LIST_LENGTH = 3
# Longer texts are content, which shares words with an instruction without being a way to anything.
_LABEL_TERMS = 9


def taps(outlook: Outlook) -> Iterator[Move]:
    page = outlook.page
    kinds = Counter(_kind(control, tag) for control in page for tag in tags_of(control))
    seen: Counter[str] = Counter()
    best_worth: defaultdict[str, float] = defaultdict(float)
    for control in page:
        for tag in tags_of(control):
            if control.disabled or (control.field and not (tag and tag.kind == "trigger")):
                continue
            value, alike = _value_shown(outlook, control, tag)
            terms, worth = _wording(outlook, control, tag)
            score = 6 * worth + 5 * alike + _as_a_button(outlook, control, terms)
            has_menu = outlook.clues.weights.keys() & {"#delete", "#mark", "#restore"}
            if tag and tag.gesture != "tap" and not has_menu:
                score -= 2.0
            pull = 6 * _pull(outlook, control, tag, terms)
            kind = _kind(control, tag)
            if tag and kinds[kind] >= _LIST_LENGTH - 1 and alike < 0.5:  # some row, not the one named
                pull *= 0.35 if any(each.is_stored for each in outlook.sought) else 1.0
                is_any_row = worth < 0.3 or bool(tag.params and control.lines)
                score -= min(seen[kind], 3) * (1.0 if is_any_row else 0.2)
                seen[kind] += 1
                if seen[kind] > _LIST_LENGTH and is_any_row and worth <= best_worth[kind]:
                    continue
                best_worth[kind] = max(worth, best_worth[kind])
            elif not tag and kinds[kind] > 2 * _LIST_LENGTH and not (alike or worth):
                score -= 1.0
            name = value.text if value and alike >= 0.5 else None
            if step := step_for(control, tag, page, name):
                confirms = "#confirm" in terms and _is_short(control) and "#cancel" not in terms
                is_choice = tag is not None and tag.kind == "action" and score > 5
                yield Move((step,), score + pull, terms, name, confirms=confirms, is_choice=is_choice)
                if name and step.id == "system.tap" and "gesture" not in step.params:
                    held = touch(dict(step.params), "longPress")
                    yield Move((held,), score + (0.5 if has_menu else -4), terms, picked=name)
                    if "#delete" in has_menu and control.point:
                        ends = {"from": [800, control.point[1]], "to": [200, control.point[1]]}
                        yield Move((Step("system.swipe", ends),), score - 1.5, terms, picked=name)
            elif score > 3:
                yield Move((SWIPE_UP,), score - 1)


def _kind(control: Sighting, tag: Tag | None) -> str:
    return tag.id if tag else control.shape


def _value_shown(outlook: Outlook, control: Sighting, tag: Tag | None) -> tuple[Value | None, float]:
    def strength(value: Value) -> float:
        return likeness(control, tag, value) * (0.25 if value.text in outlook.picked else 1.0)

    best = max(outlook.clues.values, key=strength, default=None)
    return best, strength(best) if best else 0.0


def _wording(outlook: Outlook, control: Sighting, tag: Tag | None) -> tuple[Terms, float]:
    shown = [terms_of(label[:40]) for label in labels_of(control) or [""]]
    coded = [terms_of(control.icon)]
    if tag:
        keys = " ".join(value for value in tag.params.values() if isinstance(value, str))
        declared = outlook.signposts.map.labels.get(tag.id, "") if outlook.signposts else ""
        coded += [terms_of(f"{tag.id} {keys[:40]}")]
        shown += [terms_of(declared)]
    fits = [
        max(fit(terms, outlook.weights) * min(1, _LABEL_TERMS / (len(terms) or 1)) for terms in shown),
        max(fit(terms, outlook.weights) for terms in coded),
    ]
    return frozenset().union(*shown[:1], *shown[-1:], *coded), joint(*fits)


def _as_a_button(outlook: Outlook, control: Sighting, terms: Terms) -> float:
    """What it is for in any app: to confirm, to cancel, to search, or to lead to more."""
    trail = outlook.trail
    is_short = _is_short(control)
    score = 0.0
    if (
        "#cancel" in terms
        and is_short
        and not any(len(line) > 2 and not line.isascii() for line in control.lines)
    ):
        return -4.0
    if "#confirm" in terms and is_short:
        score += 4.5 if outlook.typed else 3.0 if outlook.has_draft else 1.0
    if "#search" in terms and is_short and (outlook.typed or outlook.out_of_sight):
        score += 2.5
    if not control.lines:
        score += 0.8
    if is_short and terms & {"#more", "#me", "#settings"}:
        score += 2.0 if "#settings" in outlook.clues.weights else 1.0
    if trail.origin and trail.origin.route == trail.route and not trail.gained:
        before = {_look(other) for other in trail.origin.view.controls}
        if _look(control) not in before:
            score += 1.5
        elif trail.move.typed is None and is_short and "#confirm" not in terms:
            score -= 1.0
    return score


def _is_short(control: Sighting) -> bool:
    return sum(map(len, control.lines)) <= (16 if control.text.isascii() else 6)


def _look(control: Sighting) -> tuple[object, ...]:
    return (control.text, control.name, control.outline, control.disabled)


def _pull(outlook: Outlook, control: Sighting, tag: Tag | None, terms: Terms) -> float:
    """Of the edge that a control takes: by its tag, or else by the words that they share."""
    if tag and (own := [pull for edge, pull in outlook.edges.items() if edge.id == tag.id]):
        return max(own)
    if tag or not outlook.signposts:
        return 0.0
    tagged = {each.id for other in outlook.page for each in other.tags}
    best = 0.0
    for edge, pull in outlook.edges.items():
        if pull > 0.05 and edge.id not in tagged:
            shared = fit(terms, dict.fromkeys(outlook.signposts.map.edge_terms(edge), 1.0))
            best = max(best, pull * (min(1.3 * shared, 1.0) if terms else 0.4 * bool(control.outline)))
    return best
