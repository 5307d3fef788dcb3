"""`solution`: the solution must pass, change nothing that the task forbids, and its answer may be respelt."""

from __future__ import annotations

from dataclasses import replace

from taskkit.base.errors import nearest
from taskkit.phone.records import StepFailure
from taskkit.phone.steps import InvalidStep
from taskkit.proof.case import Case
from taskkit.proof.findings import PASSED, Exhibit, Finding, skipped
from taskkit.proof.instance import Instance
from taskkit.proof.phrases import checks_in_words, listed, shown, warnings_in_words
from taskkit.proof.probes.fair_texts import refused_text
from taskkit.proof.runs import Run
from taskkit.proof.step_roles import declared_ids, walking_ids
from taskkit.proof.true_answer import NO_ANSWER, is_answer_check


async def probe_solution(case: Case) -> Finding:
    if isinstance(case.problem, InvalidStep):
        finding = badly_written(case, case.problem)
    elif case.run:
        finding = assess(case.run)
    elif case.solution and case.browser:
        finding = skipped("no solution was found for this seed")
    else:
        finding = skipped(
            case.why_unsolved if case.solution else "the task has no optimal_paths and no solution()"
        )
    if finding.status == "failed" and case.is_derived:
        reason = f"the derived solution does not serve this seed: {finding.reason}"
        finding = Finding("skipped", reason, fault=finding.fault)
    case.tried.right_accepted += finding.status == "passed"
    return finding if finding.status == "failed" else await refused_text(case) or finding


def badly_written(case: Case, problem: InvalidStep) -> Finding:
    return Finding("failed", str(problem), exhibit=Exhibit(case.instance.baseline), is_in_the_source=True)


def assess(run: Run) -> Finding:
    """Of a run that is meant to pass."""
    finding = _assess(run)
    return replace(finding, exhibit=Exhibit.of(run)) if finding.status == "failed" else finding


def _assess(run: Run) -> Finding:
    if failure := run.replay.failure:
        return _failed_step(run.episode, failure)
    if run.sheet and (failure := run.sheet.failure):
        reason = f"the answer {shown(run.entries)} cannot be entered: {failure.message}"
        return Finding("skipped" if run.answer.is_guessed else "failed", reason)
    assert run.judgement is not None
    if run.judgement.passed:
        return PASSED
    if run.judgement.success:
        changes = warnings_in_words(run.judgement.warnings)
        reason = f"the solution changes what expected_changes does not allow: {changes}"
        return Finding("failed", reason, fault="unclean", is_in_the_source=True)
    unmet = run.judgement.failed_checks
    if run.answer.is_lacking or run.answer.is_guessed:
        return skipped(NO_ANSWER)
    if run.entries and all(map(is_answer_check, unmet)):
        return Finding(
            "failed", f"the judge refuses its own answer {shown(run.entries)}: {checks_in_words(unmet)}"
        )
    if {step.id for step in run.steps} <= walking_ids(run.episode):
        return skipped(f"the solution only walks, and stops short of the goal: {checks_in_words(unmet)}")
    changed = listed(change.path for change in run.episode.changes(run.end)) or "nothing"
    page = " ".join(map(str, run.end.route.values())) or "the home screen"
    return Finding(
        "failed",
        f"the judge refuses the solution: {checks_in_words(unmet)}\n"
        f"It ends on {page}, and changed {changed}.",
    )


def _failed_step(instance: Instance, failure: StepFailure) -> Finding:
    known = declared_ids(instance, actions=False) | declared_ids(instance, actions=True)
    if known and failure.step.id not in known and not failure.step.id.startswith("system."):
        names = ", ".join(nearest(failure.step.id, known, 3))
        reason = f"{failure.message}\nNo declaration has the id {failure.step.id!r}. Nearest: {names}"
        return Finding("failed", reason, is_in_the_source=True)
    return Finding("failed", failure.message)
