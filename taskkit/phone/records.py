"""What the driver reports: plain data that can cross between processes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from taskkit.phone.bridge import SCREEN_HEIGHT, SCREEN_WIDTH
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
class Control:
    """Something on the page that can be touched or typed into."""

    kind: Literal["trigger", "action", "input", "untagged"]
    id: str | None
    params: dict[str, Any]
    gesture: str
    text: str
    label: str
    box: Box
    covered: bool = False
    checked: bool | None = None
    value: str | None = None
    disabled: bool = False

    @classmethod
    def from_page(cls, found: Mapping[str, Any]) -> Control:
        return cls(**{**found, "box": Box(*found["box"])})

    @property
    def centre(self) -> list[int] | None:
        """The middle of the box, from 0 to 1000, or None if that is scrolled off the screen."""
        x = round(1000 * (self.box.x + self.box.width / 2) / SCREEN_WIDTH)
        y = round(1000 * (self.box.y + self.box.height / 2) / SCREEN_HEIGHT)
        return [x, y] if 0 < x < 1000 and 0 < y < 1000 else None

    def __str__(self) -> str:
        name = str(Step(self.id, self.params)) if self.id else self.kind
        first_line = self.label.partition("\n")[0]
        notes = [
            repr(first_line) if first_line else "",
            "" if self.gesture == "tap" else f"[{self.gesture}]",
            "[covered]" if self.covered else "",
            "[disabled]" if self.disabled else "",
        ]
        return " ".join([name, *filter(None, notes)])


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
    lines = list(dict.fromkeys(str(control) for control in ranked if control.id or control.label))
    if len(lines) > MAX_CONTROLS_IN_MESSAGE:
        lines[MAX_CONTROLS_IN_MESSAGE:] = [f"and {len(lines) - MAX_CONTROLS_IN_MESSAGE} more"]
    listing = "".join(f"\n  {line}" for line in lines) or " nothing"
    return f"step {index + 1}, {step}, failed on {place}: {cause}\nThe page offered:{listing}"
