"""From a step to the control that it took, and from a control to the step that takes it."""

from __future__ import annotations

from taskkit.author.wording import first_line
from taskkit.crawl.moves import fields_of
from taskkit.crawl.walk import Walk
from taskkit.phone.bridge import SCREEN_HEIGHT, SCREEN_WIDTH
from taskkit.phone.records import Control
from taskkit.phone.steps import Step

# A page's own buttons, such as Save and More, are in its top right corner. Of 1000.
_CORNER_LEFT, _CORNER_BOTTOM = 750, 140


def touched(hop: Walk) -> Control | None:
    """The control that a hop's step took."""
    assert hop.origin is not None
    step, controls = hop.move[0], [each for each in hop.origin.controls if not each.covered]
    if step.id == "system.type":
        fields, field = fields_of(hop.origin), step.params.get("field", 0)
        named = (each for at, each in enumerate(fields) if field in (at, first_line(each.label)))
        return next(named, None)
    if "text" in step.params and step.id == "system.tap":
        fitting = [each for each in controls if step.params["text"] in (each.label, *each.label.split("\n"))]
    elif "point" in step.params and step.id == "system.tap":
        fitting = [each for each in controls if _contains(each, *step.params["point"])]
    else:
        asked = {key: str(value) for key, value in step.params.items() if key != "value"}
        tagged = (each for each in controls if each.id == step.id)
        return next((c for c in tagged if all(str(c.params.get(k, v)) == v for k, v in asked.items())), None)
    return min(fitting, key=lambda each: each.box.width * each.box.height, default=None)


def label_of(hop: Walk) -> str:
    """The words on or beside the control that a hop's step took."""
    step = hop.move[0]
    if step.id == "system.tap" and "text" in step.params:
        return str(step.params["text"])
    control = touched(hop)
    return first_line(control.label) if control else ""


def _contains(control: Control, x: float, y: float) -> bool:
    box = control.box
    return (
        0 <= x * SCREEN_WIDTH / 1000 - box.x <= box.width
        and 0 <= y * SCREEN_HEIGHT / 1000 - box.y <= box.height
    )


def is_in_the_corner(control: Control) -> bool:
    centre = control.centre
    return not control.text and centre is not None and centre[0] > _CORNER_LEFT and centre[1] < _CORNER_BOTTOM


def tap_on(walk: Walk, control: Control) -> Step | None:
    if control.id and not control.id.startswith("system."):
        return walk.step_for(control, control.params)
    label = first_line(control.label)
    if label and (control.text or not is_in_the_corner(control)):
        return Step("system.tap", {"text": label})
    return Step("system.tap", {"point": control.centre}) if control.centre else None
