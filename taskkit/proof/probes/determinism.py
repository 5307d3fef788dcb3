"""`determinism`: a seed must give the same task again: later, in another process, and under another clock."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from taskkit.phone.bridge import TIME_ZONE
from taskkit.proof.case import Case
from taskkit.proof.findings import PASSED, Exhibit, Finding, skipped
from taskkit.proof.observations import Ending, Observation, describe, difference, observe, observe_ending
from taskkit.proof.other_host import OTHER_ZONE, observe_elsewhere
from taskkit.proof.plan import ProofPlan
from taskkit.proof.probes.solution import assess
from taskkit.proof.rehearsal import NeedsPage
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.conventions import conventions_of
from taskkit.workspace.session import Session

# A choice between two values that ignores the seed agrees on all of them once in 256 times.
DRAWS = 8
_DRAWS_AT_THE_PHONES_DATE = 2
_REMEDY = "Take the time from the phone's state, and sort a set before drawing from it."
_AGAIN = "set up again after other episodes"


@dataclass(frozen=True)
class FirstLook:
    """Taken before anything else is done with the task, since that may leave something behind."""

    seeds: Sequence[int]
    observations: list[Observation]


async def look_first(session: Session, task: TaskRef, plan: ProofPlan) -> FirstLook:
    pool = list(dict.fromkeys([*plan.seeds, *range(DRAWS)])) if plan.widen else plan.seeds
    seeds = [pool[index % len(pool)] for index in range(DRAWS)]
    try:
        return FirstLook(seeds, [await observe(session, task, seed) for seed in seeds])
    except NeedsPage:
        return FirstLook([], [])


async def probe_determinism(
    first: FirstLook, case: Case, again: Case | None, late: Case | None
) -> tuple[int, Finding]:
    """Gives the seed that the finding is about too.

    `again` is `case` replayed after the other seeds, and `late` the same with a hesitation after set-up.
    """
    session, task = case.instance.session, case.instance.ref
    for seed, before in zip(first.seeds, first.observations, strict=True):
        if differs := difference(before, await observe(session, task, seed)):
            return seed, _failure(case, f"{_AGAIN}, {differs}")
    if again and (differs := await _replay_difference(case, again)):
        return case.instance.seed, _failure(again, f"{_AGAIN}, {differs}")
    if late and (finding := _refused_when_late(case, late)):
        return case.instance.seed, finding
    if not first.seeds:
        warning = "its set-up needs the page, so no other clock or process was tried"
        return case.instance.seed, Finding("passed", warning=warning) if again else skipped(warning)
    return await _on_another_host(first, case)


def ends_otherwise(case: Case, again: Case) -> bool:
    return case.run is not None and again.run is not None and case.run.passed != again.run.passed


def _refused_when_late(case: Case, late: Case) -> Finding | None:
    """The driver fixes time and chance, which hides a judge that names an id made of either."""
    if not (late.run and late.run.judgement and ends_otherwise(case, late)):
        return None
    if late.is_derived and not late.run.judgement.success:  # it may type what the search happened to see
        return None
    finding = assess(late.run)
    reason = f"a second later and with other random numbers in the app, {finding.reason}"
    return replace(finding, reason=reason) if finding.status == "failed" else None


async def _on_another_host(first: FirstLook, case: Case) -> tuple[int, Finding]:
    instance, goal = case.instance, await case.goal()
    session, task = instance.session, instance.ref
    ending = (
        Ending(instance.seed, instance.baseline, goal.end, goal.answer) if goal.judgement.passed else None
    )
    here = first.observations + ([await observe_ending(session, task, ending)] if ending else [])

    def first_difference(zone: str, now: datetime | None = None) -> tuple[int, str] | None:
        seeds = first.seeds[: _DRAWS_AT_THE_PHONES_DATE if now else None]
        there = observe_elsewhere(session, task, seeds, ending, zone=zone, now=now)
        usual = here[: len(seeds)] + here[len(first.seeds) :]
        compared = zip([*seeds, instance.seed], map(difference, usual, there), strict=False)
        return next(((seed, differs) for seed, differs in compared if differs), None)

    # A task that reads the host's clock may be wrong in the same way on every far date.
    if found := first_difference(TIME_ZONE, instance.now):
        reason = f"in a process with another clock, at the phone's date, and another hash seed, {found[1]}"
        return found[0], _failure(case, f"{reason}\n{_REMEDY}")
    if (found := first_difference(OTHER_ZONE)) is None:
        return instance.seed, PASSED
    if in_same_zone := first_difference(TIME_ZONE):
        return in_same_zone[0], _failure(
            case, f"in a process with another clock and hash seed, {in_same_zone[1]}\n{_REMEDY}"
        )
    reason = f"in the time zone {OTHER_ZONE}, {found[1]}"
    if conventions_of(session.layout).phone_follows_host_zone:
        return instance.seed, Finding("passed", warning=reason)
    return found[0], _failure(case, reason)


async def _replay_difference(case: Case, again: Case) -> str | None:
    one, other = case.instance, again.instance
    if differs := difference(await describe(one), await describe(other)):
        return differs
    if again.run and ends_otherwise(case, again):
        return f"the solution {'passes' if again.run.passed else 'fails'}, unlike the first time"
    return None


def _failure(case: Case, reason: str) -> Finding:
    return Finding("failed", reason, exhibit=Exhibit(case.instance.baseline))
