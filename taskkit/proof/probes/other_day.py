"""`other-day`: a task must hold at a month's end, on a Sunday and near midnight too."""

from __future__ import annotations

import re
from datetime import datetime, timedelta

from taskkit.phone.steps import InvalidStep
from taskkit.proof.case import Case
from taskkit.proof.episode import open_episode
from taskkit.proof.findings import PASSED, Exhibit, Finding, skipped
from taskkit.proof.instance import BrokenTask
from taskkit.proof.probes.solution import assess
from taskkit.proof.rehearsal import NeedsPage, rehearse
from taskkit.proof.runs import follow
from taskkit.proof.solution import Unsolved
from taskkit.proof.true_answer import true_answer

_OUT_OF_THE_CALENDAR = re.compile(r"out of range for month|(?:day \d+|month|hour|minute) must be in")
_REMEDY = "Add days and hours with timedelta, and let set-up make what the task needs on any day."


async def probe_other_day(case: Case) -> Finding:
    if not (case.is_novel and case.solved):
        return skipped("it was tried on another seed" if case.solved else case.why_unsolved)
    moments = _hard_moments(case.instance.now)
    try:
        usual, *others = [await _sketch(case, moment) for moment in (None, *moments)]
    except NeedsPage:
        case.tried.leave_out("other days, since set-up needs the page")
        return skipped("its set-up needs the page")
    if all(each == usual for each in others):
        return skipped("the task does not depend on the phone's clock")
    # On a snapshot only the clock moves, so the worst moment is tried on a phone that started then.
    moment = max(moments, key=lambda each: others[moments.index(each)][0])
    async with case.instance.session.phone_at(moment):
        return await _on_the_phone(case, f"with the phone at {moment:%H:%M on %A, %Y-%m-%d}")


def _hard_moments(now: datetime) -> list[datetime]:
    midnight = now.replace(hour=0, minute=0, second=0, microsecond=0)
    next_month = (midnight.replace(day=1) + timedelta(days=31)).replace(day=1)
    sunday = midnight + timedelta(days=6 - now.weekday(), hours=15)
    year_end = midnight.replace(month=12, day=31, hour=12)
    return [next_month - timedelta(minutes=10), next_month + timedelta(minutes=5), sunday, year_end]


async def _sketch(case: Case, now: datetime | None) -> tuple[int, str]:
    """How bad the task looks at that moment, and what it asks for."""
    try:
        instance = await rehearse(case.instance.session, case.instance.ref, case.instance.seed, now=now)
        idle = await instance.judge()
        answer = (await true_answer(instance, instance.baseline)).entries
    except BrokenTask as error:
        return 3 if _OUT_OF_THE_CALENDAR.search(error.message) else 1, error.message
    return 2 * idle.success, repr(
        (instance.instruction, answer, [each.get("expected") for each in idle.checks])
    )


async def _on_the_phone(case: Case, when: str) -> Finding:
    own, usual = case.instance, case.solved
    assert case.solution is not None and usual is not None

    def failure(reason: str, exhibit: Exhibit) -> Finding:
        return Finding("failed", f"{when}, {reason}\n{_REMEDY}", exhibit=exhibit)

    try:
        async with open_episode(own.session, own.ref, own.seed) as episode:
            if (await episode.judge()).success and not (await own.judge(own.baseline)).success:
                return failure("an agent that does nothing passes", Exhibit(own.baseline))
            run = await follow(episode, case.solution)
    except BrokenTask as error:
        if _OUT_OF_THE_CALENDAR.search(error.message):
            return failure(error.message, Exhibit(own.baseline))
        return Finding("passed", warning=f"{when}, {error.message}")
    except (InvalidStep, Unsolved):
        run = None
    if run and run.passed:
        case.tried.right_accepted += 1
        return PASSED
    # Steps that are the same on every day, or that cannot be taken, say nothing about the judge.
    if run and run.judgement and run.steps != usual.steps and not case.is_derived:
        return Finding("passed", warning=f"{when}, {assess(run).reason}")
    case.tried.leave_out(f"a right run {when}, since the solution's steps do not serve then")
    return PASSED
