"""The controls of a page, each with the step that works it."""

from __future__ import annotations

import json
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pydantic import BaseModel, Field

from taskkit.codegen.placeholders import escape
from taskkit.phone.records import Control
from taskkit.phone.steps import Step
from taskkit.phone.survey import Sighting, Survey, Tag, TextField
from taskkit.proof.render.wording import shortened

WrittenStep = str | dict[str, Any]

TEXT_TO_TYPE = "…"

_LABEL_CHARACTERS = 50
_LONGEST_AIM = 80
# Of a longer list, only the first rows keep their place, so that they hide no other control.
_SHORT_LIST, _FIRST_ROWS = 12, 5


class Offer(BaseModel):
    step: WrittenStep | None = Field(
        description=f"As a solution writes it; put your text for {TEXT_TO_TYPE}. None until scrolled to."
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


def offers_of(survey: Survey, controls: Sequence[Control]) -> list[Offer]:
    """In the order of the page, but for the later rows of long lists, which come last."""
    namer = _Namer(survey)
    switches: defaultdict[str, deque[bool | None]] = defaultdict(deque)
    for listed in controls:
        if not listed.covered:
            switches[_key(listed.id, listed.params) if listed.id else listed.label].append(listed.checked)
    found: dict[str, tuple[str, Offer]] = {}
    for control in survey.controls:
        for step, tag in namer.steps_for(control):
            states = switches[_key(tag.id, tag.params) if tag else _name(control)]
            state = states.popleft() if states else None
            label = shortened(_label(control), _LABEL_CHARACTERS)
            offer = Offer(
                step=written(step) if step else None,
                label="" if step and label in (step.params.get("text"), step.params.get("field")) else label,
                gesture=tag.gesture if tag else "tap",
                checked=None if tag and tag.kind == "trigger" else state,  # that is a switch inside it
                value=shortened(control.field.value, _LONGEST_AIM) if control.field else None,
                disabled=control.disabled,
            )
            found.setdefault(str(step or len(found)), (tag.id if tag else control.shape, offer))
    for step, offer in _unsurveyed(survey, controls):
        found.setdefault(str(step), (step.id, offer))
    wheels = [
        Offer(step=written(Step("system.pick", {"wheel": index, "value": TEXT_TO_TYPE})), label="a wheel")
        for index in range(survey.wheels)
    ]
    return [*wheels, *_long_lists_last(list(found.values()))]


def _unsurveyed(survey: Survey, controls: Sequence[Control]) -> Iterator[tuple[Step, Offer]]:
    """The survey has what a tap reaches, and so lacks a row that takes only a long press."""
    seen = {_key(tag.id, tag.params) for control in survey.controls for tag in control.tags}
    for control in controls:
        is_held = control.gesture != "tap" and not control.covered
        if control.id and is_held and _key(control.id, control.params) not in seen:
            step = Step(control.id, control.params)
            label = shortened(" · ".join(control.label.split("\n")[:2]), _LABEL_CHARACTERS)
            yield (
                step,
                Offer(step=written(step), label=label, gesture=control.gesture, disabled=control.disabled),
            )


def _long_lists_last(offers: Sequence[tuple[str, Offer]]) -> list[Offer]:
    sizes, seen = Counter(group for group, _ in offers), Counter[str]()
    early: list[Offer] = []
    late: list[Offer] = []
    for group, offer in offers:
        seen[group] += 1
        (late if sizes[group] > _SHORT_LIST and seen[group] > _FIRST_ROWS else early).append(offer)
    return early + late


def _name(control: Sighting) -> str:
    """The label that `Phone.controls` gives it."""
    return "\n".join(control.lines) or control.name or control.beside


def _label(control: Sighting) -> str:
    if words := (" · ".join(control.lines[:2]) if not control.field else "") or control.text or control.name:
        return words
    what = "a field" if control.field else f"{control.icon} icon" if control.icon else "no words"
    return f"{what}, beside {control.beside}" if control.beside else what


def _key(tag_id: str | None, params: Mapping[str, Any]) -> str:
    return json.dumps([tag_id, params], sort_keys=True)


def _naming_params(tag: Tag, *, is_field: bool) -> dict[str, Any]:
    """Those that say which item or option it is, and not what state it is in."""
    return {
        key: value
        for key, value in tag.params.items()
        if key == "id" or key.endswith(("Id", "ID", "_id")) or (key == "value" and not is_field)
    }


class _Namer:
    """Hands out steps in the order of the page, since a step that fits several controls takes the first."""

    def __init__(self, survey: Survey) -> None:
        self._controls = survey.controls
        self._icons = Counter(control.icon for control in survey.controls)
        self._spellings: dict[str, set[str]] = {}
        for control in survey.controls:
            for tag in control.tags:
                short = _key(tag.id, _naming_params(tag, is_field=bool(control.field)))
                self._spellings.setdefault(short, set()).add(_key(tag.id, tag.params))
        self._owners: dict[str, Sighting] = {}

    def steps_for(self, control: Sighting) -> Iterator[tuple[Step | None, Tag | None]]:
        actions = [tag for tag in control.tags if tag.kind == "action"]
        if control.field and not actions:
            yield self._typing(control.field), None
        elif not control.tags:
            yield self._tap(control, "tap"), None
        for tag in control.tags:
            step = self._tagged(control, tag)
            first = self._owners.setdefault(str(step), control)
            # Tags with the same params do the same. Without params, like rows may each do their own thing.
            if first is control or tag.params or tag.id == "system.back" or _label(first) == _label(control):
                yield step, tag
            else:
                yield self._typing(control.field) if control.field else self._tap(control, tag.gesture), tag

    def _tagged(self, control: Sighting, tag: Tag) -> Step:
        if tag.id == "system.back":
            return Step(tag.id)
        params = _naming_params(tag, is_field=bool(control.field))
        if tag.kind == "trigger" or len(self._spellings[_key(tag.id, params)]) > 1:
            params = tag.params
        types = control.field and tag.kind == "action"
        return Step(tag.id, {**params, "value": TEXT_TO_TYPE} if types else params)

    def _typing(self, field: TextField) -> Step:
        return Step("system.type", {"field": field.name, "value": TEXT_TO_TYPE})

    def _tap(self, control: Sighting, gesture: str) -> Step | None:
        """Words and icons hold wherever the page is scrolled to, so a point is the last resort."""
        aim: dict[str, Any] | None
        if control.words and len(control.words) <= _LONGEST_AIM:
            aim = {"text": control.words}
        elif control.icon and self._icons[control.icon] == 1 and not control.text:
            aim = {"icon": control.icon}
        else:
            aim = self._counted(control) or ({"point": control.point} if control.point else None)
        return Step("system.tap", aim | ({} if gesture == "tap" else {"gesture": gesture})) if aim else None

    def _counted(self, control: Sighting) -> dict[str, Any] | None:
        """By its first words, as the driver looks for them: as all of a control's text, or else as a part."""
        if not control.lines or len(text := control.lines[0]) > _LONGEST_AIM:
            return None
        like = [other for other in self._controls if other.lines == [text] and not other.field]
        like = like or [other for other in self._controls for line in other.lines if line == text]
        index = next((index for index, other in enumerate(like) if other is control), None)
        if index is None:
            return None
        return {"text": text, "index": index} if len(like) > 1 else {"text": text}
