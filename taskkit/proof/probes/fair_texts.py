"""Part of `solution`: the right value must pass in each fair spelling, and in a sentence."""

from __future__ import annotations

from collections.abc import Iterator

from taskkit.proof.answers import Field, equal_spellings, unrelated
from taskkit.proof.case import Case
from taskkit.proof.cues import PASSES_ON, WANTS_IT_ALONE, own_words
from taskkit.proof.findings import Finding, blamed
from taskkit.proof.handover import checks_on, typed_facts
from taskkit.proof.phrases import checks_in_words, shown
from taskkit.proof.probes.answer_visible import source_of
from taskkit.proof.sentences import as_on_screen, in_a_sentence
from taskkit.proof.spellings import is_distinctive
from taskkit.proof.true_answer import with_entry

_LONGEST_VALUE = 24
_REMEDY = "Match the value with `mentions` or `match_value`, or let the instruction ask for that very form."


async def refused_text(case: Case) -> Finding | None:
    return await _as_an_answer(case) or await _typed(case)


async def _as_an_answer(case: Case) -> Finding | None:
    goal = await case.goal()
    right = goal.answer.entries if goal.judgement.success else []
    for position, (entry, field) in enumerate(zip(right, case.instance.fields or [{}], strict=False)):
        for text, why in _fair_answers(case, entry, field) if isinstance(entry, str) else ():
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
