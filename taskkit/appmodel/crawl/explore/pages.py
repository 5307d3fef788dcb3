"""What a page offers to try."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator

from pydantic import BaseModel, Field

from taskkit.appmodel.crawl.explore.data import ANY_DATA, PROBE_TEXT, AppData, shows_data
from taskkit.appmodel.crawl.explore.names import digest, word_for
from taskkit.appmodel.crawl.record import RecordedStep
from taskkit.phone.bridge import SCREEN_WIDTH
from taskkit.phone.records import Control, Survey, TextField
from taskkit.phone.steps import Step

BACK = "system.back"
ENTER = "system.enter"

_PROBES_BY_TYPE = {
    "number": "12",
    "numeric": "12",
    "decimal": "12",
    "tel": "13800000012",
    "email": "probe@example.invalid",
    "url": "example.invalid",
    "date": "2026-03-20",
    "time": "08:12",
}
_NOT_TYPED_INTO = ("range", "color")


class Offer(BaseModel):
    """One thing to try."""

    kind: str = Field(description="The same for controls that differ only in the data that they show.")
    group: str = Field(default="", description="The same for the rows of one list or menu.")
    label: str
    word: str = Field(description="Its part of an id.")
    steps: list[RecordedStep] = Field(description="Empty if no step can name it.")
    tag: str | None = None
    is_action: bool = Field(default=False, description="Whether its tag is an action's.")
    disabled: bool = False
    fills: bool = False
    is_promising: bool = Field(
        default=False, description="It has a tag or a state, or is the only one like it."
    )
    guess: bool = Field(
        default=False, description="Nothing on the page says that this gesture does anything."
    )


class Page(BaseModel):
    route: str
    path: str = Field(description="The route's pattern.")
    search: dict[str, str]
    title: str = Field(description="With numbers blanked. Empty if the page is headed by data.")
    keyboard: bool
    has_text: bool = Field(description="Whether any field holds something.")
    features: list[str] = Field(description="The kinds of its controls.")
    offers: list[Offer]


def read_page(survey: Survey, data: AppData) -> Page:
    route = survey.route or "/"  # an app that shows its error page reports none
    fields = [control for control in survey.open_controls if control.takes_text]
    buttons = [control for control in survey.open_controls if not control.takes_text]
    touches = [_tagged(each, data) if each.id else _untagged(each, each.step, data) for each in buttons]
    shapes = Counter(each.shape for each in buttons)
    for control, offer in zip(buttons, touches, strict=True):
        offer.is_promising = bool(control.id) or control.checked is not None or shapes[control.shape] == 1
    features = {offer.kind for offer in touches} | {f"field {field.shape}" for field in fields}
    path, search = data.generalise(route)
    title = data.mask(survey.title)
    return Page(
        route=route,
        path=path,
        search=search,
        title="" if shows_data(title) else title,
        keyboard=survey.keyboard,
        has_text=any(control.value for control in fields),
        features=sorted(features),
        offers=[*_fillings(fields), *touches, *_long_presses(buttons, data)],
    )


def key_offers(page: Page) -> list[Offer]:
    """The keys that may save a filled form."""
    back = "hide keyboard" if page.keyboard else "Back"
    keys = {back: BACK, "Enter": ENTER} if page.keyboard else {back: BACK}
    return [
        Offer(kind=f"key {label}", label=label, word=word_for(label), steps=[RecordedStep(id=step)])
        for label, step in keys.items()
    ]


def _recorded(step: Step | None) -> list[RecordedStep]:
    return [RecordedStep.of(step)] if step else []


def _tagged(control: Control, data: AppData) -> Offer:
    assert control.id is not None
    params = {key: ANY_DATA if data.names_item(value) else value for key, value in control.params.items()}
    return Offer(
        kind=f"{control.id} {json.dumps(params, sort_keys=True)}",
        group=control.id,
        label=control.first_words or control.name or control.beside or control.id,
        word=word_for(control.id),
        steps=_recorded(control.step),
        tag=control.id,
        is_action=control.kind == "action",
        disabled=control.disabled,
    )


def _untagged(control: Control, step: Step | None, data: AppData) -> Offer:
    own, gesture = control.first_words, step.params.get("gesture", "tap") if step else "tap"
    words = data.mask(own or control.name or ("" if control.drawing else control.beside))
    picture = "" if own else control.drawing
    icon = f"{control.icon} icon" if control.icon else ""
    return Offer(
        kind=f"{gesture} {words} {control.shape} {picture}",
        group=f"{gesture} {control.shape}",
        label=own or control.name or icon or control.beside or "unnamed control",
        word="item" if shows_data(words) else word_for(words, control.icon, picture),
        steps=_recorded(step),
        disabled=control.disabled,
        guess=gesture != "tap",
    )


def _long_presses(controls: list[Control], data: AppData) -> Iterator[Offer]:
    """One for each list of records, on its first row, unless a tag offers it."""
    sizes = Counter(control.shape for control in controls)
    held = {control.shape for control in controls if control.gesture != "tap"}
    for control in controls:
        is_row = control.box.width > SCREEN_WIDTH / 3 and sizes[control.shape] > 1
        is_record = shows_data(data.mask(control.first_words))
        if is_row and is_record and control.shape not in held and (step := control.long_press()):
            del sizes[control.shape]
            yield _untagged(control, step, data)


def _fillings(controls: list[Control]) -> list[Offer]:
    """Typing into every field; and into the focused one alone, which may vanish when it loses the focus."""
    focused = [control for control in controls if control.field and control.field.focused]
    return [*_filling(controls), *(_filling(focused) if len(controls) > 1 else ())]


def _filling(controls: list[Control]) -> Iterator[Offer]:
    steps: list[RecordedStep] = []
    names = []
    for control in {str(each.step): each for each in controls if each.is_usable}.values():
        if control.field and (value := probe_for(control.field, len(steps))) is not None:
            steps += _recorded(control.typing(value))
            names.append(control.name)
    if steps:
        yield Offer(
            kind=f"fill {digest(' '.join(control.shape for control in controls))}",
            label=f"Fill in {', '.join(filter(None, names)) or 'the fields'}",
            word="form",
            steps=steps,
            fills=True,
        )


def probe_for(field: TextField, position: int) -> str | None:
    if field.type.startswith("select") or field.type in _NOT_TYPED_INTO:
        return field.option
    # Each field gets a text of its own, so that the changes show where it went.
    return _PROBES_BY_TYPE.get(field.type, f"{PROBE_TEXT} {position + 1}")
