"""Performing a declared action so that it does what it is for."""

from __future__ import annotations

from collections.abc import AsyncIterator, Iterator, Sequence

from taskkit.appmodel.crawl.fallback_steps import NUMBER, PLAIN_TEXT, filling, stored_codes
from taskkit.appmodel.crawl.goals import ActionGoal, Setback, setback_of
from taskkit.appmodel.crawl.observer import Sight
from taskkit.appmodel.crawl.record import ActionResult, RecordedStep
from taskkit.appmodel.crawl.walk import Walk
from taskkit.appmodel.crawl.walker import Walker
from taskkit.nav.declaration import Action
from taskkit.nav.model import Node
from taskkit.phone.records import Control
from taskkit.phone.steps import Step

MAX_COMMITS_TRIED = 2


async def find_action(walker: Walker, node: str, action: Action) -> Walk | Setback:
    """A walk to a page on which the action's control is there."""
    start = await walker.reach(node)
    if start is None:
        return Setback("source-not-reached", walker.why_unreached(node))
    return await walker.achieve(start, ActionGoal(walker.observer, action))


def action_step(walk: Walk, action: Action) -> Step:
    controls = walk.tagged(action.id)
    item_keys = action.params_schema if action.scope == "item" else ()
    return walk.step_for(controls[0], item_keys) if controls else Step(action.id)


async def perform(walker: Walker, node: Node, action: Action) -> ActionResult:
    """The first manner of doing it that changes state; if none does, the first that could be taken."""
    result = ActionResult(
        id=action.id, node=node.id, label=action.label, behavior=action.behavior, status="worked"
    )
    walk = await find_action(walker, node.id, action)
    if isinstance(walk, Setback):
        result.status, result.cause = walk.status, walk.cause
        return result
    tried: list[tuple[Walk, list[Step], Sight]] = []
    async for start in _starts(walker, walk, action):
        for steps in _manners(start, action):
            sight = await walker.observer.see(start.way, steps, then_close=True)
            tried.append((start, steps, sight))
            if sight.changes or sight.failure == "crashed":
                break
        if sight.changes or sight.failure:
            break
    walk, steps, sight = min(
        tried, key=lambda attempt: (not attempt[2].changes, attempt[2].failure is not None)
    )
    if sight.failure:
        setback = setback_of(sight)
        result.status, result.cause = setback.status, setback.cause
    saved = f"it changes nothing until {steps[-1].id} saves it" if steps[-1].id != action.id else None
    result.note = "; ".join(filter(None, [effort_of(walk), saved])) or None
    result.way, result.steps = walk.way, [*map(RecordedStep.of, steps)]
    result.changes, result.persists = sight.changes, sight.persists
    return result


async def _starts(walker: Walker, walk: Walk, action: Action) -> AsyncIterator[Walk]:
    """The page as it is; for an option, which may be the current one, also with another chosen."""
    yield walk
    group = action.id.rpartition(".")[0] + "."
    others = [other for other in walk.node.actions if other != action and other.id.startswith(group)]
    if action.behavior == "select" and others and walk.tagged(others[0].id):
        step = action_step(walk, others[0])
        sight = await walker.observer.see(walk.way, [step])
        if sight.changes and sight.route == walk.sight.route:
            yield walk.then([step], walk.node, sight)


def effort_of(walk: Walk) -> str | None:
    """What it took, beyond walking, to be on this page."""
    further = walk.steps[len(walk.on_arrival.steps) :]
    helps = [f"after {', '.join(map(str, further))}"] if further else []
    notes = [f"with {path} set to {value!r}" for path, value in walk.prepare.items()]
    notes += [f"entered by the link {walk.link}"] if walk.link else []
    return "; ".join([*notes, *helps]) or None


def _is_a_keypad(controls: Sequence[Control]) -> bool:
    return {control.first_words for control in controls} >= set("0123456789")


def _likely_values(walk: Walk, controls: Sequence[Control]) -> Sequence[str | int]:
    """For a keypad, the user's codes. For a slider, the numbers beside its own."""
    held = [control.params.get("value") for control in controls if not control.field]
    if _is_a_keypad(controls):
        return stored_codes(walk)
    return [held[0] + 1, held[0] - 1] if len(held) == 1 and isinstance(held[0], int) else []


def _manners(walk: Walk, action: Action) -> Iterator[list[Step]]:
    step = action_step(walk, action)
    controls = walk.tagged(action.id)
    if action.behavior == "input" or _is_a_keypad(controls) or (controls and controls[0].value is not None):
        keys = {key: value for key, value in step.params.items() if key != "value"}
        bare = [[Step(step.id, {"value": value})] for value in _likely_values(walk, controls)]
        bare += [[Step(step.id, {**keys, "value": text})] for text in (PLAIN_TEXT, NUMBER)] + [[step]]
    elif action.behavior == "submit":
        forms = (
            filling(walk, text, only_empty=empty)
            for text, empty in ((PLAIN_TEXT, True), (PLAIN_TEXT, False), (NUMBER, False))
        )
        yield from ([*form, step] for form in forms if form)
        bare = [[step]]
    else:
        bare = [[step]]
    yield from bare
    siblings = [other for other in walk.node.actions if other != action and walk.tagged(other.id)]
    if action.behavior == "submit":  # it may save what another control of the page chooses
        choices = [other for other in siblings if other.behavior in ("select", "toggle")]
        yield from ([action_step(walk, other), step] for other in choices[:MAX_COMMITS_TRIED])
    elif action.behavior in ("input", "select", "toggle"):  # it may only fill a draft until that is saved
        commits = [
            other for other in walk.node.actions if other.behavior == "submit" and other.scope != "item"
        ]
        lead = action.id.split(".")[0]
        commits = [other for other in commits if other.id.split(".")[0] == lead]
        yield from ([*bare[0], Step(other.id)] for other in commits[:MAX_COMMITS_TRIED])
