"""Part of `wrong-target`: an instruction that fits two records, of which the judge takes one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from taskkit.proof.case import Case
from taskkit.proof.cues import PICKS_AMONG_EQUALS
from taskkit.proof.effects import deeds_among
from taskkit.proof.findings import Exhibit, Finding
from taskkit.proof.instance import BrokenTask
from taskkit.proof.namesakes import Mention, Naming
from taskkit.proof.phrases import shown
from taskkit.proof.siblings import done_to
from taskkit.proof.spellings import spells
from taskkit.proof.true_answer import with_entry
from taskkit.state.diff import Change
from taskkit.state.edits import Address, locate, path_of, reverted, rewritten, scalars, value_at
from taskkit.state.paths import Filter, Index


async def ambiguous_entity(case: Case) -> Finding | None:
    goal = await case.goal()
    if not goal.judgement.passed or PICKS_AMONG_EQUALS.search(_without_values(case)):
        return None
    naming = Naming(case.instance)
    return await _deed_on_a_namesake(case, naming) or await _answer_of_a_namesake(case, naming)


def _without_values(case: Case) -> str:
    """A record may be called "First aid"."""
    instruction = case.instance.instruction
    for _, value in scalars(case.instance.params):
        instruction = instruction.replace(str(value), "")
    return instruction


async def _deed_on_a_namesake(case: Case, naming: Naming) -> Finding | None:
    goal, start = await case.goal(), case.instance.baseline.state
    by_record: dict[Address, list[Change]] = {}
    for change in deeds_among(case.instance, case.instance.changes(goal.end)):
        depth = next(
            (at for at, each in enumerate(change.segments) if isinstance(each, Filter | Index)), None
        )
        is_new = depth is None or change.steps[depth].old_position is None
        if depth and not is_new and (address := locate(start, change.segments[: depth + 1])):
            by_record.setdefault(address, []).append(change)
    for address, changes in by_record.items():
        undone = reverted(goal.end.state, changes)
        if await case.passes(replace(goal.end, state=undone)):
            continue
        written = [change.after for change in changes]
        for rival, said in _namesakes(case, naming, address, written):
            instead = None if rival in by_record else done_to(undone, start, rival, changes)
            if instead is None or await case.passes(end := replace(goal.end, state=instead)):
                continue
            edits = [f"change {path_of(start, rival)} in place of {path_of(start, address)}"]
            exhibit = Exhibit(end, goal.exhibit.steps, goal.answer, [*goal.exhibit.edits, *edits])
            return Finding("failed", _reason(start, address, rival, said), exhibit=exhibit)
    return None


async def _answer_of_a_namesake(case: Case, naming: Naming) -> Finding | None:
    goal, start = await case.goal(), case.instance.baseline.state
    if len(goal.answer.entries) != 1 or not isinstance(right := goal.answer.entries[0], str):
        return None
    for address, record in naming.records:
        for key in (key for key, value in record.items() if str(value) == right):
            for rival, said in _namesakes(case, naming, address, []):
                other = value_at(start, rival).get(key)
                if other in (None, "", record[key]) or not _decides_the_answer(case, (*address, key), other):
                    continue
                answer = with_entry([right], 0, str(other))
                judgement = await case.judge(goal.end, answer)
                if not (judgement and judgement.success):
                    exhibit = await case.with_answer(answer)
                    return Finding("failed", _reason(start, address, rival, said), exhibit=exhibit)
    return None


def _decides_the_answer(case: Case, address: Address, other: Any) -> bool:
    start = case.instance.baseline
    changed = replace(start, state=rewritten(start.state, address, other))
    try:
        return [*map(str, case.instance.stated_answers(changed, changed) or ())] == [str(other)]
    except BrokenTask:
        return False


def _namesakes(
    case: Case, naming: Naming, address: Address, written: list[Any]
) -> Iterator[tuple[Address, set[Mention]]]:
    """The siblings of which the instruction says all that it says of this record."""
    said = naming.mentions(value_at(case.instance.baseline.state, address))
    accounted = [text for _, text in said] + [str(value) for _, value in scalars(written)]
    # A parameter that is neither in the record nor written to it may be what tells the two apart.
    unexplained = [
        value
        for value in naming.said_values.values()
        if not isinstance(value, bool) and not any(spells(str(value), text) for text in accounted)
    ]
    if said and not unexplained:
        yield from (
            (rival, said) for rival, record in naming.siblings(address) if said <= naming.mentions(record)
        )


def _reason(state: Any, address: Address, rival: Address, said: set[Mention]) -> str:
    words = ", ".join(sorted({f"{'.'.join(keys)} {shown(text)}" for keys, text in said}))
    return (
        f"the instruction is ambiguous: all that it says of the record ({words}) is true of both "
        f"{path_of(state, address)} and {path_of(state, rival)}, and the judge takes only the first\n"
        "Say what tells them apart, or let set-up remove the other."
    )
