"""What the driver reports: plain data that can cross between processes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from taskkit.phone.steps import Step

MAX_CONTROLS_IN_MESSAGE = 40

FailureKind = Literal["missing", "covered", "disabled", "ambiguous", "out-of-reach", "refused", "endless"]


class Box(NamedTuple):
    """A rectangle in CSS pixels from the screen's top left. It lies outside the screen if scrolled away."""

    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class TextField:
    type: str
    focused: bool
    option: str | None
    """Of a select: an option that is not the chosen one."""


@dataclass(frozen=True)
class Control:
    """Something on the page that can be touched or typed into, with one gesture that it answers."""

    kind: Literal["trigger", "action", "input", "untagged"]
    id: str | None
    params: dict[str, Any]
    gesture: str
    text: str
    """All the words on it, those of the controls inside it too."""
    label: str
    """Its `text`, or else its `name`, or else the words `beside` it."""
    box: Box
    covered: bool = False
    checked: bool | None = None
    value: str | None = None
    disabled: bool = False
    step: Step | None = None
    """Takes it and no other, wherever the page is scrolled to. That of a field has an empty `value`."""
    lines: Sequence[str] = ()
    """The runs of text that are its own."""
    name: str = ""
    """What the page calls it, as by an aria-label."""
    beside: str = ""
    row: Sequence[str] = ()
    """The words of its row, if its step goes by some of them."""
    point: list[int] | None = None
    """Where a finger reaches it without scrolling, from 0 to 1000."""
    shape: str = ""
    """Its place in the page's structure, which like rows share."""
    icon: str = ""
    drawing: str = ""
    """Tells pictures apart, also those that have no name."""
    field: TextField | None = None
    """None unless it can be typed into."""

    @classmethod
    def from_page(cls, found: Mapping[str, Any]) -> Control:
        step, text_field = found["step"], found["field"]
        parts = {"step": step and Step(**step), "field": text_field and TextField(**text_field)}
        return cls(**{**found, **parts, "box": Box(*found["box"])})

    @property
    def first_words(self) -> str:
        return self.lines[0] if self.lines else self.text.partition("\n")[0]

    @property
    def first_line(self) -> str:
        return self.label.partition("\n")[0].strip()

    @property
    def is_usable(self) -> bool:
        return self.step is not None and not self.disabled

    @property
    def takes_text(self) -> bool:
        """A field that leads to another page, as a search bar may, is tapped like any other control."""
        return self.field is not None and self.kind != "trigger"

    def typing(self, text: str, *, is_alone: bool = False) -> Step:
        """A page's only field needs no name, and its prompt may hold data, such as whom it answers."""
        assert self.step is not None
        if is_alone and self.step.id == "system.type":
            return Step(self.step.id, {"value": text})
        return self.step.given(value=text)

    def long_press(self) -> Step | None:
        """For a control that is not tagged as taking one."""
        if self.step and self.step.id == "system.tap":
            return self.step.given(gesture="longPress")
        return Step("system.tap", {"text": self.lines[0], "gesture": "longPress"}) if self.lines else None

    def __str__(self) -> str:
        name = str(Step(self.id, self.params) if self.id else self.step or self.kind)
        first_line = self.first_line
        notes = [
            repr(first_line) if first_line and (self.id or first_line not in name) else "",
            "" if self.gesture == "tap" else f"[{self.gesture}]",
            "[covered]" if self.covered else "",
            "[disabled]" if self.disabled else "",
        ]
        return " ".join([name, *filter(None, notes)])


class Wheel(BaseModel):
    label: str
    rows: list[str]
    """As `system.pick` takes them: a day is YYYY-MM-DD."""


class Survey(BaseModel):
    """The page in front, with what needs scrolling."""

    app: str | None = None
    route: str | None = None
    title: str = ""
    """The highest words that are on no control."""
    keyboard: bool = False
    wheels: list[Wheel] = []
    controls: list[Control] = []
    rows: list[list[str]] = []

    @property
    def open_controls(self) -> list[Control]:
        return [control for control in self.controls if not control.covered]

    @property
    def usable(self) -> list[Control]:
        return [control for control in self.controls if control.is_usable]

    def control_of(self, step: Step) -> Control | None:
        """The one that a step takes here."""
        controls = self.open_controls
        if step.id == "system.type":
            fields = [each for each in controls if each.takes_text]
            named = (each for each in fields if each.typing("") == step.given(value=""))
            return next(named, fields[0] if fields and "field" not in step.params else None)
        if step.id == "system.tap":
            own = next((each for each in controls if step in (each.step, each.long_press())), None)
            text = step.params.get("text")
            worded = (each for each in controls if text in (each.label, *each.label.split("\n")))
            return own or min(worded, key=lambda each: each.box.width * each.box.height, default=None)
        if step.id == "system.pick":
            return next((each for each in controls if each.step == step), None)
        asked = {key: str(value) for key, value in step.params.items() if key != "value"}
        tagged = (each for each in controls if each.id == step.id)
        return next((c for c in tagged if all(str(c.params.get(k, v)) == v for k, v in asked.items())), None)


@dataclass(frozen=True)
class StepRecord:
    """A step as it was taken. `point` and the points of `gestures` run from 0 to 1000."""

    step: Step
    point: tuple[int, int] | None
    box: Box | None
    route: dict[str, str]
    text: str
    params: dict[str, Any]
    gestures: list[dict[str, Any]]

    @classmethod
    def from_page(cls, step: Step, taken: Mapping[str, Any]) -> StepRecord:
        point = (taken["point"][0], taken["point"][1]) if taken["point"] else None
        box = Box(*taken["box"]) if taken["box"] else None
        return cls(step, point, box, taken["route"], taken["text"], taken["params"], taken["gestures"])


@dataclass(frozen=True)
class StepFailure:
    """Why the step at `index`, counted from 0, could not be taken."""

    index: int
    step: Step
    kind: FailureKind
    message: str
    offered: list[Control] = field(default_factory=list)
    screenshot: Path | None = None


@dataclass(frozen=True)
class Replay:
    """The steps that were taken, and the failure that ended the replay, if one did."""

    steps: list[StepRecord]
    failure: StepFailure | None = None

    @property
    def ok(self) -> bool:
        return self.failure is None

    @property
    def agent_actions(self) -> int:
        """How many actions an agent needs for these steps, swipes and closing the keyboard included."""
        return sum(len(record.gestures) for record in self.steps)


@dataclass(frozen=True)
class Moment:
    """The phone after one step."""

    state: dict[str, Any]
    """Only to be read: a section that did not change is the same object as in the moment before."""
    route: dict[str, str]
    rows: list[list[str]] = field(default_factory=list)
    """The page's text, as `Phone.rows` gives it, if that was asked for."""


def failure_message(index: int, step: Step, cause: str, place: str, offered: Sequence[Control]) -> str:
    """Say what went wrong and where, and list the controls that are most likely meant first."""
    ranked = sorted(offered, key=lambda control: (control.id != step.id, control.covered, control.id is None))
    lines = list(
        dict.fromkeys(str(control) for control in ranked if control.id or control.step or control.label)
    )
    if len(lines) > MAX_CONTROLS_IN_MESSAGE:
        lines[MAX_CONTROLS_IN_MESSAGE:] = [f"and {len(lines) - MAX_CONTROLS_IN_MESSAGE} more"]
    listing = "".join(f"\n  {line}" for line in lines) or " nothing"
    return f"step {index + 1}, {step}, failed on {place}: {cause}\nThe page offered:{listing}"
