"""What a page offers to try."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator

from pydantic import BaseModel, Field

from taskkit.crawl.explore.data import ANY_DATA, PROBE_TEXT, AppData, shows_data
from taskkit.crawl.explore.names import digest, word_for
from taskkit.crawl.record import RecordedStep
from taskkit.phone.bridge import SCREEN_WIDTH
from taskkit.phone.survey import Sighting, Survey, Tag, TextField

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
    tag: Tag | None = None
    disabled: bool = False
    fills: bool = False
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
    fields = [control for control in survey.controls if control.field]
    buttons = [control for control in survey.controls if not control.field]
    touches = [offer for control in buttons for offer in _touches(control, data)]
    features = {offer.kind for offer in touches} | {f"field {digest(field.shape)}" for field in fields}
    path, search = data.generalise(survey.route)
    title = data.mask(survey.title)
    return Page(
        route=survey.route,
        path=path,
        search=search,
        title="" if shows_data(title) else title,
        keyboard=survey.keyboard,
        has_text=any(control.field and control.field.value for control in fields),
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


def _touches(control: Sighting, data: AppData) -> Iterator[Offer]:
    if not control.tags:
        yield _untagged(control, data, "tap")
    for tag in control.tags:
        params = {key: ANY_DATA if data.names_item(value) else value for key, value in tag.params.items()}
        yield Offer(
            kind=f"{tag.id} {json.dumps(params, sort_keys=True)}",
            group=tag.id,
            label=control.text or control.name or control.beside or tag.id,
            word=word_for(tag.id),
            steps=[RecordedStep(id=tag.id, params={} if tag.id == BACK else tag.params)],
            tag=tag,
            disabled=control.disabled,
        )


def _untagged(control: Sighting, data: AppData, gesture: str) -> Offer:
    words = data.mask(control.text or control.name or ("" if control.outline else control.beside))
    picture = "" if control.text else control.outline
    aim = {"text": control.words} if control.words else {"point": control.point}
    held = {} if gesture == "tap" else {"gesture": gesture}
    steps = [RecordedStep(id="system.tap", params=aim | held)] if control.words or control.point else []
    icon = f"{control.icon} icon" if control.icon else ""
    return Offer(
        kind=f"{gesture} {words} {digest(control.shape + picture)}",
        group=f"{gesture} {digest(control.shape)}",
        label=control.text or control.name or icon or control.beside or "unnamed control",
        word="item" if shows_data(words) else word_for(words, control.icon, picture),
        steps=steps,
        disabled=control.disabled,
        guess=gesture != "tap",
    )


def _long_presses(controls: list[Sighting], data: AppData) -> Iterator[Offer]:
    """One for each list of records, on its first row."""
    sizes = Counter(control.shape for control in controls)
    for control in controls:
        is_row = control.text and control.width > SCREEN_WIDTH / 3 and sizes[control.shape] > 1
        is_record = shows_data(data.mask(control.text))
        if is_row and is_record and all(tag.gesture == "tap" for tag in control.tags):
            del sizes[control.shape]
            yield _untagged(control, data, "longPress")


def _fillings(controls: list[Sighting]) -> list[Offer]:
    """Typing into every field; and into the focused one alone, which may vanish when it loses the focus."""
    focused = [control for control in controls if control.field and control.field.focused]
    return [*_filling(controls), *(_filling(focused) if len(controls) > 1 else ())]


def _filling(controls: list[Sighting]) -> Iterator[Offer]:
    steps: dict[str | int, RecordedStep] = {}
    for control in controls:
        field = control.field
        if field is None or control.disabled or field.name in steps:
            continue
        if (value := _probe(field, len(steps))) is None:
            continue
        if tag := next((tag for tag in control.tags if tag.kind == "action"), None):
            steps[field.name] = RecordedStep(id=tag.id, params={**tag.params, "value": value})
        else:
            steps[field.name] = RecordedStep(id="system.type", params={"field": field.name, "value": value})
    if steps:
        names = ", ".join(name for name in steps if isinstance(name, str)) or "the fields"
        yield Offer(
            kind=f"fill {digest(' '.join(control.shape for control in controls))}",
            label=f"Fill in {names}",
            word="form",
            steps=[*steps.values()],
            fills=True,
        )


def _probe(field: TextField, position: int) -> str | None:
    if field.type.startswith("select") or field.type in _NOT_TYPED_INTO:
        return field.option
    # Each field gets a text of its own, so that the changes show where it went.
    return _PROBES_BY_TYPE.get(field.type, f"{PROBE_TEXT} {position + 1}")
