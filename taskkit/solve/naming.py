"""The step that takes a control, and whether the control shows a value."""

from __future__ import annotations

from collections.abc import Sequence

from taskkit.phone.steps import Step
from taskkit.phone.survey import Sighting, Tag
from taskkit.proof.spelling import folded, numbers_in, spells
from taskkit.solve.clues import Value

_MAX_TEXT = 60


def labels_of(control: Sighting) -> list[str]:
    """An icon is not known by the title that it happens to stand beside."""
    own = [*control.lines[:4], *filter(None, [control.name])] or [*filter(None, [control.text])]
    return own or ([control.beside] if control.beside and not control.outline else [])


def tags_of(control: Sighting) -> Sequence[Tag | None]:
    """None stands for a plain tap, which a control that is tagged only for a long press may answer too."""
    return control.tags if any(tag.gesture == "tap" for tag in control.tags) else (*control.tags, None)


def likeness(control: Sighting, tag: Tag | None, value: Value) -> float:
    """1 if the control stands for just this value, less if it only mentions it."""
    wanted = folded(value.text)
    keys = [str(key) for key in tag.params.values()] if tag else []
    if value.text in keys or (tag and not value.is_said and value.text in tag.id.split(".")):
        return 1.0
    labels = [folded(label) for label in labels_of(control)]
    if wanted in labels:
        return (0.7 if value.is_number else 1.0) - (0.0 if wanted in labels[:2] else 0.15)
    labels = [label for label in labels if not (value.is_number and len(numbers_in(label)) > 1)]
    if len(wanted) > 1 and (near := [label for label in labels if spells(label, wanted)]):
        return (0.3 if value.is_number else 0.45) + 0.45 * len(wanted) / len(min(near, key=len))
    if value.is_number:
        return 0.0
    if folded(control.beside) == wanted:
        return 0.6
    # A name may be shown in pieces, as "Li (Na)" is on two lines.
    return 0.9 * (len(labels) > 1 and _letters("".join(labels[:2])) == _letters(wanted))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def step_for(control: Sighting, tag: Tag | None, page: Sequence[Sighting], name: str | None) -> Step | None:
    """`name` is a value that the control shows. None if no step can tell the control from others."""
    gesture = tag.gesture if tag else "tap"
    is_keyed = tag is not None and name in [str(key) for key in tag.params.values()]
    rivals = [t for other in page if other is not control for t in other.tags if tag and t.id == tag.id]
    is_unique = sum(name in other.lines for other in page) == 1
    if name in control.lines and not is_keyed and is_unique and (rivals or not tag):
        return touch({"text": name}, gesture)
    if tag:
        first = next(other for other in page if tag in other.tags)
        if first is control:
            return Step(tag.id, _telling(tag, rivals, name))
    if words := _words_of(control, page):
        return touch({"text": words}, gesture)
    if control.icon and sum(control.icon in other.icon for other in page) == 1:
        return touch({"icon": control.icon}, gesture)
    return touch({"point": control.point}, gesture) if control.point else None


def touch(where: dict[str, object], gesture: str) -> Step:
    return Step("system.tap", where | ({} if gesture == "tap" else {"gesture": gesture}))


def typing_step(control: Sighting, page: Sequence[Sighting], text: str) -> Step:
    assert control.field is not None
    tag = next((tag for tag in control.tags if tag.kind == "action"), None)
    if tag and sum(any(t.id == tag.id for t in other.tags) for other in page if other.field) == 1:
        return Step(tag.id, {"value": text})
    is_alone = sum(other.field is not None for other in page) == 1
    return Step("system.type", {"value": text} | ({} if is_alone else {"field": control.field.name}))


def _telling(tag: Tag, rivals: Sequence[Tag], name: str | None) -> dict[str, object]:
    """The fewest params that tell a tag from its like."""
    params = {key: value for key, value in tag.params.items() if type(value) in (str, int)}
    others = [rival.params for rival in rivals if rival.params != tag.params]
    telling = [key for key in params if all(other.get(key) != params[key] for other in others)]
    telling.sort(key=lambda key: str(params[key]) != name)
    return {key: params[key] for key in telling[:1] or params} if others else {}


def _words_of(control: Sighting, page: Sequence[Sighting]) -> str | None:
    if control.words and len(control.words) <= _MAX_TEXT and control.words != control.text[:1]:
        return control.words
    for line in control.lines:
        if 1 < len(line) <= _MAX_TEXT and sum(line in other.lines for other in page) == 1:
            return line
    return control.words or (control.text if control.text and not control.point else None)
