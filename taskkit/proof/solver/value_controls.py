"""Whether a control shows a value, and the step that takes it for that value."""

from __future__ import annotations

from collections.abc import Sequence

from taskkit.phone.records import Control
from taskkit.phone.steps import Step
from taskkit.proof.solver.clues import Value
from taskkit.proof.spellings import folded, numbers_in, spells


def labels_of(control: Control) -> list[str]:
    """An icon is not known by the title that it happens to stand beside."""
    own = [*control.lines[:4], *filter(None, [control.name])] or [*filter(None, [control.first_words])]
    return own or ([control.beside] if control.beside and not control.drawing else [])


def likeness(control: Control, value: Value) -> float:
    """1 if the control stands for just this value, less if it only mentions it."""
    wanted = folded(value.text)
    keys = [str(key) for key in control.params.values()]
    if value.text in keys or (control.id and not value.is_said and value.text in control.id.split(".")):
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


def step_for(control: Control, page: Sequence[Control], name: str | None) -> Step | None:
    """`name` is a value that the control shows. A step that holds it serves other values too."""
    like = [other for other in page if other.gesture == control.gesture]
    rivals = [other for other in like if other is not control and other.id == control.id]
    for key in (key for key, value in control.params.items() if str(value) == name):
        if control.id and rivals and all(other.params.get(key) != control.params[key] for other in rivals):
            return Step(control.id, {key: control.params[key]})
    if (
        name in control.lines
        and sum(name in other.lines for other in like) == 1
        and (rivals or not control.id)
    ):
        held = {} if control.gesture == "tap" else {"gesture": control.gesture}
        return Step("system.tap", {"text": name, **held})
    # The only control with its tag needs no params, which would hold for one instance alone.
    is_alone = control.step and control.step.id == control.id and not rivals and "value" not in control.params
    return Step(control.id) if control.id and is_alone and control.gesture == "tap" else control.step
