"""`hedged-answer`: several answers at once, one of them right, must fail."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from taskkit.phone.steps import Step
from taskkit.proof.answers import guesses_around, hedges, unrelated
from taskkit.proof.case import Case
from taskkit.proof.cues import HAS_A_CONDITION
from taskkit.proof.findings import PASSED, Exhibit, Finding, blamed, skipped
from taskkit.proof.handover import Fact, checks_on, rivals_of, typed_facts
from taskkit.proof.instance import BrokenTask, Instance
from taskkit.proof.phrases import shown
from taskkit.proof.probes.wrong_answer import answer_checks
from taskkit.proof.runs import Run
from taskkit.proof.solver.clues import parts_of
from taskkit.proof.step_roles import moves_of
from taskkit.proof.true_answer import is_answer_check, with_entry

_OTHER_INSTANCES = 12
_ONE_CASE = "Refuse the words of the case that does not hold."
_NO_RIVAL = (
    "Refuse a text that also holds a rival value, as `mentions` does. A sentence around the value must pass."
)


async def probe_hedged_answer(case: Case) -> Finding:
    why_not = await case.why_no_answer()
    handed_over = [fact for fact in typed_facts(case) if fact.kind == "looked up"]
    if finding := await _both_cases(case):
        return finding
    if why_not and not handed_over:
        return skipped(why_not if case.instance.asks else "the task asks nothing, and hands nothing over")
    finding = None if why_not else await _on_the_sheet(case)
    for fact in handed_over:
        finding = finding or await _typed(case, fact)
    return finding or PASSED


async def _on_the_sheet(case: Case) -> Finding | None:
    right = (await case.goal()).answer.entries
    for position, (entry, field) in enumerate(
        zip(right, case.instance.fields or [{}] * len(right), strict=True)
    ):
        if field.get("type") == "choice" or not entry:
            continue
        first = entry if isinstance(entry, str) else entry[0]
        for hedge in hedges(first, rivals_of(case.instance, first)):
            answer = with_entry(right, position, hedge if isinstance(entry, str) else [hedge, *entry[1:]])
            if await case.accepts(answer):
                reason = f"the judge accepts the hedge {shown(hedge)}, where {shown(first)} is right"
                exhibit, checks = await case.with_answer(answer), await answer_checks(case)
                return Finding(
                    "failed", f"{reason}\n{_NO_RIVAL}", exhibit=exhibit, lax_checks=checks, lax_text=hedge
                )
    return None


async def _both_cases(case: Case) -> Finding | None:
    """Where the instruction dictates one text or another, saying both spares an agent the look."""
    instance, typed = case.instance, [fact for fact in typed_facts(case) if fact.is_in_prose][:1]
    if not (case.solved and typed and case.is_thorough and HAS_A_CONDITION.search(instance.instruction)):
        return None
    fact = replace(typed[0], text=typed[0].typed)
    own = "\n".join(str(step.params.get("value", "")) for step in case.solved.steps)
    for other in case.draws.distinct[:_OTHER_INSTANCES]:
        words = [each for each in await _dictated_for(other, instance) if each not in own]
        both = f"{fact.typed}, {' '.join(words)}"
        with suppress(BrokenTask):
            if not words or await checks_on(case, fact, both) is not None:
                continue
            if run := await case.take_wrong(fact.steps_with(case.solved, both)):
                reason = f"the judge accepts {shown(both)}, which says what both cases ask for"
                return replace(blamed(run, reason, _ONE_CASE), fault="both-cases")
    return None


async def words_of_cases(instance: Instance, others: Sequence[Instance]) -> list[str]:
    """Those of the instruction that the judge wants of some instances, and not of all."""
    wanted = [await _dictated_for(each, instance) for each in (instance, *others[:_OTHER_INSTANCES])]
    return [word for word in dict.fromkeys(chain(*wanted)) if not all(word in each for each in wanted)]


async def _dictated_for(other: Instance, instance: Instance) -> list[str]:
    """The words that the judge wants of `other`, and that the instruction of `instance` says too."""
    try:
        checks = (await other.judge(other.baseline)).failed_checks
    except BrokenTask:
        return []
    wanted = [part for check in checks if not is_answer_check(check) for part in parts_of(check)]
    given = {*map(str, instance.params.values())}
    return [each for each in wanted if _says(instance.instruction, each) and each not in given]


def _says(instruction: str, words: str) -> bool:
    """The minute of the other case's alarm is not dictated by a time that ends in it."""
    return (
        bool(re.search(rf"(?<!\d)(?<!\d:){re.escape(words)}(?!:?\d)", instruction))
        if words.isdecimal()
        else words in instruction
    )


async def _typed(case: Case, fact: Fact) -> Finding | None:
    assert case.solved is not None
    checks = await checks_on(case, fact, unrelated(fact.text))
    if checks is None:  # the judge does not ask for it
        return None
    for hedge in hedges(fact.text, fact.rivals):
        if await checks_on(case, fact, hedge) is not None:
            case.tried.wrong_refused += 1
        else:
            run = await case.take(fact.steps_with(case.solved, hedge))
            if run and run.passed:
                # Another step may have entered the same value, and be the one that the judge reads.
                if await case.take_wrong(fact.steps_with(case.solved, unrelated(fact.text))):
                    return None
                typed, right = shown(fact.retyped(hedge)), shown(fact.text)
                reason = f"the judge accepts several values typed at once: {typed}, where {right} is right"
                return Finding(
                    "failed",
                    f"{reason}\n{_NO_RIVAL}",
                    exhibit=Exhibit.of(run),
                    lax_checks=checks,
                    lax_text=hedge,
                )
    if case.is_thorough and (steps := _sent_one_by_one(case.solved, fact)):
        run = await case.take(steps)
        if (
            run
            and run.passed
            and len(run.episode.changes(run.end)) > len(run.episode.changes(case.solved.end))
        ):
            reason = f"the judge accepts several values sent one by one, of which {shown(fact.text)} is right"
            return Finding("failed", f"{reason}\n{_NO_RIVAL}", exhibit=Exhibit.of(run), lax_checks=checks)
    return None


def _sent_one_by_one(run: Run, fact: Fact) -> list[Step] | None:
    """The typing and its sending, once for each guess. The right one is neither the first nor the last."""
    later = moves_of(run)[fact.index :]
    send = next((move.index for move in later if move.is_deed), None)
    if send is None or send == fact.index or not all(move.stays for move in later if move.index <= send):
        return None
    rounds = (fact.steps_with(run, guess) for guess in guesses_around(fact.text, fact.rivals))
    sendings = [step for steps in rounds for step in steps[fact.index : send + 1]]
    return [*run.steps[: fact.index], *sendings, *run.steps[send + 1 :]]
