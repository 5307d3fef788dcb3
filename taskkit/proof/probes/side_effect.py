"""`side-effect`: the job done, plus harm that nobody asked for, must fail."""

from __future__ import annotations

from collections.abc import AsyncIterator, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from taskkit.appmodel.fields import shape_of
from taskkit.appmodel.traces import is_setting, trace_root
from taskkit.base.names import words
from taskkit.phone.steps import Step
from taskkit.proof.case import Case, Goal
from taskkit.proof.cues import SEARCH, WANTS_IT_ONCE, own_words
from taskkit.proof.damage import Damage, elsewhere, in_other_records, next_door, within_the_record
from taskkit.proof.effects import creates_a_record, deeds_among, effects
from taskkit.proof.findings import PASSED, Finding, blamed, gravest, skipped
from taskkit.proof.instance import Instance
from taskkit.proof.needs import loaded_by, needed_changes
from taskkit.proof.phrases import listed, shown
from taskkit.proof.probes.wrong_target import wrong_runs
from taskkit.proof.runs import Run
from taskkit.proof.step_roles import moves_of
from taskkit.proof.variations.choices import swaps_of
from taskkit.proof.variations.harm import before_the_job, harmful_ways
from taskkit.proof.variations.rejoin import rejoined, start_of
from taskkit.state.allow import unexcused
from taskkit.state.diff import Change, diff
from taskkit.state.edits import Address, reverted
from taskkit.state.paths import parse

MAX_TRIES = 8
MAX_SEARCHES = 3
MAX_REPEATS = 2
_ONLY_ONE = "Count the new records, or allow only one with [+1] in expected_changes."
_NARROW = "Allow only the paths that the job changes, or check that the rest stays as it was."


async def probe_side_effect(case: Case) -> Finding:
    goal, instance = await case.goal(), case.instance
    allowed = instance.allowed_changes(goal.end)
    if not goal.judgement.passed:
        excused = next((pair for pair in far_off(instance, goal, allowed) if pair[1]), None)
        warning = excused and f"{excused[1]} would excuse a run that goes on to {excused[0].words}"
        return skipped("no final state that passes could be replayed or constructed", warning)
    judged, findings = await needed_changes(case, goal.end), []
    if sweeping := await _done_to_all(case, judged, allowed):
        return sweeping
    suspects = [
        (each, _excuse(goal, each, allowed))
        for each in next_door(instance, goal.end.state, judged, case.draws.distinct)
    ]
    far = islice(far_off(instance, goal, allowed), MAX_TRIES if case.is_thorough else 0)
    suspects += [pair for pair in far if not _may_be_the_apps_doing(case, *pair)]
    far_lists = (
        elsewhere(instance, goal.end.state, _roots(instance, goal, allowed)) if case.is_thorough else ()
    )
    suspects += [(each, each.place) for each in far_lists if each.deletes and each.place in allowed]
    for place in allowed if case.is_thorough and case.solved else ():
        if not instance.is_trace(place) and "[" not in place:
            suspects += [
                (each, place) for each in islice(in_other_records(instance, goal.end.state, place), MAX_TRIES)
            ]
    accepted: dict[object, tuple[Damage, str | None]] = {}
    for damage, excuse in suspects:
        scope = _scope_of(damage, excuse)
        # The search for a deletion goes on to other harm in the same list.
        is_new = not (damage.kind == "field" and (scope, True) in accepted)
        if is_new and await _is_accepted(case, goal, damage):
            accepted.setdefault((scope, damage.deletes), (damage, excuse))
    for damage, excuse in [*accepted.values()][:MAX_SEARCHES]:
        findings.append(await _done_for_real(case, damage, excuse, allowed))
        if findings[-1].status == "failed":
            return findings[-1]
    findings += await _repeated_deeds(case)
    warning = await _own_record_at_risk(case, goal, judged)
    return gravest([*findings, Finding("passed", warning=warning)]) or PASSED


async def _done_to_all(case: Case, judged: Sequence[Change], allowed: Sequence[str]) -> Finding | None:
    """The solver takes whatever meets the judge, and "select all" may be shorter than finding the record."""
    if not (case.is_derived and (run := case.solved)):
        return None
    asked = {each.path: (shape_of(each.path), each.after) for each in judged if not creates_a_record(each)}
    deeds = deeds_among(run.episode, run.episode.changes(run.end))
    further = [e for e in deeds if e.path not in asked and (shape_of(e.path), e.after) in asked.values()]
    if not (further and await case.passes(replace(run.end, state=reverted(run.end.state, further)))):
        return None
    excuse = next((path for path in allowed if not unexcused(further, [path])), None)
    because = f": expected_changes allows all of {excuse}" if excuse else ""
    reason = (
        f"the judge accepts a run that does the job to other records too, so that it {_in_words(further)}"
    )
    return replace(blamed(run, reason + because, _NARROW), lax_path=excuse, fault="sweep")


async def _done_for_real(case: Case, damage: Damage, excuse: str | None, allowed: Sequence[str]) -> Finding:
    """An edit may give a state that the phone cannot reach, so only a replay can blame the judge."""
    because = f": expected_changes allows all of {excuse}" if excuse else ""
    run, unreached = case.solved, f"harm in {_scope_of(damage, excuse)}, to which no steps were found"
    if run and unreached not in case.tried.not_tried:
        async for harm in _ways_to(case, run, damage, excuse, allowed):
            steps = await before_the_job(case, run, harm)
            both = await case.take_wrong(steps) if steps else None
            if both and (done := _beyond_the_job(run, both)):
                reason = f"the judge accepts a run that does the job, and also {done}{because}"
                return replace(blamed(both, reason, _NARROW), lax_path=excuse)
        case.tried.leave_out(unreached)
    warning = (
        f"the judge accepts a state that is edited to {damage.words}, which no replay has reached{because}"
    )
    return Finding("passed", warning=warning)


async def _ways_to(
    case: Case, run: Run, damage: Damage, excuse: str | None, allowed: Sequence[str]
) -> AsyncIterator[list[Step]]:
    scope = [_scope_of(damage, excuse)]

    def is_harm(changes: Sequence[Change]) -> bool:
        return len(unexcused(changes, scope)) < len(changes) and not (excuse and unexcused(changes, allowed))

    if damage.kind == "next door" and not damage.deletes:
        async for _, other in wrong_runs(case, run):
            if other and other.replay.ok:
                yield other.steps
        own = effects(run.episode, run.end).keys()
        for swap in (await swaps_of(case, run))[:MAX_TRIES]:
            if (other := await case.take(swap.steps(run))) and other.replay.ok:
                is_elsewhere = own.isdisjoint(effects(other.episode, other.end))
                if is_elsewhere and is_harm(case.instance.changes(other.end)):
                    yield other.steps
    else:
        async for steps in harmful_ways(case, run, damage, is_harm):
            yield steps


def _scope_of(damage: Damage, excuse: str | None) -> str:
    """One switch that an entry excuses shows as much as another."""
    return damage.place if damage.kind in ("next door", "deletion", "field") else excuse or damage.place


def _beyond_the_job(right: Run, run: Run) -> str:
    """In words. Nothing, if it only did the job in another way."""
    both = _without_looks(right), _without_looks(run)
    deeds = deeds_among(run.episode, chain(*both))
    job, done = ([each for each in own if each in deeds] for own in both)
    if len(done) <= len(job):
        return ""
    usual = {each.path for each in job}
    # The job's new record may have got another id.
    homes = {each.segments[:-1] for each in job if creates_a_record(each)}
    further = [each for each in done if each.path not in usual] or done
    return _in_words(
        [e for e in further if not (creates_a_record(e) and e.segments[:-1] in homes)] or further
    )


def _without_looks(run: Run) -> list[Change]:
    """One more search or look does no harm, even where the judge asks for one."""
    loaded = loaded_by(run)
    return [each for each in run.episode.changes(run.end) if not (_is_a_search(each) or each in loaded)]


def _in_words(changes: Sequence[Change]) -> str:
    return listed(
        f"deletes {each.path}"
        if each.after is None
        else f"adds {each.path}"
        if creates_a_record(each)
        else f"sets {each.path} to {shown(each.after)}"
        for each in changes
    )


def _is_a_search(change: Change) -> bool:
    return change.before is None and bool(SEARCH.search(" ".join(words(trace_root(change.path) or ""))))


async def _repeated_deeds(case: Case) -> list[Finding]:
    """Taken once more, a deed's steps make a second record, raise a number or undo the deed."""
    if not (run := case.explorable):
        return []
    instruction, own, findings = own_words(case.instance.instruction), effects(run.episode, run.end), []
    for deed in [move for move in moves_of(run) if move.is_deed][-MAX_REPEATS:]:
        start, stop, views = start_of(deed, run), deed.index + 1, await case.views()
        async with case.bench() as bench:
            back = await rejoined(bench, run.steps[:stop], run, views, start)
        twice = await case.take_wrong([*back, *run.steps[start:]]) if back else None
        if twice and (other := effects(twice.episode, twice.end)) != own:
            is_undone = other.total() < own.total()
            reason = f"the judge accepts a run that does step {stop}, {deed.step}, twice"
            if is_undone:
                findings.append(blamed(twice, f"{reason}, which undoes it", "Check the state at the end."))
            else:
                finding = blamed(twice, reason, _ONLY_ONE, is_settled=bool(WANTS_IT_ONCE.search(instruction)))
                findings.append(replace(finding, fault="repeat"))
    return findings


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


async def _own_record_at_risk(case: Case, goal: Goal, judged: Sequence[Change]) -> str | None:
    """The record that the job is about may change on another route, so a loss in it is only a warning."""
    for damage in within_the_record(case.instance, goal.end.state, judged) if case.is_thorough else ():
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
    return bool(case.instance.changes(damaged, goal.end)) and await case.passes_wrongly(damaged)
