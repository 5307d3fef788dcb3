"""Part of `solution`: the right value must pass in each fair spelling, and in a sentence."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from taskkit.proof.answers import Entry, Field, equal_spellings, unrelated
from taskkit.proof.case import Case
from taskkit.proof.cues import (
    PASSES_ON,
    QUOTED,
    RANKS,
    REPORTS_SPEECH,
    ROUNDS,
    SETS_AN_ORDER,
    WANTS_IT_ALONE,
    own_words,
)
from taskkit.proof.findings import Finding, blamed
from taskkit.proof.handover import checks_on, typed_facts
from taskkit.proof.phrases import checks_in_words, shown
from taskkit.proof.probes.answer_visible import source_of
from taskkit.proof.rounding import unrounded
from taskkit.proof.sentences import as_on_screen, in_a_sentence, with_a_greeting
from taskkit.proof.spellings import NUMBER, is_distinctive, shows, spells
from taskkit.proof.true_answer import with_entry

_LONGEST_VALUE = 24
_CENT = 0.01
_REMEDY = "Match the value with `mentions` or `match_value`, or let the instruction ask for that very form."


async def refused_text(case: Case) -> Finding | None:
    return await _as_an_answer(case) or await _typed(case) or await _greeted(case)


async def _as_an_answer(case: Case) -> Finding | None:
    goal = await case.goal()
    right = goal.answer.entries if goal.judgement.success else []
    for position, (entry, field) in enumerate(zip(right, case.instance.fields or [{}], strict=False)):
        fair: list[tuple[Entry, str]] = [*_fair_answers(case, entry, field)] if isinstance(entry, str) else []
        for text, why in [*fair, *await _left_open(case, position, entry, field)]:
            answer = with_entry(right, position, text)
            judgement = await case.judge(goal.end, answer)
            if judgement and judgement.success:
                case.tried.right_accepted += 1
                continue
            reason = f"the judge refuses {shown(text)}, which {why} {shown(entry)}\n{_REMEDY}"
            return Finding("failed", reason, exhibit=await case.with_answer(answer), is_in_the_source=True)
    return None


def _fair_answers(case: Case, entry: str, field: Field) -> Iterator[tuple[str, str]]:
    yield from ((spelling, "equals its own answer") for spelling in equal_spellings(entry, field))
    instruction, run = case.instance.instruction, case.solved
    if WANTS_IT_ALONE.search(f"{own_words(instruction)} {field.get('label', '')} {field.get('hint', '')}"):
        return
    if not field and len(case.solved.entries if case.solved else []) == 1:
        yield in_a_sentence(entry, instruction), "is a sentence with its own answer"
    # A number field takes digits only, and an example in a hint prescribes a form.
    is_free = field.get("type") in (None, "text") and not any(map(str.isdigit, field.get("hint") or ""))
    text = as_on_screen(entry, run.pages or []) if run and is_free else None
    if run and text and source_of(run, entry):
        yield text, "is how the screen spells its own answer"


async def _left_open(case: Case, position: int, entry: Entry, field: Field) -> list[tuple[Entry, str]]:
    """An order or a rounding counts only if the task's words ask for it."""
    said = f"{own_words(case.instance.instruction)} {field.get('label', '')} {field.get('hint', '')}"
    if isinstance(entry, list):
        is_open = entry != entry[::-1] and not (RANKS.search(said) or SETS_AN_ORDER.search(said))
        return [(entry[::-1], "only reorders its own answer")] if is_open else []
    run = case.explorable
    is_worked_out = run and NUMBER.fullmatch(entry) and not any(shows(p, entry) for p in run.pages or ())
    if not (run and is_worked_out) or ROUNDS.search(said) or any(map(str.isdigit, field.get("hint") or "")):
        return []
    exact = await unrounded(case, run, position)
    if exact is None or abs(exact - float(entry)) < _CENT:
        return []
    return [(f"{exact:.2f}", "is what the pages give, though nothing says to round that to")]


async def _greeted(case: Case) -> Finding | None:
    """A message whose words the instruction leaves to the agent must pass with a greeting."""
    run, instruction = case.explorable, own_words(case.instance.instruction)
    if not run or WANTS_IT_ALONE.search(instruction) or not PASSES_ON.search(instruction):
        return None
    facts = [each for each in typed_facts(case) if each.is_in_prose]
    for fact in {each.index: replace(each, text=each.typed.strip()) for each in facts}.values():
        looked_up = [each for each in facts if each.index == fact.index and each.kind == "looked up"]
        is_quoted = any(spells(each, fact.text) for each in QUOTED.findall(case.instance.instruction))
        is_reported = REPORTS_SPEECH.search(instruction) and fact.text not in case.instance.params.values()
        if is_quoted or not (len(looked_up) > 1 or is_reported):
            continue
        text = with_a_greeting(fact.text, instruction)
        other = await case.take(fact.steps_with(run, text)) if await checks_on(case, fact, text) else None
        if other and other.judgement and not other.judgement.success:
            reason = f"the judge refuses {shown(text)}, though the instruction does not give the exact words"
            return blamed(other, reason, _REMEDY)
        case.tried.right_accepted += 1
    return None


async def _typed(case: Case) -> Finding | None:
    run, instruction = case.explorable, own_words(case.instance.instruction)
    if not run or WANTS_IT_ALONE.search(instruction) or not PASSES_ON.search(instruction):
        return None
    for fact in typed_facts(case):
        is_handed_over = fact.kind == "looked up" and fact.is_in_prose and len(fact.text) <= _LONGEST_VALUE
        if not is_handed_over or await checks_on(case, fact, unrelated(fact.text)) is None:
            continue
        pages = [view.rows for view in (await case.views())[: fact.index + 1]]
        texts = {
            as_on_screen(fact.text, pages) if is_distinctive(fact.text) else None: "as the screen spells it"
        }
        texts |= (
            {in_a_sentence(fact.text, instruction): "in a sentence"}
            if fact.text == fact.typed.strip()
            else {}
        )
        for text, how in ((text, how) for text, how in texts.items() if text):
            other = (
                None
                if await checks_on(case, fact, text) is None
                else await case.take(fact.steps_with(run, text))
            )
            if other and other.judgement and not other.judgement.success:
                unmet = checks_in_words(other.judgement.failed_checks)
                return blamed(other, f"the judge refuses the right value {how}: {unmet}", _REMEDY)
            case.tried.right_accepted += 1
    return None
