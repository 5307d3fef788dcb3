"""What to try when a step could not be taken."""

from __future__ import annotations

from difflib import get_close_matches

from taskkit.api.inspection.offers import WrittenStep, written
from taskkit.api.inspection.sights import FailedStep, Sight
from taskkit.nav.model import ANYWHERE, NavGraph
from taskkit.phone.records import StepFailure

_SUGGESTIONS = 3


def failed_step(failure: StepFailure, page: Sight, graph: NavGraph | None) -> FailedStep:
    step = written(failure.step)
    is_missing = failure.kind == "missing"
    return FailedStep(
        number=failure.index + 1,
        step=step,
        kind=failure.kind,
        message=failure.message.partition("\nThe page offered:")[0],
        nearest=_nearest(step, page) if is_missing or failure.kind == "ambiguous" else [],
        hint=_declared(failure.step.id, page, graph) if is_missing and graph else None,
    )


def _name(step: WrittenStep) -> str:
    """What a step finds its control by."""
    if isinstance(step, str) or not step["id"].startswith("system."):
        return step if isinstance(step, str) else str(step["id"])
    return next(
        (str(step["params"][key]) for key in ("row", "text", "icon", "field") if key in step["params"]), ""
    )


def _nearest(step: WrittenStep, page: Sight) -> list[WrittenStep]:
    by_name: dict[str, list[WrittenStep]] = {}
    for offer in page.controls:
        if offer.step:
            for name in filter(None, {_name(offer.step), offer.label.partition(" · ")[0]}):
                by_name.setdefault(name.casefold(), []).append(offer.step)
    names = get_close_matches(_name(step).casefold(), by_name, _SUGGESTIONS)
    if names and names[0] == _name(step).casefold():
        del names[1:]
    steps = {str(found): found for name in names for found in by_name[name]}
    return list(steps.values())[:_SUGGESTIONS]


def _declared(step_id: str, page: Sight, graph: NavGraph) -> str | None:
    if any(offer.step and _name(offer.step) == step_id for offer in page.controls):
        return None
    screens = [edge.source for edge in graph.edges if edge.id == step_id]
    screens += [node.id for node, action in graph.actions() if action.id == step_id]
    screens = list(dict.fromkeys(screens))
    if page.screen in screens or ANYWHERE in screens:
        return "It is declared here, but no control has its tag now. Take the step listed for its control."
    rest = len(screens) - _SUGGESTIONS
    listed = ", ".join(screens[:_SUGGESTIONS]) + f" and {rest} more" * (rest > 0)
    return f"It is declared on {listed}. Go there first." if screens else None
