"""The controls of a page, each with the step that works it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel, Field

from taskkit.base.templates import escape
from taskkit.phone.records import Control, Survey
from taskkit.phone.steps import Step
from taskkit.proof.render.phrases import shortened

WrittenStep = str | dict[str, Any]

TEXT_TO_TYPE = "…"

_LABEL_CHARACTERS = 50
_VALUE_CHARACTERS = 80
# Of a longer list, only the first rows keep their place, so that they hide no other control.
_SHORT_LIST, _FIRST_ROWS = 12, 5


class Offer(BaseModel):
    step: WrittenStep | None = Field(
        description=f"As a solution writes it; put your text for {TEXT_TO_TYPE}."
    )
    label: str = Field(default="", description="Empty if the step has the same words.")
    gesture: str = "tap"
    checked: bool | None = None
    value: str | None = Field(default=None, description="What a field holds.")
    disabled: bool = False


def written(step: Step) -> WrittenStep:
    """The step as a solution writes it, where a single brace would start a placeholder."""
    return Step(escape(step.id), _escaped(step.params)).to_json()


def _escaped(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _escaped(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_escaped, value))
    return escape(value) if isinstance(value, str) else value


def offers_of(survey: Survey) -> list[Offer]:
    """In the order of the page, but for the later rows of long lists, which come last."""
    found: dict[str, tuple[str, Offer]] = {}
    for control in survey.open_controls:
        step = control.typing(TEXT_TO_TYPE) if control.takes_text else control.step
        label = shortened(_label(control), _LABEL_CHARACTERS)
        offer = Offer(
            step=written(step) if step else None,
            label="" if step and label in (step.params.get("text"), step.params.get("field")) else label,
            gesture=control.gesture if step and step.id == control.id else "tap",
            checked=control.checked,
            value=shortened(control.value or "", _VALUE_CHARACTERS) if control.field else None,
            disabled=control.disabled,
        )
        found.setdefault(str(step or len(found)), (control.id or control.shape, offer))
    wheels = [
        Offer(step=written(Step("system.pick", {"wheel": index, "value": TEXT_TO_TYPE})), label="a wheel")
        for index in range(len(survey.wheels))
    ]
    return [*wheels, *_long_lists_last(list(found.values()))]


def _long_lists_last(offers: Sequence[tuple[str, Offer]]) -> list[Offer]:
    sizes, seen = Counter(group for group, _ in offers), Counter[str]()
    early: list[Offer] = []
    late: list[Offer] = []
    for group, offer in offers:
        seen[group] += 1
        (late if sizes[group] > _SHORT_LIST and seen[group] > _FIRST_ROWS else early).append(offer)
    return early + late


def _label(control: Control) -> str:
    if words := " · ".join((control.lines or control.text.split("\n"))[:2]) or control.name:
        return words
    what = "a field" if control.field else f"{control.icon} icon" if control.icon else "no words"
    return f"{what}, beside {control.beside}" if control.beside else what
