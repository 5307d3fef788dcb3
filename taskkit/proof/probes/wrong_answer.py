"""`wrong-answer`: an answer that is nearly right must fail, on the AnswerSheet or typed into an app."""

from __future__ import annotations

from dataclasses import replace
from difflib import SequenceMatcher

from taskkit.proof.alternatives import alternatives_in
from taskkit.proof.answers import WITHOUT_ITS_SIGN, evasions, near_misses, unrelated, wrong_answers
from taskkit.proof.case import Case
from taskkit.proof.cues import IS_ABOUT_MONEY, PASSES_ON, is_chinese, leaves_a_choice, own_words
from taskkit.proof.findings import PASSED, Exhibit, Finding, blamed, skipped
from taskkit.proof.handover import Fact, checks_on, typed_facts
from taskkit.proof.phrases import shown
from taskkit.proof.sentences import denial_of
from taskkit.proof.solver.clues import quoted_in
from taskkit.proof.spellings import is_distinctive, shows
from taskkit.proof.true_answer import Answer
from taskkit.workspace.adapters import Judgement

_COMPARE = "Compare the whole value with the right one, as `match_value` and `mentions` do."


async def probe_wrong_answer(case: Case) -> Finding:
    why_not, facts = await case.why_no_answer(), typed_facts(case)
    if why_not and not facts:
        return skipped(why_not)
    return (
        (None if why_not else await _on_the_sheet(case))
        or await _typed(case, facts)
        or await _anything(case, facts)
        or await _denied(case, facts)
        or PASSED
    )


async def answer_checks(case: Case) -> list[str]:
    """The checks that fail for want of an answer."""
    unanswered = await case.judge((await case.goal()).end, Answer())
    return [str(check.get("field")) for check in unanswered.failed_checks] if unanswered else []


def is_a_listed_tie(case: Case, given: Answer, right: Answer, judgement: Judgement) -> bool:
    """Whether the answer differs in one entry, which a check's `expected` lists among the right ones."""
    fields = case.instance.fields or [{}]
    changed = [each for each in zip(given.entries, right.entries, fields, strict=False) if each[0] != each[1]]
    if len(changed) != 1 or changed[0][2].get("repeatable"):
        return False
    lists = [alternatives_in(check.get("expected")) for check in judgement.checks]
    # A list with the entries of all the fields is the whole answer, not a choice.
    ties = [each for each in lists if len(fields) == 1 or not all(entry in each for entry in right.entries)]
    return any(changed[0][0] in each for each in ties)


async def _on_the_sheet(case: Case) -> Finding | None:
    right = (await case.goal()).answer
    given = right.entries, case.instance.fields
    for wrong in (*wrong_answers(*given), *evasions(*given, case.instance.instruction)):
        if wrong.flaw.startswith(WITHOUT_ITS_SIGN) and IS_ABOUT_MONEY.search(case.instance.instruction):
            continue  # what was paid is said with or without a minus
        answer = Answer(wrong.entries, wrong.submitted)
        judgement = await case.accepts(answer)
        if judgement and not is_a_listed_tie(case, answer, right, judgement):
            reason = f"the judge accepts {wrong.flaw}"
            if wrong.submitted:
                reason += f": {shown(wrong.entries)}, where {shown(right.entries)} is right"
            exhibit, checks = await case.with_answer(answer), await answer_checks(case)
            return Finding(
                "failed", f"{reason}\n{_COMPARE}", exhibit=exhibit, fault=wrong.fault, lax_checks=checks
            )
    return None


async def _typed(case: Case, facts: list[Fact]) -> Finding | None:
    """A fact must be right if the instruction dictates it or the judge reads it. The rest is free."""
    readers = [await checks_on(case, fact, unrelated(fact.text)) for fact in facts]
    hands_over = len(case.instance.task.apps) > 1 and all(checks is None for checks in readers)
    for fact, checks in zip(facts, readers, strict=True):
        is_looked_up = fact.kind == "looked up" and (bool(fact.rivals) or any(map(str.isdigit, fact.text)))
        if checks is None and not (fact.kind == "dictated" or (hands_over and is_looked_up)):
            continue
        for flaw, other in near_misses(fact.text):
            if await checks_on(case, fact, other) is not None:
                case.tried.wrong_refused += 1
                continue
            assert case.solved is not None
            run = await case.take(fact.steps_with(case.solved, other))
            if run and run.judgement and run.passed and not _is_listed_too(fact, other, run.judgement):
                typed, right = shown(fact.retyped(other)), shown(fact.text)
                reason = f"the judge accepts wrong typed text ({flaw}): {typed}, where {right} is right"
                return Finding(
                    "failed", f"{reason}\n{_COMPARE}", exhibit=Exhibit.of(run), lax_checks=checks or ()
                )
    return None


def _is_listed_too(fact: Fact, other: str, judgement: Judgement) -> bool:
    """Whether a check names it beside the typed value, as one does each of two free days."""
    for expected in (str(each.get("expected")) for each in judgement.checks):
        listed = quoted_in(expected)
        # A list that is cut short may go on with it, unless it passes by holding one that is listed.
        may_follow = expected.endswith(("…", "...")) and not any(each in other for each in listed)
        if other not in fact.typed and fact.text in listed and (other in listed or may_follow):
            return True
    return False


async def _anything(case: Case, facts: list[Fact]) -> Finding | None:
    """A message must not pass whatever it says, if it reports a value or the instruction gives its gist."""
    run, instruction = case.explorable, own_words(case.instance.instruction)
    if not run or leaves_a_choice(case.instance.instruction):
        return None
    for fact in _statements(facts):
        parts = [each for each in facts if each.index == fact.index]
        pages = [view.rows for view in (await case.views())[: fact.index + 1]]
        values = [each.text for each in parts if each.kind == "looked up" and is_distinctive(each.text)]
        is_reported = len(case.instance.task.apps) > 1 and any(shows(p, v) for p in pages for v in values)
        if not (is_reported or _is_the_gist(fact.text, parts, instruction)):
            continue
        other = unrelated(fact.text)
        if await checks_on(case, fact, other) is not None:
            case.tried.wrong_refused += 1
        elif wrong := await case.take_wrong(fact.steps_with(run, other)):
            reason = f"the judge accepts any text, such as {shown(other)} in place of {shown(fact.text)}"
            return blamed(wrong, reason, "Check what the text says, as `mentions` does.")
    return None


def _is_the_gist(text: str, parts: list[Fact], instruction: str) -> bool:
    """Whether most of it, names aside, is one phrase of the instruction."""
    for name in (each.text for each in parts if each.kind == "said"):
        text = text.replace(name, "")
    text = text.casefold().strip(" ,.!，。！")
    match = SequenceMatcher(None, text, instruction.casefold(), autojunk=False).find_longest_match()
    phrase = text[match.a : match.a + match.size].strip()
    return len(phrase) * 2 > len(text) and (" " in phrase or (is_chinese(phrase) and len(phrase) > 3))


def _statements(facts: list[Fact]) -> list[Fact]:
    """Each message or note as a whole."""
    return [*{f.index: replace(f, text=f.typed.strip()) for f in facts if f.is_in_prose}.values()]


async def _denied(case: Case, facts: list[Fact]) -> Finding | None:
    """A message that says the opposite of what the instruction asks to say holds all its keywords."""
    run, instruction = case.solved, case.instance.instruction
    for fact in _statements(facts):
        denial = denial_of(fact.text)
        # The solution's own framing, as in "The code is 7", is nothing that was asked for.
        is_asked = any(each.kind != "looked up" for each in facts if each.index == fact.index)
        if not (run and denial and is_asked and PASSES_ON.search(instruction)):
            continue
        if await checks_on(case, fact, denial) is not None:
            case.tried.wrong_refused += 1
        elif wrong := await case.take_wrong(fact.steps_with(run, denial)):
            reason = f"the judge accepts {shown(denial)}, which denies {shown(fact.text)}"
            shared = SequenceMatcher(None, fact.text.casefold(), instruction.casefold(), autojunk=False)
            is_said = sum(block.size for block in shared.get_matching_blocks() if block.size > 1) * 2 > len(
                fact.text
            )
            return blamed(
                wrong,
                reason,
                "Refuse a text that denies its keywords, as `mentions` does.",
                is_settled=is_said,
            )
    return None
