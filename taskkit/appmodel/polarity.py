"""Which stored value a switch shows as on. The state may hold the opposite: `hidden` behind "Show"."""

from __future__ import annotations

from taskkit.phone.records import Survey
from taskkit.phone.steps import Step

UNREADABLE = "the screen does not show whether it is on, so an instruction might say the opposite"


def stored_when_on(step: Step, before: Survey, after: Survey | None, stored_after: object) -> bool | None:
    """By the control before the step, or after it, when a tick may have appeared. None if neither shows."""
    control = before.control_of(step)
    if control and control.checked is not None:
        return control.checked != bool(stored_after)
    control = after.control_of(step) if after else None
    return None if control is None or control.checked is None else control.checked == bool(stored_after)
