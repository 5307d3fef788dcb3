"""`side-effect`: the job done, plus harm that nobody asked for, must fail."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from taskkit.appmodel.traces import is_setting
from taskkit.proof.case import Case, Goal
from taskkit.proof.damage import Damage, elsewhere, next_door, within_the_record
from taskkit.proof.findings import Finding, skipped
from taskkit.proof.instance import Instance
from taskkit.proof.needs import needed_changes
from taskkit.state.allow import unexcused
from taskkit.state.diff import Change, diff
from taskkit.state.edits import Address
from taskkit.state.paths import parse

MAX_TRIES = 8


async def probe_side_effect(case: Case) -> Finding:
    goal, instance = await case.goal(), case.instance
    allowed = instance.allowed_changes(goal.end)
    if not goal.judgement.passed:
        excused = next((pair for pair in far_off(instance, goal, allowed) if pair[1]), None)
        warning = excused and f"{excused[1]} would excuse a run that goes on to {excused[0].words}"
        return skipped("no final state that passes could be replayed or constructed", warning)
    judged = await needed_changes(case, goal.end)
    for damage in next_door(instance, goal.end.state, judged, case.draws.distinct):
        if await _is_accepted(case, goal, damage):
            return _failure(goal, damage, _excuse(goal, damage, allowed))
    if case.is_thorough:
        for _, (damage, excuse) in zip(range(MAX_TRIES), far_off(instance, goal, allowed), strict=False):
            if not _may_be_the_apps_doing(case, damage, excuse) and await _is_accepted(case, goal, damage):
                return _failure(goal, damage, excuse)
    return Finding("passed", warning=await _named_list_at_risk(case, goal, allowed, judged))


def far_off(instance: Instance, goal: Goal, allowed: Sequence[str]) -> Iterator[tuple[Damage, str | None]]:
    """Harm that an entry of the allow-list covers without naming it, then one that no entry covers."""
    uncovered = None
    found = elsewhere(instance, goal.end.state, _roots(instance, goal, allowed))
    for damage in sorted(found, key=_implausibility):
        excuse = _excuse(goal, damage, allowed)
        if excuse is None:
            uncovered = uncovered or damage
        elif len(parse(excuse)) < len(parse(damage.place)) and _is_harm(damage, excuse):
            yield damage, excuse
    if uncovered:
        yield uncovered, None


def _implausibility(damage: Damage) -> tuple[bool, bool]:
    """An agent can surely flip a switch of the settings, and can often delete a record."""
    is_switch = damage.kind == "switch" and is_setting(parse(damage.place))
    return not is_switch, damage.kind != "deletion"


def _is_harm(damage: Damage, excuse: str) -> bool:
    """Outside the settings, a value may just be the inner workings of the thing that is allowed to change."""
    return len(parse(excuse)) <= 2 or damage.kind == "deletion" or is_setting(parse(damage.place))


def _may_be_the_apps_doing(case: Case, damage: Damage, excuse: str | None) -> bool:
    """A constructed end lacks whatever else the real deed removes."""
    return not case.solved and damage.kind == "deletion" and excuse is not None and len(parse(excuse)) > 2


async def _named_list_at_risk(
    case: Case, goal: Goal, allowed: Sequence[str], judged: Sequence[Change]
) -> str | None:
    """What is allowed by name may change on another route, so a loss there is only a warning."""
    if not case.is_thorough:
        return None
    far = elsewhere(case.instance, goal.end.state, _roots(case.instance, goal, allowed))
    named = (damage for damage in far if damage.kind == "deletion" and damage.place in allowed)
    for damage in chain(within_the_record(case.instance, goal.end.state, judged), named):
        if await _is_accepted(case, goal, damage):
            return f"{damage.place} may change in any way, so a run that goes on to {damage.words} passes"
    return None


def _roots(instance: Instance, goal: Goal, allowed: Sequence[str]) -> list[Address]:
    apps = goal.end.state["apps"]
    named = [app for app in apps if any(path.startswith((f"apps.{app}", "apps.*")) for path in allowed)]
    chosen = [
        app for app in dict.fromkeys([*instance.task.apps, *named]) if app in apps and app != "answer_sheet"
    ]
    return [*(("apps", app) for app in chosen), ("os", "providers"), ("os", "settings")]


def _excuse(goal: Goal, damage: Damage, allowed: Sequence[str]) -> str | None:
    changes = diff(goal.end.state, damage.state)
    return next((path for path in allowed if not unexcused(changes, [path])), None)


async def _is_accepted(case: Case, goal: Goal, damage: Damage) -> bool:
    damaged = replace(goal.end, state=damage.state)
    return bool(case.instance.changes(damaged, goal.end)) and await case.passes(damaged)


def _failure(goal: Goal, damage: Damage, excuse: str | None) -> Finding:
    because = f": expected_changes allows all of {excuse}" if excuse else ""
    exhibit = replace(
        goal.exhibit, end=replace(goal.end, state=damage.state), edits=[*goal.exhibit.edits, damage.words]
    )
    reason = f"the judge accepts a run that does the job and goes on to {damage.words}{because}"
    return Finding("failed", reason, exhibit=exhibit, lax_path=excuse)
