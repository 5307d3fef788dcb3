"""From all that a person did to the steps of a solution."""

from __future__ import annotations

from collections.abc import Sequence

from taskkit.phone.gestures import Act
from taskkit.phone.steps import Step

_OPEN, _HOME = "system.open", "system.home"


def solution_of(acts: Sequence[Act]) -> list[Act]:
    """The acts that a solution needs, each with its `step`. Changes of mind about one value become one."""
    kept: list[Act] = []
    untold: list[Act] = []
    for act in acts:
        if act.step is None:
            untold += (
                [act.model_copy(update={"step": act.replays})] if act.role in ("scroll", "focus") else []
            )
            continue
        if _leans_on(act.step, untold):
            kept += untold
        untold = []
        last = kept[-1] if kept else None
        if last and last.step and last.role == act.role == "key" and _is_same_control(last.step, act.step):
            kept[-1] = last.with_params(value=f"{last.step.params['value']}{act.step.params['value']}")
            continue
        if act.role == "value":
            kept = _without_earlier_value(kept, act.step)
        elif act.step.id == _OPEN:
            while kept and kept[-1].step and kept[-1].step.id in (_HOME, _OPEN):
                kept.pop()
        kept.append(act)
    return kept


def _leans_on(step: Step, untold: Sequence[Act]) -> bool:
    """The driver finds a control by itself, but not a point, and what a key does hangs on the keyboard."""
    if step.id in ("system.back", "system.enter"):
        return any(act.role == "focus" for act in untold)
    return "point" in step.params or "from" in step.params


def _is_same_control(one: Step, other: Step) -> bool:
    return one.id == other.id and {**one.params, "value": None} == {**other.params, "value": None}


def _without_earlier_value(kept: list[Act], step: Step) -> list[Act]:
    """Only among the values just given: after any other step, the earlier one may have had an effect."""
    for position in reversed(range(len(kept))):
        earlier = kept[position]
        if earlier.role != "value" or earlier.step is None:
            break
        if _is_same_control(earlier.step, step):
            return [*kept[:position], *kept[position + 1 :]]
    return kept
