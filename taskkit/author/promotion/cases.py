"""A task's offline cases, as data: endings that are judged alike on an instance that was never set up."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args

from taskkit.author.promotion.differences import Edit, applied, edits_for
from taskkit.author.promotion.endings import (
    Ending,
    Kind,
    borrowed_endings,
    further_endings,
    plain_endings,
    solved_case,
)
from taskkit.author.promotion.offline import Draw, Offline, OfflineCase, Outcome, outcome_of
from taskkit.author.promotion.small_start import trimmed
from taskkit.base.errors import TaskkitError
from taskkit.proof.answers import as_reply
from taskkit.proof.case import Case
from taskkit.proof.instance import BrokenTask, Instance
from taskkit.proof.plan import ProofPlan
from taskkit.proof.seeds import choose_seeds
from taskkit.proof.true_answer import judge_with
from taskkit.state.allow import unexcused
from taskkit.state.diff import diff
from taskkit.workspace.adapters import Snapshot, as_plain
from taskkit.workspace.catalog import TaskRef
from taskkit.workspace.session import Session

MAX_OF_A_KIND = 5
_CHINESE = re.compile(r"[\u4e00-\u9fff]")


@dataclass(frozen=True)
class Cases:
    start: dict[str, Any]
    cases: Sequence[OfflineCase]
    """The first is the solution's."""
    drawn: dict[str, Any]
    """What each parameter's sampler draws from `start` with a generator seeded by 0."""
    states_answer: bool


async def gather_cases(session: Session, task: TaskRef, seeds: Sequence[int]) -> Cases:
    """`seeds` are those that the task was proven on. The first gives most cases."""
    draws = (await choose_seeds(session, task, ProofPlan((seeds[0],), widen=False))).draws
    first = await solved_case(session, task, seeds[0], draws)
    start = _start_of(first.instance)
    offline = Offline(session, task)
    endings, of_second = [*plain_endings(first), *await further_endings(first)], []
    if other := _most_unlike(first.instance, [each for each in draws.distinct if each.seed in seeds]):
        second = await solved_case(session, task, other.seed, draws)
        endings += borrowed_endings(first, second)
        of_second = await _kept(second, plain_endings(second), start, offline)
    cases = await _kept(first, endings, start, offline) + of_second
    if not cases or (cases[0].kind, cases[0].draw.seed) != ("solved", seeds[0]):
        raise TaskkitError(
            "the judge needs something that set-up leaves on the task, so no offline test can pass",
            file=session.layout.relative(task.file),
            remedy="Keep that in a parameter (self.p.name = ...), or read it from input.apps_init.",
        )
    start = await trimmed(start, cases, offline, first.instance.task.apps)
    states_answer = any(base.__name__ == "AnswerTask" for base in type(first.instance.task).__mro__)
    return Cases(start, cases, offline.drawn(start), states_answer)


def _start_of(instance: Instance) -> dict[str, Any]:
    """With the blank AnswerSheet, which a runner hands out after it took the baseline."""
    state = instance.baseline.state
    if not instance.fields:
        return state
    sheet = {"fields": as_plain(instance.fields), "answers": {}, "submitted": False}
    return {**state, "apps": {**state["apps"], "answer_sheet": sheet}}


def _most_unlike(instance: Instance, others: Sequence[Instance]) -> Instance | None:
    """A flag counts most, since it is what picks the branch of a conditional task."""

    def distance(other: Instance) -> tuple[int, int]:
        differing = [value for name, value in other.params.items() if instance.params.get(name) != value]
        return sum(isinstance(value, bool) for value in differing), len(differing)

    return max((other for other in others if other.params != instance.params), key=distance, default=None)


async def _kept(case: Case, endings: Sequence[Ending], start: Any, offline: Offline) -> list[OfflineCase]:
    """The right endings that pass and the wrong ones that do not, each once."""
    instance = case.instance
    ignored = {*instance.session.adapter.package.BaseTask.always_ignore} - {"apps.answer_sheet"}
    set_up = edits_for(unexcused(diff(start, _start_of(instance)), sorted(ignored)))
    draw = Draw(instance.seed, instance.params, instance.baseline.route, set_up)
    kept: list[OfflineCase] = []
    for ending in endings:
        try:
            outcome = outcome_of(await judge_with(instance, ending.end, ending.answer))
        except BrokenTask:  # the state was our own making
            continue
        if outcome is None or (outcome == "passes") != (ending.kind == "solved"):
            continue
        if sum(each.kind == ending.kind for each in kept) == MAX_OF_A_KIND:
            continue
        for edits in _ways_to(ending.end, instance, kept[:1]):
            found = _case_of(ending, draw, edits, outcome, instance)
            if outcome_of(await offline.judge(start, found)) == outcome:
                found = _in_words(found, start, offline, instance)
                if not any(_are_alike(found, each) for each in kept):
                    kept.append(found)
                break
    return sorted(kept, key=lambda each: get_args(Kind).index(each.kind))


def _ways_to(end: Snapshot, instance: Instance, solved: Sequence[OfflineCase]) -> Iterator[list[Edit]]:
    """From the start, or from the solution's end if that is shorter. Last, with what every task ignores."""
    start = instance.baseline
    ways = [edits_for(instance.changes(end))]
    for case in solved:
        further = edits_for(instance.changes(end, replace(start, state=applied(start.state, case.edits))))
        if len(repr(further)) < len(repr(ways[0])):
            ways.insert(0, [*case.edits, *further])
    yield from ways
    yield edits_for(diff(start.state, end.state))


def _case_of(
    ending: Ending, draw: Draw, edits: list[Edit], outcome: Outcome, instance: Instance
) -> OfflineCase:
    answer = ending.answer
    has_sheet = bool(instance.fields and answer.entries)
    return OfflineCase(
        ending.kind,
        ending.story,
        draw,
        edits,
        ending.end.route,
        outcome,
        sheet=answer.entries if has_sheet else None,
        submitted=answer.submitted,
        reply=as_reply(answer.entries) if answer.entries and answer.submitted else None,
    )


def _in_words(case: OfflineCase, start: Any, offline: Offline, instance: Instance) -> OfflineCase:
    """An agent replies in a sentence, and a bare value would put no matcher to the test."""
    if not (instance.asks or case.reply):
        return case
    frame = "答案是{}。" if _CHINESE.search(instance.task.templates[0]) else "The answer is {}."
    for reply in (case.reply and frame.format(case.reply), case.reply):
        worded = replace(case, reply=reply, holds_in_words=bool(instance.fields))
        if outcome_of(offline.judge_in_words(start, worded)) == case.outcome:
            return worded
    return case


def _are_alike(one: OfflineCase, other: OfflineCase) -> bool:
    return all(getattr(one, name) == getattr(other, name) for name in ("edits", "route", "sheet", "reply"))
