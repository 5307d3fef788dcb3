"""`other-route`: another right way must pass too."""

from __future__ import annotations

from dataclasses import replace

from taskkit.appmodel.options import SELECT
from taskkit.appmodel.traces import trace_root
from taskkit.phone.steps import InvalidStep, Step
from taskkit.proof.case import Case
from taskkit.proof.cues import FORBIDS_EXTRAS, NAMES_AN_END, SETS_AN_ORDER, names_a_page, own_words
from taskkit.proof.effects import effects
from taskkit.proof.findings import PASSED, Finding, blamed, gravest, skipped
from taskkit.proof.phrases import checks_in_words, shown, warnings_in_words
from taskkit.proof.probes.solution import assess, badly_written
from taskkit.proof.runs import Run, steps_of
from taskkit.proof.step_roles import Move, moves_of
from taskkit.proof.variations.choices import swaps_of
from taskkit.proof.variations.detours import detours
from taskkit.proof.variations.harm import deleting_steps
from taskkit.proof.variations.looks import punished_looks
from taskkit.proof.variations.open_fields import fillings
from taskkit.proof.variations.order import other_orders

MAX_DETOURS = 3


async def probe_other_route(case: Case) -> Finding:
    findings = await _declared_paths(case)
    run = case.solved
    if run and run.passed and case.is_thorough:
        findings += await _detours(case, run)
    if run := case.explorable:
        for vary in (
            _reordered,
            _with_a_look,
            _with_a_field_filled,
            _with_a_mistake_mended,
            _left_at_the_end,
            _by_deleting,
        ):
            findings += await vary(case, run)
    return gravest(findings) or skipped(
        "no other route was tried on this seed" if case.solved else case.why_unsolved
    )


async def _declared_paths(case: Case) -> list[Finding]:
    if case.solution is None or case.run is None:
        return []
    findings = []
    first = 0 if case.solution.generator else 1
    for number, path in enumerate(case.solution.paths[first:], start=first + 1):
        try:
            run = await case.take(steps_of(path, case.instance.task.params))
        except InvalidStep as error:
            finding = badly_written(case, error)
        else:
            finding = assess(run) if run else Finding("failed", "it could not be judged")
            case.other_solutions += [run] if run and run.passed else []
            case.tried.right_accepted += bool(run and run.passed)
        findings.append(replace(finding, reason=finding.reason and f"path {number}: {finding.reason}"))
    return findings


async def _detours(case: Case, right: Run) -> list[Finding]:
    findings = []
    for detour in detours(right)[:MAX_DETOURS]:
        run = await case.take(detour.steps(right))
        arrival = detour.start + len(detour.way)
        if run and run.judgement and run.moments[arrival].route == right.moments[detour.stop].route:
            route = f"the way through {', '.join(step.id for step in detour.way)}"
            findings.append(_compared(case, run, route, is_settled=detour.is_natural))
    return findings


async def _reordered(case: Case, right: Run) -> list[Finding]:
    if SETS_AN_ORDER.search(own_words(case.instance.instruction)):
        return []
    runs = [await case.take(steps) for steps in await other_orders(case, right)]
    return [_compared(case, run, "the same goals in another order") for run in runs]


async def _with_a_look(case: Case, right: Run) -> list[Finding]:
    return [
        _compared(case, await case.take(look.steps), f"{look.words} on the way", is_settled=look.is_invited)
        for look in await punished_looks(case, right)
    ]


async def _with_a_field_filled(case: Case, right: Run) -> list[Finding]:
    findings = []
    for each in (
        [] if FORBIDS_EXTRAS.search(own_words(case.instance.instruction)) else await fillings(case, right)
    ):
        run = await case.take(each.steps)
        if not (run and run.judgement and each.is_all_that_differs(right, run)):
            case.tried.leave_out(f"filling the field {shown(each.label)}")
        elif run.passed:
            case.tried.right_accepted += 1
            findings.append(PASSED)
        else:
            unmet = checks_in_words(run.judgement.failed_checks) or warnings_in_words(run.judgement.warnings)
            reason = (
                f"the judge refuses a run that also types {shown(each.text)} into {shown(each.label)}, "
                f"which the instruction leaves open: {unmet}"
            )
            remedy = "Leave that field out of the check, or say that it must stay empty."
            findings.append(blamed(run, reason, remedy, is_settled=each.is_a_remark))
    return findings


async def _with_a_mistake_mended(case: Case, right: Run) -> list[Finding]:
    moves = moves_of(right)
    mistakes = [
        (move.index, [move.step] * 2) for move in moves if move.is_deed and move.stays and _flips(move)
    ]
    mistakes += [
        (swap.index, [swap.step])
        for swap in await swaps_of(case, right)
        if moves[swap.index].stays and (swap.step.id == "system.pick" or SELECT in swap.step.id)
    ]
    runs = [await case.take([*right.steps[:at], *steps, *right.steps[at:]]) for at, steps in mistakes[:1]]
    return [_compared(case, run, "a mistake that is mended at once") for run in runs]


async def _left_at_the_end(case: Case, right: Run) -> list[Finding]:
    if await case.passes(replace(right.end, route={})):
        return []
    run = await case.take([*right.steps, Step("system.home")])
    return [_compared(case, run, "the job followed by Home")]


async def _by_deleting(case: Case, right: Run) -> list[Finding]:
    """Where only an end is named, a record that is gone does as little as one that is switched off."""
    deeds = [change for move in moves_of(right) for change in move.deeds]
    is_switched_off = len(deeds) == 1 and deeds[0].before is True and "[" in deeds[0].path
    if not (is_switched_off and NAMES_AN_END.search(own_words(case.instance.instruction))):
        return []
    steps = await deleting_steps(case, right, deeds[0].segments[:-1])
    run = await case.take(steps) if steps else None
    if not (run and run.judgement) or run.passed:
        case.tried.right_accepted += bool(run and run.passed)
        return []
    reason = "the judge refuses a run that deletes the record, which may reach the instruction's end too"
    return [blamed(run, f"{reason}. Name the deed, or accept both", "", is_settled=False)]


def _flips(move: Move) -> bool:
    return all(isinstance(change.after, bool) for change in move.deeds)


def _compared(case: Case, run: Run | None, route: str, *, is_settled: bool = True) -> Finding:
    """A route counts as valid if it achieves what the solution does, and beyond that only leaves traces."""
    right = case.solved
    if not (right and run and run.judgement):
        return skipped(f"{route} could not be taken")
    if run.passed:
        case.tried.right_accepted += 1
        return PASSED
    warnings = run.judgement.warnings
    if run.judgement.success and all(case.instance.is_trace(str(change["field"])) for change in warnings):
        reason = f"{route} changes what expected_changes does not allow: {warnings_in_words(warnings)}"
        return blamed(run, reason, "Add those paths to expected_changes.", is_settled=is_settled)
    if not run.judgement.success and _achieves_the_same(right, run):
        reason = f"the judge refuses {route}: {checks_in_words(run.judgement.failed_checks)}"
        return blamed(run, reason, "Judge only what the instruction asks for.", is_settled=is_settled)
    return skipped(f"{route} does something else")


def _achieves_the_same(right: Run, run: Run) -> bool:
    """The solution's traces count too, since the task may ask for a search."""
    assert run.judgement is not None
    own, other = (effects(each.episode, each.end) for each in (right, run))
    traces, other_traces = (
        {trace_root(change.path) for change in each.episode.changes(each.end)} for each in (right, run)
    )
    instance = right.episode
    apps = [instance.session.apps[app].name for app in instance.task.apps if app in instance.session.apps]
    wants_the_page = run.end.route != right.end.route and names_a_page(instance.instruction, apps)
    return bool(own) and own == other and traces <= other_traces and not wants_the_page
