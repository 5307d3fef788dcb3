"""`other-route`: another right way must pass too. That is each declared path, a detour, or another order."""

from __future__ import annotations

from dataclasses import replace

from taskkit.appmodel.traces import is_trace, trace_root
from taskkit.phone.steps import InvalidStep
from taskkit.proof.case import Case
from taskkit.proof.cues import NAMES_A_PAGE, SETS_AN_ORDER
from taskkit.proof.detours import detours
from taskkit.proof.effects import effects
from taskkit.proof.findings import Exhibit, Finding, skipped
from taskkit.proof.phrases import checks_in_words, warnings_in_words
from taskkit.proof.probes.solution import assess, badly_written
from taskkit.proof.runs import Run, steps_of
from taskkit.proof.step_order import first_deed_last

MAX_DETOURS = 3


async def probe_other_route(case: Case) -> Finding:
    findings = await _declared_paths(case)
    run = case.solved
    if run and run.passed and case.is_thorough:
        findings += await _detours(case, run) + await _reordered(case, run)
    if failed := next((finding for finding in findings if finding.status == "failed"), None):
        return failed
    if any(finding.status == "passed" for finding in findings):
        return Finding("passed", warning=next(filter(None, (finding.warning for finding in findings)), None))
    return skipped("no other route was tried on this seed" if run else case.why_unsolved)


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
        findings.append(replace(finding, reason=finding.reason and f"path {number}: {finding.reason}"))
    return findings


async def _detours(case: Case, right: Run) -> list[Finding]:
    findings = []
    for detour in detours(right)[:MAX_DETOURS]:
        run = await case.take(detour.steps(right))
        arrival = detour.start + len(detour.way)
        if run and run.judgement and run.moments[arrival].route == right.moments[detour.stop].route:
            finding = _compared(right, run, f"the way through {', '.join(step.id for step in detour.way)}")
            is_excused = finding.status == "failed" and not detour.is_natural
            findings.append(Finding("passed", warning=finding.reason) if is_excused else finding)
    return findings


async def _reordered(case: Case, right: Run) -> list[Finding]:
    if SETS_AN_ORDER.search(case.instance.instruction) or not (steps := await first_deed_last(right)):
        return []
    run = await case.take(steps)
    return [_compared(right, run, "the same goals in another order")] if run and run.judgement else []


def _compared(right: Run, run: Run, route: str) -> Finding:
    """A route counts as valid if it achieves what the solution does, and beyond that only leaves traces."""
    assert run.judgement is not None
    if run.passed:
        return Finding("passed")
    if run.judgement.success and all(is_trace(str(change["field"])) for change in run.judgement.warnings):
        traces = warnings_in_words(run.judgement.warnings)
        reason = f"{route} changes what expected_changes does not allow: {traces}"
    elif not run.judgement.success and _achieves_the_same(right, run):
        reason = f"the judge refuses {route}: {checks_in_words(run.judgement.failed_checks)}"
    else:
        return skipped(f"{route} does something else")
    return Finding("failed", reason, exhibit=Exhibit.of(run))


def _achieves_the_same(right: Run, run: Run) -> bool:
    """The solution's traces count too, since the task may ask for a search."""
    assert run.judgement is not None
    own, other = (effects(each.episode, each.end) for each in (right, run))
    traces, other_traces = (
        {trace_root(change.path) for change in each.episode.changes(each.end)} for each in (right, run)
    )
    misses_the_page = any("route" in str(check.get("field")) for check in run.judgement.failed_checks)
    wants_the_page = misses_the_page and NAMES_A_PAGE.search(right.episode.instruction)
    return bool(own) and own == other and traces <= other_traces and not wants_the_page
